find_package(GTest REQUIRED)
find_program(LAMINA_PYTHON python3 HINTS /usr/bin REQUIRED DOC "The Python that sees NumPy, PyTorch and ParaView")

add_executable(lamina_tests
  main.cpp support.cpp
  core/core_test.cpp fuzz/findings_test.cpp
  fem/element_test.cpp fem/tensile_test.cpp fem/thermal_test.cpp fem/thermal_benchmarks_test.cpp fem/path_test.cpp
  fem/tensile_limits_test.cpp
  fem/gcode_test.cpp fem/path_trials_test.cpp fem/path_layers_test.cpp fem/path_tables_test.cpp fem/substrate_test.cpp
  core/ranks_test.cpp fem/halo_test.cpp fem/thermal_levels_test.cpp fem/thermal_parts_test.cpp fem/thermal_monitors_test.cpp fem/thermal_trials_test.cpp fem/thermal_process_test.cpp workflows/thermal_restart_test.cpp workflows/features_test.cpp
  fem/distortion_test.cpp workflows/distortion_test.cpp
  fem/material_test.cpp fem/mechanics_test.cpp
  surrogate/surrogate_test.cpp
  calibration/calculix_test.cpp calibration/openradioss.cpp calibration/openradioss_test.cpp calibration/rate_law_test.cpp
  calibration/cards_test.cpp calibration/data_test.cpp calibration/defects_test.cpp calibration/laboratory.cpp calibration/fit_test.cpp
  fem/test_kinds_test.cpp calibration/model_cards_test.cpp workflows/campaign_test.cpp
  workflows/cross_validation_test.cpp workflows/thermal_records_test.cpp
  workflows/calibrate_test.cpp workflows/physical_cards_test.cpp workflows/trust_test.cpp workflows/measured_test.cpp workflows/thermal_calibrate_test.cpp workflows/train_test.cpp)
target_link_libraries(lamina_tests PRIVATE lamina_readers lamina_workflows GTest::gtest GTest::gmock)
target_compile_definitions(lamina_tests PRIVATE LAMINA_SOURCE="${PROJECT_SOURCE_DIR}")
target_compile_options(lamina_tests PRIVATE -O0)
precompile(lamina_tests <gmock/gmock.h> <nlohmann/json.hpp> <valarray>)
# These instantiate the yield surfaces, and the linker takes their copies for the solver too.
# GCC guesses at the wrong surface behind a pointer, and then warns of its size.
set_source_files_properties(fem/material_test.cpp fem/mechanics_test.cpp PROPERTIES SKIP_PRECOMPILE_HEADERS ON
                            COMPILE_OPTIONS "-O2;$<$<CXX_COMPILER_ID:GNU>:-fno-devirtualize-speculatively>")

set(environment OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 OMPI_MCA_rmaps_base_oversubscribe=1
    OMPI_MCA_hwloc_base_binding_policy=none OMPI_MCA_mpi_yield_when_idle=1 OMPI_MCA_pml=ob1 OMPI_MCA_btl=self,vader
    PYTHONDONTWRITEBYTECODE=1 LAMINA_OPENRADIOSS=${LAMINA_OPENRADIOSS}
    LAMINA=$<TARGET_FILE:lamina> LAMINA_MEASURED=${LAMINA_MEASURED} LAMINA_HAS_CATALYST=$<TARGET_EXISTS:lamina_catalyst>)
function(lamina_test name)
  add_test(NAME ${name} COMMAND ${ARGN} WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}/program)
  set_tests_properties(${name} PROPERTIES ENVIRONMENT "${environment}" TIMEOUT 900)
endfunction()

# Starting the program takes longer than most tests, so one run holds many tests. Suites named "...OnRanks" also run on 2 and 3 ranks.
foreach(group Core Distortion Mechanics Tensile Thermal Surrogate Calibration Workflow Trust Measured OpenRadioss)
  lamina_test(${group} lamina_tests --gtest_filter=${group}* --gtest_brief=1)
endforeach()
set_tests_properties(Measured OpenRadioss PROPERTIES SKIP_REGULAR_EXPRESSION "\\[  PASSED  \\] 0 tests")
foreach(ranks 2 3)
  lamina_test(On${ranks}Ranks ${MPIEXEC_EXECUTABLE} ${MPIEXEC_NUMPROC_FLAG} ${ranks} $<TARGET_FILE:lamina_tests> --gtest_filter=*OnRanks.* --gtest_brief=1)
endforeach()

# These use the program as people do, and check what it writes with other programs.
file(GLOB scripts RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/program CONFIGURE_DEPENDS program/test_*.py)
foreach(script IN LISTS scripts)
  string(REGEX REPLACE "test_(.*).py" "program.\\1" name ${script})
  lamina_test(${name} ${LAMINA_PYTHON} -m unittest ${script})
endforeach()
