#pragma once

#include <algorithm>
#include <map>

#include "fem/thermal/heat_solver.h"
#include "tests/support.h"

namespace lamina::test {

/// The point fields at the end.
class EndFields final : public FieldObserver {
public:
  explicit EndFields(const Case& input) {
    const thermal::Process process(input);
    const thermal::Mesh mesh = thermal::make_mesh(process, Communicator::self());
    end_ = process.end_time;
    for (thermal::HeatSolver run(mesh, process, true); !run.is_done();) run.advance({this});
  }

  bool wants(double time) override { return time == end_; }
  void observe(const FieldView& view) override {
    points_.assign(view.mesh.points.begin(), view.mesh.points.end());
    for (const Field& field : view.point_fields)
      values[std::string(field.name)].assign(field.values.begin(), field.values.end());
  }

  /// Their values at the node nearest to a place.
  [[nodiscard]] std::map<std::string, double> near(const Point& place) const {
    const auto nearest =
        std::ranges::min_element(points_, {}, [&](const Point& point) { return thermal::distance(point, place); });
    std::map<std::string, double> found;
    for (const auto& [name, field] : values) found[name] = field[nearest - points_.begin()];
    return found;
  }

  std::map<std::string, Values> values;

private:
  std::vector<Point> points_;
  double end_ = 0;
};

}  // namespace lamina::test
