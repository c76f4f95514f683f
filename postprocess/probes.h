#pragma once

#include <span>
#include <vector>

#include "core/communicator.h"
#include "core/field_view.h"

namespace lamina::post {

/// Records the first point field at fixed places, on a mesh whose cells are boxes along the axes.
class Probes final : public FieldObserver {
public:
  Probes(const MeshView& mesh, const std::vector<Point>& places);

  void observe(const FieldView& view) override;

  /// The points whose values are read.
  [[nodiscard]] std::vector<std::int32_t> points() const;
  [[nodiscard]] const std::vector<double>& times() const { return times_; }
  // These are collective.
  /// The numbers of the places that lie in no cell.
  [[nodiscard]] std::vector<std::size_t> outside(const Communicator& communicator) const;
  /// All places' values at one time after another; NaN where there was no material.
  [[nodiscard]] std::vector<double> values(const Communicator& communicator) const;

  [[nodiscard]] Log save(const Communicator& communicator) const;

  void restore(Log log);

private:
  /// A place on a face or a corner lies in several cells, and has material once one of them does.
  struct Location {
    std::size_t place;
    std::size_t cell;
    std::array<double, 8> weights;
  };

  MeshView mesh_;
  std::size_t places_;
  std::vector<Location> locations_;
  std::vector<double> times_;
  std::vector<double> values_;
};

}  // namespace lamina::post
