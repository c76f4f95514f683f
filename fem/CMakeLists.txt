add_library(lamina_fem STATIC
  halo.cpp runtime.cpp
  tensile/element.cpp tensile/equilibrium.cpp tensile/fields.cpp tensile/gmsh_file.cpp tensile/hardening.cpp
  tensile/hardening_points.cpp tensile/layout.cpp tensile/linear_system.cpp tensile/loading.cpp tensile/material.cpp
  tensile/mesh.cpp tensile/petsc_system.cpp tensile/solver.cpp tensile/specimen.cpp
  thermal/alloy.cpp thermal/beam.cpp thermal/enthalpy_table.cpp thermal/heat_field.cpp thermal/lattice.cpp
  thermal/melt_pool.cpp thermal/mesh.cpp thermal/partition.cpp thermal/process.cpp thermal/scan_path.cpp
  thermal/slots.cpp thermal/solver.cpp thermal/surface.cpp thermal/sweep.cpp)
target_link_libraries(lamina_fem PUBLIC lamina_core Eigen3::Eigen PRIVATE external::dealii hwy::hwy Boost::boost LAPACK::LAPACK ${CMAKE_DL_LIBS})
set_source_files_properties(tensile/element.cpp tensile/material.cpp thermal/beam.cpp thermal/heat_field.cpp thermal/sweep.cpp
                            PROPERTIES COMPILE_OPTIONS "-O3;-fopenmp-simd;-ffp-contract=fast")

file(GLOB alloys CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/inputs/materials/*.toml)
embed(lamina_fem lamina::thermal built_in_alloys ${alloys})
