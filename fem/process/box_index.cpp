#include "fem/process/box_index.h"

#define BOOST_ALLOW_DEPRECATED_HEADERS  // Boost.Geometry includes some
#include <boost/geometry/algorithms/disjoint.hpp>
#include <boost/geometry/geometries/box.hpp>
#include <boost/geometry/geometries/point.hpp>
#include <boost/geometry/index/rtree.hpp>
#include <boost/geometry/strategies/strategies.hpp>

namespace lamina::thermal {
namespace {

namespace geometry = boost::geometry;
using TreeBox = geometry::model::box<geometry::model::point<double, 3, geometry::cs::cartesian>>;
using Entry = std::pair<TreeBox, std::size_t>;

TreeBox widened(const Box& box, double by) {
  return {{box.low[0] - by, box.low[1] - by, box.low[2] - by}, {box.high[0] + by, box.high[1] + by, box.high[2] + by}};
}

}  // namespace

struct BoxIndex::Tree {
  geometry::index::rtree<Entry, geometry::index::linear<16>> entries;
};

BoxIndex::BoxIndex(const std::vector<Box>& boxes) {
  std::vector<Entry> entries;
  for (const Box& box : boxes) entries.emplace_back(widened(box, 0), entries.size());
  tree_ = std::make_shared<const Tree>(Tree{{entries.begin(), entries.end()}});
}

std::vector<std::size_t> BoxIndex::touching(const Box& box) const {
  std::vector<Entry> found;
  tree_->entries.query(geometry::index::intersects(widened(box, length_tolerance)), std::back_inserter(found));
  std::vector<std::size_t> numbers;
  numbers.reserve(found.size());
  for (const Entry& entry : found) numbers.push_back(entry.second);
  return numbers;
}

}  // namespace lamina::thermal
