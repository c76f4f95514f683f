add_library(lamina_surrogate STATIC
  dataset.cpp initialiser.cpp model.cpp network.cpp optimiser.cpp recipe.cpp scaling.cpp soap.cpp trainer.cpp)
target_link_libraries(lamina_surrogate PUBLIC lamina_core nlohmann_json::nlohmann_json PRIVATE torch Eigen3::Eigen)
# Clang, and so clang-tidy, parses LibTorch 1.13 only as C++17.
set_target_properties(lamina_surrogate PROPERTIES CXX_STANDARD 17)
set_source_files_properties(network.cpp optimiser.cpp scaling.cpp soap.cpp trainer.cpp PROPERTIES COMPILE_OPTIONS -O3)
