#pragma once

#include <string>
#include <vector>

namespace lamina::post {

/// A temperature field on a raster, at a series of times.
struct Movie {
  std::string title;
  std::size_t columns = 0;
  std::size_t rows = 0;  ///< from the bottom
  double width = 0;
  double height = 0;
  std::vector<double> times;
  std::vector<double> values;  ///< frame after frame; NaN where there is no material
  double liquidus = 0;         ///< 0 for a difference of temperatures
};

}  // namespace lamina::post
