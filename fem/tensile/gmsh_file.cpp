#include "fem/tensile/gmsh_file.h"

#include <algorithm>
#include <cmath>
#include <iomanip>
#include <map>
#include <sstream>
#include <unordered_map>

#include "core/files.h"

namespace lamina::tensile {
namespace {

using Group = std::pair<long, long>;  // dimension and tag

struct ElementType {
  long number;
  long dimension;
  int nodes;
};
constexpr std::array<ElementType, 4> element_types{{{15, 0, 1}, {1, 1, 2}, {3, 2, 4}, {5, 3, 8}}};

class Parser {
public:
  explicit Parser(const std::filesystem::path& file)
      : file_(file.string()), in_(read_file(file, std::size_t{2} << 30U)) {
    for (std::string word; in_ >> word;) {
      if (word == "$MeshFormat") read_format();
      if (word == "$PhysicalNames") read_names();
      if (word == "$Entities") read_entities();
      if (word == "$Nodes") read_blocks([this](const Block& block) { read_nodes(block); });
      if (word == "$Elements") read_blocks([this](const Block& block) { read_elements(block); });
    }
    if (points.empty()) throw input_error("{} holds no Gmsh mesh", file_);
  }

  std::vector<Point> points;
  std::array<std::vector<std::int32_t>, 4> elements;  // by dimension
  std::map<std::string, Group> names;
  std::map<Group, std::vector<std::int32_t>> group_points;

private:
  struct Block {
    Group entity;
    long kind = 0;
    long count = 0;
  };

  template <class T = long>
  T next() {
    T value{};
    if (!(in_ >> value)) throw input_error("{} is cut short or damaged; export it again from Gmsh", file_);
    return value;
  }

  void skip(long count) {
    for (long i = 0; i < count; ++i) next<std::string>();
  }

  void read_format() {
    const auto version = next<std::string>();
    is_old_ = version == "2.2";
    if ((!is_old_ && version != "4.1") || next() != 0)
      throw input_error("{}: export the mesh as ASCII, in version 2.2 or 4.1", file_);
  }

  void read_names() {
    for (long n = next(); n > 0; --n) {
      const Group group{next(), next()};
      std::string name;
      in_ >> std::quoted(name);
      names[name] = group;
    }
  }

  void read_entities() {
    const std::array counts{next(), next(), next(), next()};
    for (long dimension = 0; dimension < 4; ++dimension) {
      for (long n = counts[dimension]; n > 0; --n) {
        auto& tags = entity_groups_[{dimension, next()}];
        skip(dimension == 0 ? 3 : 6);
        for (long k = next(); k > 0; --k) tags.push_back(std::abs(next()));
        if (dimension > 0) skip(next());
      }
    }
  }

  template <class Read>
  void read_blocks(const Read& read) {
    if (is_old_) {
      read({{}, 0, next()});
      return;
    }
    long blocks = next();
    skip(3);
    for (; blocks > 0; --blocks) read({{next(), next()}, next(), next()});
  }

  void read_nodes(const Block& block) {
    const std::size_t first = points.size();
    for (long n = 0; !is_old_ && n < block.count; ++n) index_[next()] = static_cast<std::int32_t>(first + n);
    for (long n = 0; n < block.count; ++n) {
      if (is_old_) index_[next()] = static_cast<std::int32_t>(first + n);
      points.push_back({next<double>(), next<double>(), next<double>()});
      if (block.kind != 0) skip(block.entity.first);  // parametric coordinates
    }
  }

  void read_elements(const Block& block) {
    for (long n = 0; n < block.count; ++n) {
      skip(1);
      const auto* const type = std::ranges::find(element_types, is_old_ ? next() : block.kind, &ElementType::number);
      if (type == element_types.end()) {
        throw input_error(
            "{} has triangles, tetrahedra or higher-order cells; recombine it into first-order quadrilaterals or "
            "hexahedra",
            file_);
      }
      std::vector<long> tags = entity_groups_[block.entity];
      if (const long count = is_old_ ? next() : 0; count > 0) {
        tags = {next()};
        skip(count - 1);
      }
      for (int k = 0; k < type->nodes; ++k) {
        const auto node = index_.find(next());
        if (node == index_.end()) throw input_error("{}: an element uses a node that is not in the file", file_);
        elements[type->dimension].push_back(node->second);
        for (const long tag : tags) group_points[{type->dimension, tag}].push_back(node->second);
      }
    }
  }

  std::string file_;
  std::istringstream in_;
  bool is_old_ = false;
  std::unordered_map<long, std::int32_t> index_;
  std::map<Group, std::vector<long>> entity_groups_;
};

}  // namespace

GrippedLayout read_gmsh(const Specimen& specimen) {
  const std::string file = specimen.file.path.string();
  Parser mesh(specimen.file.path);
  const int dim = specimen.dimension();
  if (mesh.elements[dim].empty() || (dim == 2 && !mesh.elements[3].empty())) {
    throw input_error(
        "{} is not a {}D mesh; set mesh.model to suit it (plane-stress needs specimen.thickness), and put the cells in "
        "a physical group",
        file, dim);
  }

  GrippedLayout result;
  const auto grip = [&](const std::string& name, std::vector<bool>& is_in) {
    const auto group = std::ranges::find(mesh.names, lower(name), [](const auto& entry) { return lower(entry.first); });
    if (group == mesh.names.end() || mesh.group_points[group->second].empty()) {
      std::vector<std::string> known;
      known.reserve(mesh.names.size());
      for (const auto& entry : mesh.names) known.push_back(entry.first);
      throw input_error(
          "{} has no physical group \"{}\" (it has: {}); set specimen.fixed_grip and specimen.moving_grip", file, name,
          fmt::join(known, ", "));
    }
    const auto& members = mesh.group_points[group->second];
    is_in.resize(mesh.points.size());
    Point centre{};
    for (const std::int32_t point : members) {
      is_in[point] = true;
      for (int a = 0; a < 3; ++a) centre[a] += mesh.points[point][a] / static_cast<double>(members.size());
    }
    return centre;
  };
  const Point from = grip(specimen.file.fixed_grip, result.is_fixed);
  const Point to = grip(specimen.file.moving_grip, result.is_moving);
  int axis = 0;
  for (int a = 1; a < dim; ++a) axis = std::abs(to[a] - from[a]) > std::abs(to[axis] - from[axis]) ? a : axis;
  if (!(std::abs(to[axis] - from[axis]) > 0.98 * std::hypot(to[0] - from[0], to[1] - from[1], to[2] - from[2]))) {
    throw input_error("{}: the line from one grip to the other must follow a coordinate axis", file);
  }

  for (const Point& point : mesh.points) {
    Point& turned = result.layout.points.emplace_back();
    for (int a = 0; a < dim; ++a) turned[a] = specimen.file.unit * point[(axis + a) % dim];
    turned[0] = (turned[0] - specimen.file.unit * (from[axis] + to[axis]) / 2) * (to[axis] > from[axis] ? 1 : -1);
  }
  result.layout.corners = std::move(mesh.elements[dim]);
  // Gmsh numbers the corners of a face around it.
  for (std::size_t i = 0; i < result.layout.corners.size(); i += 4)
    std::swap(result.layout.corners[i + 2], result.layout.corners[i + 3]);
  return result;
}

}  // namespace lamina::tensile
