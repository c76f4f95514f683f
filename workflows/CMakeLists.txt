add_library(lamina_workflows STATIC
  checkpoint.cpp checkpoint_file.cpp command.cpp earlier_run.cpp examples.cpp learning.cpp
  commands/study.cpp commands/table.cpp job.cpp
  distortion/keys.cpp distortion/solid_keys.cpp distortion/stress_fields.cpp distortion/stress_report.cpp
  distortion/stress_run.cpp
  study/inverse_models.cpp study/plan.cpp study/tables.cpp study/trial.cpp study/trials.cpp
  commands/tensile_calibrate.cpp commands/tensile_simulate.cpp commands/tensile_train.cpp estimate.cpp
  tensile/material_file.cpp tensile/schema.cpp tensile/test_model.cpp tensile/test_report.cpp
  tensile/test_rig.cpp identification/failure_strain.cpp
  campaign/campaign.cpp campaign/elastic_lines.cpp campaign/elasticity.cpp campaign/experiment.cpp
  campaign/joint_fit.cpp campaign/keys.cpp
  campaign/model.cpp campaign/parameters.cpp campaign/report.cpp campaign/residuals.cpp campaign/specimens.cpp
  campaign/statements.cpp
  identification/calibration.cpp identification/calibration_report.cpp identification/card_assembly.cpp
  identification/direct_fit.cpp identification/estimates.cpp identification/given_curve.cpp
  identification/identification.cpp identification/inverse_model.cpp identification/inverse_training.cpp
  identification/measured_tests.cpp identification/misfit.cpp identification/necking.cpp
  identification/network_errors.cpp identification/similar_curves.cpp identification/tests_report.cpp
  identification/training_set.cpp identification/virtual_specimen.cpp
  commands/thermal_calibrate.cpp commands/thermal_map.cpp commands/thermal_predict.cpp commands/thermal_schedule.cpp
  commands/thermal_simulate.cpp commands/thermal_train.cpp
  thermal/bead_report.cpp thermal/section_camera.cpp
  thermal/deposition_report.cpp thermal/restart.cpp thermal/run_output.cpp thermal/schema.cpp
  thermal_calibration/fit_report.cpp thermal_calibration/record_fit.cpp thermal_calibration/record_misfit.cpp
  thermal_calibration/clock_times.cpp thermal_calibration/false_readings.cpp thermal_calibration/fit_verdict.cpp
  thermal_calibration/records.cpp
  thermal_surrogate/adaptive_sampling.cpp thermal_surrogate/assessment.cpp thermal_surrogate/features.cpp
  thermal_surrogate/field_model.cpp thermal_surrogate/indicators.cpp thermal_surrogate/layer_model.cpp
  thermal_surrogate/path_features.cpp thermal_surrogate/power_schedule.cpp thermal_surrogate/prediction.cpp
  thermal_surrogate/process_map.cpp thermal_surrogate/row_sampler.cpp thermal_surrogate/solver_comparison.cpp
  thermal_surrogate/stored_surrogate.cpp thermal_surrogate/surrogate_run.cpp thermal_surrogate/trace.cpp
  thermal_surrogate/training.cpp thermal_surrogate/training_report.cpp thermal_surrogate/training_set.cpp
  thermal_surrogate/validation.cpp thermal_surrogate/wall_features.cpp)
target_link_libraries(lamina_workflows PUBLIC lamina_fem lamina_surrogate lamina_calibration lamina_postprocess)
target_compile_definitions(lamina_workflows PUBLIC LAMINA_VERSION="${PROJECT_VERSION}")

file(GLOB_RECURSE inputs CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/inputs/*)
list(FILTER inputs EXCLUDE REGEX __pycache__)
embed(lamina_workflows lamina shipped_inputs ${inputs} BELOW ${PROJECT_SOURCE_DIR}/inputs)
precompile(lamina_workflows <nlohmann/json.hpp> <valarray>)
