#include "fem/process/bead_contacts.h"

#include <algorithm>
#include <cmath>

#include "fem/process/beads.h"
#include "fem/process/box_index.h"

namespace lamina::thermal {
namespace {

constexpr double contacts_per_width = 16;
constexpr double fewest_contacts = 8000;
constexpr long between_sides = 4;  // contacts below, for one beside
constexpr double farthest = 1.5;   // in bead widths; beads that are further apart are not meant to meet
constexpr double touching = 1.02;  // beads that are this far apart leave no slot

/// The additive recurrence with the golden ratio, which spreads any run of its numbers evenly over [0, 1).
double spread(long number) { return std::fmod(0.5 + static_cast<double>(number) * 0.6180339887498949, 1); }

/// The beads that were laid before a place of the path.
class EarlierBeads {
public:
  explicit EarlierBeads(const Process& process) : process_(process), passes_(process.path.passes()) {
    std::vector<Box> boxes;
    for (std::size_t pass = 0; pass < passes_.size(); ++pass) {
      boxes.push_back(passes_[pass].speed > 0 ? bead_of(process, pass).bounds
                                              : Box{passes_[pass].from, passes_[pass].from});
      // A break counts as a long way, so that only the bead's own last stretch is near along the path.
      starts_.push_back(
          pass == 0 ? 0 : starts_.back() + passes_[pass - 1].length() + (passes_[pass].continues ? 0 : own_stretch()));
    }
    index_ = BoxIndex(boxes);
  }

  /// Chooses those that may matter from this place of a pass on, for one bead width.
  void move_to(std::size_t pass, double along) {
    const Pass& own = passes_[pass];
    Box box = Box::empty();
    for (const double end : {along, along + process_.bead_width})
      box.widen(own.position(own.start_time + end / own.speed));
    for (int a = 0; a < process_.up(); ++a) {
      box.low[a] -= farthest * process_.bead_width;
      box.high[a] += farthest * process_.bead_width;
    }
    box.low[process_.up()] -= 1.5 * process_.layer_height;
    near_ = index_.touching(box);
    std::erase_if(near_, [&](std::size_t other) { return other >= pass || passes_[other].speed == 0; });
    now_ = starts_[pass] + along;
  }

  /// Calls `visit` with each whose top is about at the height of a place, and that passes it on one side.
  template <class Visit>
  void for_each_level_with(const Point& place, const Visit& visit) const {
    for (const std::size_t number : near_) {
      const Pass& other = passes_[number];
      const double along = other.along(place);
      if (along < 0 || along > other.length() || now_ - starts_[number] - along < own_stretch()) continue;
      const Point top = other.position(other.start_time + along / other.speed);
      if (std::abs(top[process_.up()] - place[process_.up()]) < process_.layer_height / 2) visit(other, top);
    }
  }

  [[nodiscard]] bool has_top_at(const Point& place) const {
    bool has = false;
    for_each_level_with(place, [&](const Pass& other, const Point&) {
      has = has || process_.dimension == 2 || std::abs(other.across(place)) < process_.bead_width / 2;
    });
    return has;
  }

private:
  [[nodiscard]] double own_stretch() const {
    return process_.dimension == 3 ? process_.bead_width : process_.layer_height;
  }

  const Process& process_;
  const std::vector<Pass>& passes_;
  std::vector<double> starts_;  ///< along the path
  BoxIndex index_;
  std::vector<std::size_t> near_;
  double now_ = 0;
};

Point moved(const Process& process, const Pass& pass, Point place, double to_left, double down) {
  if (process.dimension == 3)
    place = {place[0] - to_left * pass.direction[1], place[1] + to_left * pass.direction[0], place[2]};
  place[process.up()] -= down;
  return place;
}

/// How far to the right and to the left the nearest earlier bead of the layer runs.
std::array<double, 2> neighbours_of(const Pass& pass, const Point& top, const EarlierBeads& earlier) {
  std::array<double, 2> distances{INFINITY, INFINITY};
  earlier.for_each_level_with(top, [&](const Pass& other, const Point& beside) {
    if (std::abs(other.direction[0] * pass.direction[0] + other.direction[1] * pass.direction[1]) < 0.8) return;
    double& distance = distances[pass.across(beside) > 0 ? 1 : 0];
    distance = std::min(distance, std::abs(other.across(top)));
  });
  return distances;
}

void add_contacts(const Process& process, const EarlierBeads& earlier, BeadContact contact, long number,
                  std::vector<BeadContact>& contacts) {
  const Pass& pass = process.path.passes()[contact.pass];
  const double width = process.bead_width;
  const double height = process.layer_height;
  const Point top = pass.position(pass.start_time + contact.along / pass.speed);
  const Point above = moved(process, pass, top, (spread(number) - 0.5) * width, 0);
  contact.place = moved(process, pass, above, 0, height);
  if (!earlier.has_top_at(above) &&
      (earlier.has_top_at(contact.place) || process.substrate.holds(moved(process, pass, above, 0, 1.1 * height))))
    contacts.push_back(contact);
  if (process.dimension == 2 || number % between_sides != 0) return;
  const std::array<double, 2> distances = neighbours_of(pass, top, earlier);
  for (const int side : {0, 1}) {
    if (distances[side] > farthest * width || distances[side] < 0.05 * width) continue;
    contact.kind = distances[side] > touching * width ? BeadContact::Kind::slot : BeadContact::Kind::beside;
    contact.place = moved(process, pass, top, (2 * side - 1) * std::min(distances[side] - width / 2, width / 2),
                          spread(number / between_sides) * height);
    contacts.push_back(contact);
  }
}

}  // namespace

BeadContacts::BeadContacts(const Process& process) {
  const std::vector<Pass>& passes = process.path.passes();
  double length = 0;
  for (const Pass& pass : passes) {
    const bool goes_on =
        pass.continues && pass.layer == (&pass)[-1].layer &&
        (beads.back().length < 5 * process.bead_width ||
         pass.direction[0] * (&pass)[-1].direction[0] + pass.direction[1] * (&pass)[-1].direction[1] > 0.5);
    if (!goes_on) beads.push_back({bead_of_pass.size()});
    bead_of_pass.push_back(static_cast<std::uint32_t>(beads.size() - 1));
    beads.back().length += pass.length();
    length += pass.length();
  }
  const double spacing = std::min(process.bead_width / contacts_per_width, length / fewest_contacts);
  area_below = spacing * process.bead_width;
  area_beside = between_sides * spacing * process.layer_height;

  EarlierBeads earlier(process);
  long number = 0;
  double along = spacing / 2;
  for (std::uint32_t pass = 0; pass < passes.size(); along -= passes[pass++].length()) {
    for (double chosen_until = -1; along < passes[pass].length(); along += spacing) {
      if (along > chosen_until) {
        earlier.move_to(pass, along);
        chosen_until = along + process.bead_width;
      }
      add_contacts(process, earlier, {{}, pass, static_cast<float>(along), BeadContact::Kind::below}, number++,
                   contacts);
    }
  }
}

}  // namespace lamina::thermal
