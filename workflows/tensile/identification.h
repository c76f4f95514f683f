#pragma once

#include "workflows/tensile/direct.h"
#include "workflows/tensile/inverse_model.h"

namespace lamina::tensile {

/// A fit that misses by more than this share of the peak force gives no card, unless the user named its law or method.
inline constexpr double worst_error = 0.05;

/// A parameter with its 95 % interval.
struct Estimate {
  std::string name;
  Dimension dimension;
  double value = 0, low = 0, high = 0;
  bool is_open = false;  ///< the data hardly fix it
};

/// The yield stress with its 95 % band.
struct Band {
  std::vector<double> strain, stress, low, high;
};

/// A material that was found from tests.
struct Identification {
  Case material;
  std::string law;
  std::string method;
  Bench bench;  ///< with this material
  bool is_past_peak = false;
  Simulated curve = {};
  double reach = 0;  ///< the last plastic strain that the tests bear out
  std::vector<Estimate> estimates = {};
  Band band = {};
  int simulations = 0;
  double network_seconds = 0;
  std::vector<std::string> notes = {}, cautions = {};
};

/// Finds the material of replicate tests. `model` may be null.
[[nodiscard]] Identification identify(const Case& input, const Tests& tests, const InverseModel* model, const Job& job);

/// Fits the candidate's open keys on the bench by `found.method`, and adds the outcome to `found`.
void fit_on_bench(const Candidate& start, const Bench& bench, const Tests& tests, const Job& job,
                  Identification& found);

}  // namespace lamina::tensile
