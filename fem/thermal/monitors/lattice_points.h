#pragma once

#include "fem/thermal/monitors/monitor.h"

namespace lamina::thermal {

/// A place, by its cell and the share of that cell's width along each axis.
struct CellPlace {
  /// One outside the lattice is moved to its rim.
  CellPlace(const Lattice& lattice, const Point& place);
  CellPlace(const Index& in, const Point& shares) : cell(in), share(shares) {}

  Index cell{};
  Point share{};

  /// Of a corner, in the cell's multilinear interpolation.
  [[nodiscard]] double weight(std::size_t corner) const {
    double product = 1;
    for (std::size_t a = 0; a < 3; ++a) product *= (corner >> a & 1U) != 0 ? share[a] : 1 - share[a];
    return product;
  }
};

/// Interpolates at fixed places.
class LatticePoints {
public:
  LatticePoints(const Lattice& lattice, std::span<const Point> places);

  /// Those whose values are needed.
  [[nodiscard]] const std::vector<Index>& nodes() const { return nodes_; }
  [[nodiscard]] std::size_t size() const { return locations_.size(); }
  [[nodiscard]] const CellPlace& place(std::size_t number) const { return locations_[number].place; }
  /// A place on a face or a corner lies in several cells, and has material once one of them does.
  [[nodiscard]] bool has_material(std::size_t place, const Tiles<Cell>& cells) const;
  /// From the values at `nodes`; `TimeSeries::unseen` where there is no material.
  [[nodiscard]] double interpolate(std::size_t place, std::span<const double> values, const Tiles<Cell>& cells) const;
  /// At all places. Collective.
  [[nodiscard]] std::vector<double> read(LatticeField& field, const Communicator& team) const;

private:
  struct Location {
    CellPlace place;
    IndexBox cells;
    std::array<std::int32_t, 8> nodes;  ///< -1 for a corner without weight
  };

  std::vector<Location> locations_;
  std::vector<Index> nodes_;
};

}  // namespace lamina::thermal
