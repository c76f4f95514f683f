# Gives lamina::core, fem, surrogate, calibration, postprocess and workflows. The project must enable C and CXX.
if(NOT TARGET lamina::core)
  include(${CMAKE_CURRENT_LIST_DIR}/Libraries.cmake)
  include(${CMAKE_CURRENT_LIST_DIR}/Targets.cmake)
endif()
