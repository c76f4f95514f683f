add_library(lamina_core STATIC
  case.cpp case_files.cpp case_toml.cpp cells.cpp communicator.cpp field_view.cpp files.cpp forward_model.cpp key.cpp
  memory.cpp progress.cpp result_folder.cpp shared_file.cpp table.cpp text.cpp units.cpp)
target_include_directories(lamina_core PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}/lamina>)
target_link_libraries(lamina_core PUBLIC MPI::MPI_CXX fmt::fmt Boost::boost nlohmann_json::nlohmann_json PRIVATE tomlplusplus::tomlplusplus external::udunits2 external::csv ICU::uc)
precompile(lamina_core)
