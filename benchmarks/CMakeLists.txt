add_executable(baselines EXCLUDE_FROM_ALL baselines.cpp)
target_link_libraries(baselines PRIVATE lamina_core external::dealii)
target_compile_options(baselines PRIVATE -O3 -march=native)
