#pragma once

#include <cmath>
#include <vector>

// Boost 1.74's header calls isnan unqualified.
using std::isnan;  // NOLINT(misc-unused-using-decls)
#include <boost/math/interpolators/pchip.hpp>

namespace lamina {

/// A cubic through four or more points that never overshoots them (Fritsch and Carlson).
using Pchip = boost::math::interpolators::pchip<std::vector<double>>;

}  // namespace lamina
