add_library(lamina_fem STATIC
  common/gmsh.cpp common/halo.cpp common/runtime.cpp
  common/solvers/band_system.cpp common/solvers/condensation.cpp common/solvers/krylov.cpp
  common/solvers/linear_system.cpp common/solvers/petsc_system.cpp common/solvers/substructures.cpp
  distortion/equilibrium.cpp distortion/body.cpp distortion/element.cpp distortion/filling.cpp distortion/forest.cpp
  distortion/grid_lines.cpp distortion/increments.cpp distortion/layout.cpp distortion/snapshot.cpp distortion/solid.cpp
  distortion/stress_solver.cpp distortion/supports.cpp
  mechanics/equilibrium.cpp mechanics/general_element.cpp mechanics/j2_element.cpp mechanics/load_stepper.cpp
  mechanics/logarithmic_strain.cpp mechanics/mesh.cpp mechanics/newton.cpp
  mechanics/damage.cpp mechanics/roller.cpp mechanics/sensitivity.cpp
  mechanics/input/failure_keys.cpp mechanics/input/hardening_laws.cpp mechanics/input/material_keys.cpp mechanics/input/yield_surfaces.cpp
  tensile/fields.cpp tensile/gmsh_file.cpp tensile/layout.cpp tensile/loading.cpp tensile/material.cpp tensile/mesh.cpp
  tensile/recorder.cpp tensile/solver.cpp tensile/specimen.cpp tensile/symmetry.cpp
  tensile/flow_history.cpp tensile/outline.cpp
  materials/alloy.cpp materials/hardening_points.cpp materials/radial_return.cpp materials/stress_update.cpp
  materials/failure.cpp materials/orthotropy.cpp materials/temperature.cpp materials/yield_surface.cpp
  process/bead_contacts.cpp process/fixtures.cpp
  process/alloy_keys.cpp process/beads.cpp process/beam.cpp process/convex_polytope.cpp process/process.cpp
  process/scan_path.cpp process/substrate.cpp process/surroundings.cpp
  process/bead_support.cpp process/box_index.cpp process/closed_surface.cpp process/path_layers.cpp process/readers/stl.cpp
  process/readers/gcode_codes.cpp process/readers/gcode_doubts.cpp process/readers/gcode_motion.cpp
  process/readers/gcode_program.cpp process/readers/gcode_scanner.cpp process/readers/gcode_statement.cpp
  process/readers/gcode_units.cpp process/readers/slicer_marks.cpp
  process/readers/gcode.cpp process/readers/gcode_line.cpp process/readers/path_file.cpp process/readers/path_tables.cpp
    thermal/heat_solver.cpp thermal/run_cost.cpp thermal/saved_state.cpp
  thermal/history/freezing_front.cpp thermal/history/interpass.cpp thermal/history/thermal_history.cpp
  thermal/levels/block.cpp thermal/levels/block_tree.cpp thermal/levels/coarse_graph.cpp thermal/levels/connect.cpp
  thermal/levels/focus.cpp thermal/levels/levels.cpp thermal/levels/resting_history.cpp
  thermal/mesh/cell_filling.cpp thermal/mesh/cell_samples.cpp thermal/mesh/lattice.cpp thermal/mesh/mesh.cpp
  thermal/mesh/partition.cpp thermal/mesh/true_area.cpp
  thermal/monitors/bonding.cpp thermal/monitors/lattice_points.cpp thermal/monitors/melt_pool.cpp
  thermal/monitors/point_sampler.cpp thermal/monitors/pool_window.cpp thermal/monitors/probes.cpp thermal/monitors/trail.cpp
  thermal/stepping/beam_load.cpp thermal/stepping/boundary_faces.cpp thermal/stepping/dof_map.cpp
  thermal/stepping/enthalpy_table.cpp thermal/stepping/fine_nodes.cpp thermal/stepping/heat_field.cpp
  thermal/stepping/long_step.cpp thermal/stepping/merged_planes.cpp thermal/stepping/node_geometry.cpp
  thermal/stepping/step_limits.cpp thermal/stepping/sweep.cpp thermal/views/field_views.cpp thermal/views/level_boxes.cpp)
target_link_libraries(lamina_fem PUBLIC lamina_core Eigen3::Eigen PRIVATE external::assimp external::dealii external::cholmod hwy::hwy Boost::boost LAPACK::LAPACK ${CMAKE_DL_LIBS})
set_source_files_properties(mechanics/j2_element.cpp materials/radial_return.cpp
                            thermal/stepping/beam_load.cpp thermal/stepping/heat_field.cpp
                            thermal/levels/block.cpp thermal/levels/coarse_graph.cpp thermal/levels/connect.cpp thermal/levels/levels.cpp
                            thermal/stepping/fine_nodes.cpp thermal/stepping/node_geometry.cpp thermal/mesh/cell_samples.cpp
                            thermal/monitors/bonding.cpp thermal/monitors/melt_pool.cpp thermal/monitors/pool_window.cpp
                            thermal/levels/resting_history.cpp
                            thermal/history/thermal_history.cpp thermal/stepping/long_step.cpp thermal/stepping/sweep.cpp
                            PROPERTIES COMPILE_OPTIONS "-O3;-fopenmp-simd;-ffp-contract=fast")
set_source_files_properties(distortion/equilibrium.cpp distortion/element.cpp distortion/solid.cpp
                            PROPERTIES COMPILE_OPTIONS "-O3;-fopenmp-simd;-ffp-contract=fast")
set_property(SOURCE thermal/stepping/sweep.cpp APPEND PROPERTY COMPILE_OPTIONS -fno-tree-vectorize)  # it would gather

file(GLOB alloys CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/inputs/materials/*.toml)
embed(lamina_fem lamina::thermal built_in_alloys ${alloys})
precompile(lamina_fem <valarray>)
