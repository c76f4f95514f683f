add_library(lamina_calibration STATIC
  cards/abaqus.cpp cards/abaqus_keywords.cpp cards/card.cpp cards/deck.cpp cards/dyna.cpp cards/radioss.cpp cards/rate_law.cpp
  cards/abaqus_damage.cpp cards/dyna_failure.cpp cards/dyna_models.cpp cards/radioss_failure.cpp cards/radioss_models.cpp
  cards/extrapolation.cpp
  data/blocks.cpp data/channels.cpp data/column_names.cpp data/data_file.cpp data/elastic_line.cpp data/extensometer.cpp
  data/first_loading.cpp data/frame.cpp data/heading.cpp data/plausibility.cpp data/preparation.cpp data/properties.cpp
  data/record.cpp data/sensors.cpp data/series.cpp data/sizes.cpp data/sources.cpp data/trimming.cpp data/workbook.cpp
  fitting/evolution.cpp fitting/fit.cpp fitting/least_squares.cpp fitting/response_surface.cpp
  fitting/sampling.cpp fitting/search.cpp fitting/sensitivity.cpp fitting/uncertainty.cpp)
target_link_libraries(lamina_calibration PUBLIC lamina_core PRIVATE Ceres::ceres Eigen3::Eigen Boost::boost PkgConfig::orcus)
precompile(lamina_calibration)
