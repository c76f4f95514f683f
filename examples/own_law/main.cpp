// A hardening law and a forward model of one's own, with lamina's solver and least squares. It makes a synthetic curve,
// and finds the law's parameters again.

#include <cmath>

#include "calibration/fit.h"
#include "fem/runtime.h"
#include "fem/tensile/material.h"
#include "fem/tensile/solver.h"
#include "workflows/tensile/commands.h"

using namespace lamina;

/// Prager's law: yield + rise × tanh(100 p).
class Prager final : public tensile::Hardening {
public:
  Prager(double yield, double rise) : yield_(yield), rise_(rise) {}

  [[nodiscard]] Point at(double plastic_strain, double /*rate*/) const override {
    const double share = std::tanh(100 * plastic_strain);
    return {yield_ + rise_ * share, 100 * rise_ * (1 - share * share)};
  }

private:
  double yield_, rise_;
};

/// The forces of a test, less the measured ones.
class Gaps final : public ForwardModel {
public:
  explicit Gaps(const Case& test) : test_(test), solver_(test, Communicator::self()) {}

  Response run(const Parameters& parameters, const Communicator& /*communicator*/) override {
    Progress silent;
    const tensile::Material material(test_, std::make_shared<Prager>(parameters[0].value, parameters[1].value));
    tensile::Test test = solver_.run(test_, material, {}, silent);
    for (std::size_t i = 0; test.failure.empty() && i < measured.size(); ++i) test.force[i] -= measured[i];
    return {test.force, test.failure};
  }

  std::vector<double> measured;

private:
  Case test_;
  tensile::Solver solver_;
};

int main() {
  const Runtime runtime;
  Gaps gaps(Case(tensile::schema())
                .with_toml(R"(
    specimen = {shape = "bar", gauge_length = "50 mm", width = "10 mm", thickness = "2 mm", ends = "free"}
    mesh = {model = "plane-stress", cells = [4, 2]}
    material = {elastic_modulus = "70 GPa"}
    loading = {extension = "1 mm", points = 30}
  )",
                           "the example"));
  gaps.measured = gaps.run({{"yield", 200e6}, {"rise", 80e6}}, Communicator::self()).values;

  const calibration::Fit fit = calibration::least_squares({gaps,
                                                           {{"yield", 50e6, 500e6}, {"rise", 10e6, 300e6}},
                                                           {{"yield", 120e6}, {"rise", 150e6}},
                                                           Communicator::world()});
  for (const auto& [name, value] : fit.parameters) {
    if (Communicator::world().is_root()) fmt::print("{} = {}\n", name, units::stress.format(value));
  }
}
