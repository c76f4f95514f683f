#pragma once

#include "fem/thermal/stepping/heat_field.h"

/// The temperature of a layer when the next one is due. The levels must be synchronised, and all calls that take the
/// field are collective.
namespace lamina::thermal {

/// Of the corners of these cells.
[[nodiscard]] double hottest_of(std::span<const BirthEvent> layer, const HeatField& field, const Mesh& mesh);

/// The mean by volume and the highest temperature of the nodes that these births have added, which the history then
/// keeps. Both are NaN if there are none, or if there is no history.
std::array<double, 2> note_interlayer(std::span<const BirthEvent> layer, HeatField& field, const Mesh& mesh);
/// The same before the first layer.
[[nodiscard]] std::array<double, 2> substrate_temperatures(const HeatField& field, const Mesh& mesh);

/// How much longer a layer should wait before the next check, given the time and the hottest temperature at this check
/// and at the one before. The waits approach the one that is needed from below, and pass it by at most 0.5 %.
[[nodiscard]] double further_wait(const std::array<double, 2>& now, const std::array<double, 2>& before,
                                  double dark_since, std::size_t layer, const Process& process);

}  // namespace lamina::thermal
