#include <numbers>

#include "core/random.h"
#include "fem/process/substrate.h"
#include "tests/fem/deposition.h"

namespace lamina::test {
namespace {

using std::numbers::pi;
using thermal::Triangle;
using Triangles = std::vector<Triangle>;

void add_quadrilateral(Triangles& to, const Point& a, const Point& b, const Point& c, const Point& d) {
  to.insert(to.end(), {{a, b, c}, {a, c, d}});
}

/// A pipe of 10 mm along x, with a regular polygon of 24 sides as its section and its top at height 0.
Triangles pipe(double inner, double outer, double start = 0) {
  Triangles all;
  for (int side = 0; side < 24; ++side) {
    const auto at = [&](int corner, int next) {
      const double radius = corner < 2 ? outer : inner;
      const double angle = 2 * pi * ((side + next) % 24 + 0.5) / 24;
      return Point{start + (corner % 3 == 0 ? 0 : 10), radius * std::sin(angle),
                   radius * std::cos(angle) - outer * std::cos(pi / 24)};
    };
    for (int k = 0; k < 4; ++k) add_quadrilateral(all, at(k, 0), at((k + 1) % 4, 0), at((k + 1) % 4, 1), at(k, 1));
  }
  return all;
}

std::string as_text(const Triangles& triangles) {
  std::string text = "solid part\n";
  for (const Triangle& triangle : triangles) {
    text += " facet normal 0 0 0\n  outer loop\n";
    for (const Point& corner : triangle) text += fmt::format("   vertex {:e}\n", fmt::join(corner, " "));
    text += "  endloop\n endfacet\n";
  }
  return text + "endsolid part\n";
}

std::string as_binary(const Triangles& triangles) {
  std::string bytes = fmt::format("{:80}", "solid, as some programs begin a binary file too");
  const auto add = [&](auto value) { bytes.append(reinterpret_cast<const char*>(&value), sizeof value); };
  add(static_cast<std::uint32_t>(triangles.size()));
  for (const Triangle& triangle : triangles) {
    add(std::array<float, 3>{});
    for (const Point& corner : triangle) {
      for (const double value : corner) add(static_cast<float>(value));
    }
    add(std::uint16_t{0});
  }
  return bytes;
}

Case job_on(const std::string& stl) {
  return thermal_case("track_3d", {"substrate.mesh=" + file_with("part.STL", stl), "substrate.mesh_unit=mm",
                                   "path={start=['4 mm', '0 mm'], end=['6 mm', '0 mm'], speed='2 mm/s'}",
                                   "end_time=200s", "mesh.cell_size=['1 mm', '0.7 mm', '0.7 mm']",
                                   "output={interval='200 s', probes.a=['5 mm', '0 mm', '-9 mm']}"})
      .without("substrate.size");
}

TEST(ThermalOnRanks, StlPipeStoresHeatByItsVolume) {
  const double volume = 12 * std::sin(pi / 12) * (25 - 4) * 10e-9;
  const Deposition run(changed(job_on(as_binary(pipe(2, 5))), {"beam.radius=1mm"}), Communicator::world());
  EXPECT_NEAR((run.probes[1].back() - 300) * 7900 * 600 * volume / 200, 1, 0.005);
}

TEST(ThermalSubstrate, StlFilesAsProgramsWriteThemGiveOneSolid) {
  Triangles turned = pipe(2, 5);
  for (std::size_t i = 0; i < turned.size(); i += 7) std::swap(turned[i][0], turned[i][1]);
  Triangles split = pipe(2, 5);  // a corner in the middle of a neighbour's edge
  const auto [a, b, c] = split.front();
  const Point middle{(a[0] + b[0]) / 2, a[1], a[2]};
  split.front() = {a, middle, c};
  split.push_back({middle, b, c});
  std::string capitals = as_text(pipe(2, 5));
  std::ranges::transform(capitals, capitals.begin(), toupper);
  const std::vector<std::pair<std::string, double>> files{
      {as_text(pipe(2, 5)), 10}, {"\uFEFF" + capitals, 10}, {as_binary(pipe(2, 5)) + "\r\n", 10},
      {as_binary(turned), 10},   {as_text(split), 10},      {as_text(pipe(2, 5)) + as_text(pipe(2, 5, 4)), 14}};
  for (const auto& [bytes, length] : files) {
    const thermal::Substrate substrate(job_on(bytes), 3);
    Random random(1);
    for (int i = 0; i < 300; ++i) {
      const double x = random.uniform(-1, 15), radius = random.uniform(0, 6), angle = random.uniform(0, 2 * pi);
      if (std::abs(radius - 2) < 0.05 || std::abs(radius - 5) < 0.05) continue;
      EXPECT_EQ(substrate.holds({1e-3 * x, 1e-3 * radius * std::sin(angle),
                                 1e-3 * (radius * std::cos(angle) - 5 * std::cos(pi / 24))}),
                x > 0 && x < length && radius > 2 && radius < 5);
    }
    EXPECT_TRUE(substrate.holds({1e-3 * length, 0, -1e-3}));
  }
}

TEST(ThermalSubstrate, DamagedStlFilesAreRefused) {
  const auto error_of = [](const std::string& bytes) {
    return complaint([&] { thermal::Substrate(job_on(bytes), 3); });
  };
  Triangles open = pipe(2, 5);
  open.erase(open.begin());
  EXPECT_THAT(error_of(as_text(open)), HasSubstr("the surface is open at ("));
  EXPECT_THAT(error_of(as_binary(open).substr(0, 3000)), HasSubstr("not a whole STL file"));
  EXPECT_THAT(error_of(""), HasSubstr("not a whole STL file"));
  EXPECT_THAT(error_of(as_text(open).substr(0, 3000)), testing::Not(testing::IsEmpty()));
}

}  // namespace
}  // namespace lamina::test
