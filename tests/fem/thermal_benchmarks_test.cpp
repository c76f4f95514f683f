#include <numbers>

#include "tests/fem/deposition.h"
#include "tests/fem/end_fields.h"

namespace lamina::test {
namespace {

using std::numbers::pi;

/// An insulated plate in 2D with no beam, and a probe `a`.
Case plate(double length, double height, const std::string& material, const std::vector<std::string>& settings) {
  return changed(
      thermal_case(
          "", {"dimension=2", "thickness=1m",
               fmt::format("substrate={{size=['{} m', '{} m'], initial_temperature='0 °C', material={{{}}}}}", length,
                           height, material),
               "path={start=['0 m'], end=['1 mm'], speed='1 m/s'}",
               "beam={power='0 W', absorptivity=1, radius='1 m', depth='1 mm'}", "mesh={coarsen=false, levels=0}",
               "surroundings={temperature='0 °C', convection='0 W/m2K', bottom_convection='0 W/m2K'}",
               "faces.rest.kind=insulated"}),
      settings);
}

std::string alloy(double conductivity, double specific_heat, double density, double emissivity = 0) {
  return fmt::format("conductivity='{} W/mK', specific_heat='{} J/kgK', density='{} kg/m^3', emissivity={}",
                     conductivity, specific_heat, density, emissivity);
}

double last(const Case& input) {
  const Deposition run(input, Communicator::world());
  EXPECT_LT(run.figure("energy_error"), 1e-8);
  return run.probes[1].back();
}

TEST(ThermalOnRanks, NafemsT2RadiatingBar) {
  EXPECT_NEAR(last(plate(0.1, 0.01, alloy(55.6, 460, 7850, 0.98),
                         {"faces.left.temperature=1000K", "surroundings.temperature=300K",
                          "mesh.cell_size=['10 mm', '10 mm']", "end_time=2h", "output.probes.a=['0.1 m', '0 m']"})),
              927.0076, 0.01);
}

TEST(ThermalOnRanks, NafemsT3TransientWall) {
  std::vector<std::string> times;
  std::vector<std::string> temperatures;
  for (int i = 0; i <= 320; ++i) {
    times.push_back(fmt::format("'{} s'", i / 10.0));
    temperatures.push_back(fmt::format("'{} °C'", 100 * std::sin(pi * i / 400)));
  }
  EXPECT_NEAR(last(plate(0.1, 0.01, alloy(35, 440.5, 7200),
                         {"faces.left.temperature=0°C",
                          fmt::format("faces.right={{times=[{}], temperature=[{}]}}", fmt::join(times, ","),
                                      fmt::join(temperatures, ",")),
                          "mesh.cell_size=['0.5 mm', '10 mm']", "end_time=32s",
                          "output={interval='32 s', probes.a=['0.08 m', '0 m']}"})) -
                  273.15,
              36.6031, 0.03);
}

TEST(ThermalOnRanks, NafemsT4ConvectingPlate) {
  EXPECT_NEAR(last(plate(0.6, 1, alloy(52, 500, 8000),
                         {"faces={bottom.temperature='100 °C', left.kind='insulated'}",
                          "surroundings.convection=750W/m2K", "mesh.cell_size=['12.5 mm', '12.5 mm']", "end_time=100h",
                          "output={interval='100 h', probes.a=['0.6 m', '-0.8 m']}"})) -
                  273.15,
              18.2538, 0.03);
}

TEST(ThermalSolver, StefanFrontMovesAsNeumannFound) {
  // In the melt the profile is an error function, which fixes the front more finely than the cells do.
  const Deposition run(plate(0.5, 0.1, alloy(1, 1, 1) + ", solidus='0 °C', liquidus='0 °C', latent_heat='100 J/kg'",
                             {"faces.left.temperature=1°C", "mesh.cell_size=['4 mm', '100 mm']", "end_time=5s",
                              "output={interval='5 s', probes.a=['0.16 m', '0 m']}"}));
  EXPECT_NEAR(columns_of(run.result.files.at("melt_pool.csv"))[1].back(), 315.703, 4);
  EXPECT_NEAR(run.probes[1].back() - 273.15,
              1 - std::erf(0.16 / std::sqrt(20.0)) / std::erf(0.315703 / std::sqrt(20.0)), 0.004);
}

TEST(ThermalSolver, FreezingFrontHasNeumannsSpeedAndGradient) {
  // With a Stefan number of 3.5, λ = 0.9576. The front has the speed R = 2 λ² α / x, and the gradient ρ L R / k.
  EndFields end(plate(0.01, 0.001,
                      alloy(30, 700, 8000) + ", solidus='1399 °C', liquidus='1401 °C', latent_heat='280 kJ/kg'",
                      {"substrate.initial_temperature=1402°C", "faces.left.temperature=0°C", "end_time=4s",
                       "mesh.cell_size=['0.125 mm', '1 mm']", "output.interval=4s"}));
  Values ratios(2);
  for (int node = 24; node < 56; ++node) {
    const double speed = 2 * 0.9576 * 0.9576 * 30 / (700 * 8000) / (node * 0.125e-3);
    auto found = end.near({node * 0.125e-3, 0, 0});
    ratios = {ratios[0] + found["front_speed"] / speed / 32,
              ratios[1] + found["gradient"] / (8000 * 280e3 * speed / 30) / 32};
  }
  EXPECT_NEAR(ratios[0], 1, 0.01);
  EXPECT_NEAR(ratios[1], 1, 0.07);  // just after a cell has frozen, the gradient is at the low end of its swing
}

TEST(ThermalSolver, MeltConductsBetterByItsFactor) {
  // In the steady state the potential is a straight line, so the front lies at 3 × 100 / (3 × 100 + 100) of the length.
  const Deposition run(
      plate(1, 0.1,
            alloy(1, 1, 1) + ", solidus='100 °C', liquidus='100 °C', latent_heat='0 J/kg', melt_conductivity_factor=3",
            {"faces.left.temperature=200°C", "faces.right.temperature=0°C", "mesh.cell_size=['50 mm', '100 mm']",
             "end_time=3s", "output.probes.a=['0.75 m', '0 m']"}));
  EXPECT_NEAR(run.probes[1].back() - 273.15, 100, 0.5);
}

/// A bar of unit length and diffusivity, one end of which is held at 100 K more from the start: its far end after 0.3
/// s.
double far_end(double cell, double step, const std::string& tolerance) {
  return Deposition(plate(1, 1, alloy(1, 1, 1),
                          {"faces.left.temperature=100°C", fmt::format("mesh.cell_size=['{} m', '1 m']", cell),
                           "end_time=0.3s", "solver.tolerance=" + tolerance, "path.speed=100m/s",
                           fmt::format("output={{interval='{} s', probes.a=['1 m', '0 m']}}", step)}))
             .probes[1]
             .back() -
         273.15;
}

TEST(ThermalSolver, ConvergesAtSecondOrderInSpace) {
  double exact = 100;
  for (int n = 0; n < 9; ++n)
    exact -= (n % 2 == 0 ? 400 : -400) / (pi * (2 * n + 1)) * std::exp(-std::pow((n + 0.5) * pi, 2) * 0.3);
  EXPECT_NEAR(std::log2((far_end(0.2, 1e-5, "0%") - exact) / (far_end(0.1, 1e-5, "0%") - exact)), 2, 0.1);
}

TEST(ThermalSolver, ShortStepsConvergeAtFirstOrderAndLongOnesAtSecond) {
  const auto order = [](double cell, double step, const std::string& tolerance) {
    const std::array values{far_end(cell, step, tolerance), far_end(cell, step / 2, tolerance),
                            far_end(cell, step / 4, tolerance)};
    return std::log2((values[0] - values[1]) / (values[1] - values[2]));
  };
  EXPECT_NEAR(order(0.1, 2e-3, "0%"), 1, 0.1);
  EXPECT_NEAR(order(0.004, 0.01, "100%"), 2, 0.3);
}

}  // namespace
}  // namespace lamina::test
