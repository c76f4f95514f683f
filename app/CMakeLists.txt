find_package(CLI11 REQUIRED)
add_executable(lamina command_line.cpp main.cpp)
target_link_libraries(lamina PRIVATE lamina_workflows CLI11::CLI11)
set_target_properties(lamina PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}
                      BUILD_RPATH $ORIGIN INSTALL_RPATH $ORIGIN/../${CMAKE_INSTALL_LIBDIR}/lamina)
if(TARGET lamina_catalyst)
  add_dependencies(lamina lamina_catalyst)
endif()
install(TARGETS lamina)
