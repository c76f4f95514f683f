cmake_minimum_required(VERSION 3.22)
project(lamina VERSION 0.1.0 LANGUAGES C CXX
        DESCRIPTION "Finite elements and neural networks for additive manufacturing")

option(LAMINA_WERROR "Treat compiler warnings as errors" OFF)
option(LAMINA_CATALYST "Build the Catalyst module, if ParaView is found" ON)
option(LAMINA_ONLY_SURROGATE "Build only the network library, which needs neither deal.II nor PETSc" OFF)
option(LAMINA_TESTS "Build the tests" OFF)
set(LAMINA_MEASURED "" CACHE PATH "A folder of real machine exports; the tests that need it are skipped without it")

list(APPEND CMAKE_MODULE_PATH ${PROJECT_SOURCE_DIR}/cmake)
include(GNUInstallDirs)
include(Toolchain)
include(Libraries)
include(Embed)

add_subdirectory(core)
add_subdirectory(surrogate)
if(LAMINA_ONLY_SURROGATE)
  return()
endif()
add_subdirectory(fem)
add_subdirectory(calibration)
add_subdirectory(postprocess)
add_subdirectory(workflows)
add_subdirectory(app)
add_subdirectory(benchmarks)

install(DIRECTORY inputs docs DESTINATION ${CMAKE_INSTALL_DATADIR}/lamina)

if(LAMINA_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
