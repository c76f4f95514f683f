# All that calls LibTorch. See backend.h.
add_library(lamina_libtorch SHARED
  libtorch/activation.cpp libtorch/autograd_network.cpp libtorch/backend.cpp libtorch/device.cpp libtorch/network.cpp
  libtorch/script.cpp libtorch/soap.cpp libtorch/user_module.cpp)
target_link_libraries(lamina_libtorch PRIVATE lamina_core nlohmann_json::nlohmann_json torch)
target_link_options(lamina_libtorch PRIVATE LINKER:--exclude-libs,ALL)
# Clang, and so clang-tidy, parses LibTorch 1.13 only as C++17.
set_target_properties(lamina_libtorch PROPERTIES CXX_STANDARD 17 CXX_VISIBILITY_PRESET hidden
                      LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

add_library(lamina_surrogate STATIC
  backend.cpp dataset.cpp initialiser.cpp model.cpp optimiser.cpp recipe.cpp scaling.cpp trainer.cpp)
# Naming lamina_libtorch puts its folder on every program's run path. No symbol of it is used, so --as-needed drops it.
target_link_libraries(lamina_surrogate PUBLIC lamina_core nlohmann_json::nlohmann_json
                      PRIVATE lamina_libtorch Eigen3::Eigen ${CMAKE_DL_LIBS})
target_link_options(lamina_surrogate INTERFACE LINKER:--as-needed)
set_source_files_properties(libtorch/network.cpp libtorch/soap.cpp optimiser.cpp scaling.cpp trainer.cpp PROPERTIES COMPILE_OPTIONS -O3)
precompile(lamina_surrogate <nlohmann/json.hpp>)
