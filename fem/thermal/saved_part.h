#pragma once

#include <cstring>
#include <string>

#include "fem/thermal/mesh/tiles.h"

namespace lamina::thermal {

/// Records of one kind that a rank saves in a checkpoint, byte for byte. They suit any number of ranks.
struct SavedPart {
  std::string kind;
  std::string bytes;
  std::optional<IndexBox> nodes = {};  ///< that they belong to, if only the owners of those need them
};

template <class T>
[[nodiscard]] SavedPart pack(std::string kind, const std::vector<T>& records, std::optional<IndexBox> nodes = {}) {
  static_assert(std::is_trivially_copyable_v<T>);
  return {std::move(kind), {reinterpret_cast<const char*>(records.data()), records.size() * sizeof(T)}, nodes};
}

template <class T>
[[nodiscard]] std::vector<T> unpack(const SavedPart& part) {
  std::vector<T> records(part.bytes.size() / sizeof(T));
  if (!records.empty()) std::memcpy(records.data(), part.bytes.data(), records.size() * sizeof(T));
  return records;
}

template <class T>
struct IndexedRecord {
  Index index;
  T value;
};

/// Gathers records by their indices into parts, of which a reader holds one at a time.
template <class T>
class PartWriter {
public:
  explicit PartWriter(std::string kind) : kind_(std::move(kind)) {}

  void add(const Index& index, const T& value) {
    constexpr std::size_t records_in_part = 100'000;
    if (records_.size() == records_in_part) flush();
    records_.push_back({index, value});
    box_.widen({index, corner_of(index, 7)});
  }
  [[nodiscard]] std::vector<SavedPart> parts() {
    if (!records_.empty()) flush();
    return std::move(parts_);
  }

private:
  void flush() { parts_.push_back(pack(kind_, std::exchange(records_, {}), std::exchange(box_, {{}, {}}))); }

  std::string kind_;
  std::vector<IndexedRecord<T>> records_;
  IndexBox box_{{}, {}};
  std::vector<SavedPart> parts_;
};

/// The values in a box that differ from a new one.
template <class T>
[[nodiscard]] std::vector<SavedPart> pack_tiles(std::string kind, const Tiles<T>& tiles, const IndexBox& box) {
  PartWriter<T> writer(std::move(kind));
  tiles.for_each_written(box, [&](const Index& index, const T& value) {
    if (value != T{}) writer.add(index, value);
  });
  return writer.parts();
}

template <class T, class Wants>
void unpack_tiles(const SavedPart& part, Tiles<T>& tiles, const Wants& wants) {
  for (const auto& [index, value] : unpack<IndexedRecord<T>>(part)) {
    if (wants(index)) tiles.at(index) = value;
  }
}

}  // namespace lamina::thermal
