#include "fem/thermal/stepping/dof_map.h"

#include <algorithm>
#include <cstring>

namespace lamina::thermal {

DofMap::DofMap(const IndexBox& nodes, int dimension, std::size_t alloys)
    : box_(nodes),
      dimension_(dimension),
      alloys_(alloys),
      length_(nodes.end[0] - nodes.first[0] + 2),
      starts_(alloys * (nodes.end[1] - nodes.first[1]) * (nodes.end[2] - nodes.first[2])),
      lines_(1),
      roles_(length_ + sweep_padding) {}

Index DofMap::node(std::int32_t dof) const {
  const int across = box_.end[1] - box_.first[1];
  const auto key = static_cast<int>(lines_[dof / length_].key);
  const int per_alloy = across * (box_.end[2] - box_.first[2]);
  const int line = key < per_alloy ? key : key - per_alloy;
  return {box_.first[0] + dof % length_ - 1, box_.first[1] + line % across, box_.first[2] + line / across};
}

std::int32_t DofMap::set(const Index& node, std::size_t alloy, Role role) {
  const std::size_t key = line_of(node, alloy);
  if (starts_[key] == 0) {
    if (free_.empty()) {
      if (roles_.size() > 2'000'000'000) throw failure("too many nodes are at work for one rank; use larger cells");
      free_.push_back(static_cast<std::int32_t>(lines_.size()) * length_);
      lines_.emplace_back();
      roles_.resize(roles_.size() + length_);
    }
    starts_[key] = free_.back();
    free_.pop_back();
    lines_[starts_[key] / length_].key = key;
  }
  const std::int32_t dof = of(node, alloy);
  Line& line = lines_[starts_[key] / length_];
  line.users += (role != Role::none ? 1 : 0) - (std::exchange(roles_[dof], role) != Role::none ? 1 : 0);
  if (line.users == 0) free_.push_back(std::exchange(starts_[key], 0));
  return dof;
}

void DofMap::find_rows(const std::vector<int>& planes) {
  std::vector<std::size_t> keys;
  for (const Line& line : lines_) {
    if (line.users > 0) keys.push_back(line.key);
  }
  std::ranges::sort(keys);
  for (std::vector<Row>& rows : rows_) rows.clear();
  for (const std::size_t key : keys) {
    for (const Role role : {Role::plain, Role::at_interface}) add_rows(starts_[key], role, planes);
  }
  interface_nodes_.clear();
  for (const Row& row : rows(0, true)) {
    const std::int32_t deposit = of(node(row.first), 1);
    for (std::int32_t i = 0; i < row.count; ++i) interface_nodes_.push_back({row.first + i, deposit + i});
  }
}

void DofMap::add_rows(std::int32_t start, Role role, const std::vector<int>& planes) {
  const Role* const end = &roles_[start + length_];
  const auto next_from = [&](const Role* from) {
    return static_cast<const Role*>(std::memchr(from, static_cast<int>(role), end - from));
  };
  for (const Role* first = next_from(&roles_[start]); first != nullptr;) {
    const Role* last = std::find_if(first, std::min(first + longest_row, end), [&](Role one) { return one != role; });
    Row row{static_cast<std::int32_t>(first - roles_.data()), static_cast<std::int32_t>(last - first)};
    const Index own = node(row.first);
    const std::size_t own_alloy = alloy(row.first);
    const auto at = [&](int axis, int index) {
      const Index other = shifted(own, axis, index - own[axis]);
      return box_.holds(other) ? of(other, own_alloy) : 0;
    };
    const int up = dimension_ - 1;
    const auto plane = std::ranges::lower_bound(planes, own[up]);
    row.below = {at(1, own[1] - 1), 0};
    row.above = {at(1, own[1] + 1), 0};
    row.below[up - 1] = at(up, plane == planes.begin() ? -1 : plane[-1]);
    row.above[up - 1] = at(up, plane + 1 == planes.end() ? -1 : plane[1]);
    rows_[2 * own_alloy + (role == Role::at_interface ? 1 : 0)].push_back(row);
    first = next_from(last);
  }
}

}  // namespace lamina::thermal
