#pragma once

#include <cstddef>
#include <vector>

#include "core/communicator.h"

namespace lamina::surrogate {

/// One rank's rows of inputs and the outputs that go with them.
struct Dataset {
  std::size_t inputs = 0;
  std::size_t outputs = 0;
  std::vector<float> x;         ///< row after row
  std::vector<float> y;         ///< row after row
  std::vector<float> emphasis;  ///< how often each row comes up in an epoch, on average. Empty if once.

  [[nodiscard]] std::size_t rows() const { return y.size() / outputs; }
};

/// Deals every rank's rows of `width` values out like cards, so that each rank gets an even share of all kinds.
template <class T>
[[nodiscard]] std::vector<T> deal(std::vector<T> values, std::size_t width, const Communicator& communicator) {
  const auto ranks = static_cast<std::size_t>(communicator.size());
  if (ranks == 1) return values;
  std::vector<std::vector<T>> parcels(ranks);
  auto rank = static_cast<std::size_t>(communicator.rank());
  for (std::size_t first = 0; first < values.size(); first += width, rank = (rank + 1) % ranks) {
    parcels[rank].insert(parcels[rank].end(), &values[first], &values[first] + width);
  }
  values = {};
  for (const auto& parcel : communicator.exchange(parcels)) values.insert(values.end(), parcel.begin(), parcel.end());
  return values;
}

/// All ranks' rows, on every rank.
[[nodiscard]] Dataset gather(const Dataset& share, const Communicator& communicator);

}  // namespace lamina::surrogate
