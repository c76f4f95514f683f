#include "workflows/thermal/bead_report.h"

#include "workflows/thermal/wording.h"

namespace lamina::thermal {
namespace {

using BeadResult = Bonding::BeadResult;
using Faces = Bonding::Faces;

/// Square beads seldom melt into their corners, nor at a cold start, so a sound job falls short of 100 % too.
constexpr double least_sound_share = 0.8;

Faces operator+(const Faces& a, const Faces& b) { return {a.all + b.all, a.bonded + b.bonded}; }

double dilution_of(const BeadResult& bead) { return bead.fused_substrate / (bead.fused_substrate + bead.volume); }

Table table_of(const std::vector<BeadResult>& beads, const Process& process) {
  constexpr Dimension percent{"share", "1", "percent", 0.01};
  Table table{{"bead", units::number, {}},    {"layer", units::number, {}},      {"start", units::time, {}},
              {"length", units::length, {}},  {"pool_depth", units::length, {}}, {"bonded_below", percent, {}},
              {"bonded_beside", percent, {}}, {"slot", units::length, {}},       {"dilution", percent, {}}};
  for (const BeadResult& bead : beads) {
    const Pass& first = process.path.passes()[bead.first_pass];
    const std::array row{static_cast<double>(table[0].values.size() + 1),
                         static_cast<double>(first.layer + 1),
                         first.start_time,
                         bead.length,
                         bead.mean_depth,
                         bead.below.share(),
                         bead.beside.share(),
                         bead.slots,
                         dilution_of(bead)};
    for (std::size_t i = 0; i < row.size(); ++i) table[i].values.push_back(row[i]);
  }
  return table;
}

void add_cautions(const std::vector<BeadResult>& beads, const BeadResult& all, const Process& process, Result& result) {
  const auto share_of = [](const BeadResult& bead) { return (bead.below + bead.beside).share(); };
  // One shorter than a few widths is all start and end.
  const auto is_weak = [&](const BeadResult& bead) {
    return bead.length >= 3 * process.bead_width && share_of(bead) < least_sound_share / 2;
  };
  const auto weak = static_cast<std::size_t>(std::ranges::count_if(beads, is_weak));
  if (weak > 0 || share_of(all) < least_sound_share) {
    const auto worst = std::ranges::min_element(
        beads, {}, [&](const BeadResult& bead) { return std::pair(!is_weak(bead), std::fmin(share_of(bead), 2)); });
    const Pass& pass = process.path.passes()[worst->first_pass];
    result.report.cautions.push_back(
        fmt::format("Lack of fusion: {} of the beads' contact area never melts. The worst is bead {}, in layer {} from "
                    "{}, of which "
                    "{} is bonded.",
                    percent_text(100 * (1 - share_of(all))), worst - beads.begin() + 1, pass.layer + 1,
                    place_text(pass.from, process.dimension), percent_text(100 * share_of(*worst))));
  }
  if (all.slots > 0.02 * all.length + process.bead_width)
    result.report.cautions.push_back(
        fmt::format("Neighbouring beads do not touch along {}, and leave open slots. Lay them closer, or wider.",
                    units::length.format(all.slots, 3)));
}

}  // namespace

std::unique_ptr<Bonding> follow_bonding(const Mesh& mesh, const Process& process, MeltPool& pool) {
  if (!mesh.communicator.is_root() || process.layer_height == 0 || !std::isfinite(process.alloys.back().liquidus))
    return nullptr;
  auto bonding = std::make_unique<Bonding>(mesh, process);
  pool.on_pool = std::bind_front(&Bonding::observe, bonding.get());
  return bonding;
}

void describe_beads(const Bonding& bonding, const HeatSolver& solver, Result& result) {
  const Process& process = solver.process();
  const std::vector<BeadResult> beads = bonding.results(process);
  const Table table = table_of(beads, process);
  result.files["beads.csv"] = to_csv(table);
  if (bonding.watched_from > 0)
    result.report.notes.push_back(fmt::format("The checkpoint has no record of bonding, which is given from {} on.",
                                              units::time.format(bonding.watched_from)));
  BeadResult all;
  BeadResult first_layer;
  for (const BeadResult& bead : beads) {
    all = {.length = all.length + bead.length,
           .below = all.below + bead.below,
           .beside = all.beside + bead.beside,
           .slots = all.slots + bead.slots};
    if (process.path.passes()[bead.first_pass].layer > 0) continue;
    first_layer.volume += bead.volume;
    first_layer.fused_substrate += bead.fused_substrate;
  }
  const double bonded = 100 * (all.below + all.beside).share();
  if (std::isnan(bonded)) return;
  result.summary.update({{"bonded_percent", bonded},
                         {"unfused_percent", 100 - bonded},
                         {"dilution_percent", 100 * dilution_of(first_layer)}});
  std::string answer =
      fmt::format("Beads are bonded over {} of what they rest on", percent_text(100 * all.below.share()));
  if (all.beside.all > 0)
    answer += fmt::format(", and {} of their sides to their neighbours", percent_text(100 * all.beside.share()));
  result.report.answer.push_back(answer + ".");
  if (first_layer.volume > 0)
    result.report.answer.push_back(
        fmt::format("The first layer's dilution is {}.", percent_text(100 * dilution_of(first_layer))));
  add_cautions(beads, all, process, result);
  if (beads.size() < 3) return;
  post::Plot plot{
      "Bonding", {"bead"}, {"bonded share", units::share}, {{"to what it rests on", table[0].values, table[5].values}}};
  if (all.beside.all > 0) plot.series.push_back({"to its neighbours", table[0].values, table[6].values});
  result.report.parts.emplace_back(plot);
}

}  // namespace lamina::thermal
