#include "fem/thermal/views/field_views.h"

#include "fem/thermal/views/level_boxes.h"

namespace lamina::thermal {

void FieldViews::find_history(const CellList& list, double time, double before_first_layer) {
  ThermalHistory& history = field_.history.value();
  if (field_.merged) history.update_merged(*field_.merged, time);
  RestingHistory* resting = field_.levels && field_.levels->history ? &*field_.levels->history : nullptr;
  for (const Block* leaf : resting != nullptr ? field_.levels->graph().blocks() : std::vector<Block*>())
    resting->keep_peak(*leaf);

  for (std::vector<double>& values : history_) values.resize(list.nodes.size());
  for (std::size_t i = 0; i < list.nodes.size(); ++i) {
    const Index& node = list.nodes[i];
    const NodeHistory& record = history.records(node);
    const unsigned alloys = alloys_at(field_.part.cells, node, mesh_.dimension);
    const std::array<double, 9> here{
        std::fmax(temperatures_[i], std::max(history.peak_of(node), resting != nullptr ? resting->peak_of(node) : 0)),
        std::max(record.melts - 1.0, 0.0),
        record.time_above + (record.is_above ? time : 0),
        record.gradient * record.front_speed,
        record.gradient,
        record.front_speed,
        record.t85,
        (alloys & 1U) != 0 && record.interlayer == 0 ? before_first_layer : record.interlayer,
        (alloys & 2U) != 0 && record.melts == 0 ? 1.0 : 0.0};
    for (std::size_t field = 0; field < here.size(); ++field) history_[field][i] = here[field];
  }
  for (std::vector<double>& values : history_) halo_.update(values);
}

FieldView FieldViews::at(double time, bool in_detail, std::span<const std::array<double, 2>> interlayer) {
  if (!mesh_.is_listed) {
    const std::uint64_t revision = boxes_.revision + 1;
    boxes_ = {.dimension = mesh_.dimension};
    if (field_.levels)
      boxes_ = boxes_of(*field_.levels, mesh_, field_.part.cells,
                        in_detail && field_.history ? &field_.history->records : nullptr);
    boxes_.revision = revision;
  }
  const CellList& list = mesh_.is_listed ? static_cast<const CellList&>(mesh_) : boxes_;
  temperatures_.resize(list.nodes.size());
  field_.read(list.nodes, temperatures_);
  std::ranges::replace(temperatures_, TimeSeries::unseen, NAN);
  halo_.update(temperatures_);
  fills_.resize(list.cells.size());
  is_born_.resize(list.cells.size());
  for (std::size_t cell = 0; cell < list.cells.size(); ++cell) {
    fills_[cell] = field_.part.cells(list.cells[cell]).fill();
    is_born_[cell] = fills_[cell] > 0 ? 1 : 0;
  }
  FieldView view = list.fields(time, temperatures_, is_born_);
  if (!field_.history) return view;
  find_history(list, time, interlayer.empty() ? 0 : interlayer.front()[0]);
  view.point_fields.insert(view.point_fields.end(), {{"peak_temperature", history_[0]},
                                                     {"remelts", history_[1]},
                                                     {"time_above_threshold", history_[2]},
                                                     {"cooling_rate", history_[3]},
                                                     {"gradient", history_[4], 1, 1e3},
                                                     {"front_speed", history_[5], 1, 1e-3},
                                                     {"t85", history_[6]},
                                                     {"interlayer_temperature", history_[7]},
                                                     {"unfused", history_[8]}});
  view.cell_fields.push_back({"fill", fills_});
  return view;
}

}  // namespace lamina::thermal
