#include "postprocess/vtk_series.h"

#include <fmt/format.h>

#include <bit>
#include <numeric>

#include "core/files.h"
#include "postprocess/encoding.h"
#include "postprocess/grid.h"

namespace lamina::post {
namespace {

static_assert(std::endian::native == std::endian::little);

/// An array as one compressed block, after a header of the number of blocks and their sizes.
template <class T>
std::string data_array(std::string_view type, std::string_view name, int components, const std::vector<T>& values) {
  const std::string_view bytes = bytes_of(std::span(values));
  const std::string block = deflated(bytes);
  const std::array<std::uint64_t, 4> header{1, bytes.size(), bytes.size(), block.size()};
  return fmt::format(
      "<DataArray type=\"{}\" Name=\"{}\" NumberOfComponents=\"{}\" format=\"binary\">{}{}</DataArray>\n", type, name,
      components, base64(bytes_of<std::uint64_t>(header)), base64(block));
}

std::string field_arrays(const std::vector<Field>& fields, const std::vector<std::size_t>& kept) {
  std::string text;
  for (const Field& field : fields) {
    text += data_array("Float32", field.name, field.components, Grid::values<float>(field, kept));
  }
  return text;
}

std::string piece(const FieldView& view) {
  const auto& [points, cells, corners, cell_type, places] = Grid(view, false);
  if (cells.empty()) return {};
  std::vector<std::int32_t> ends;
  while (ends.size() < cells.size())
    ends.push_back(static_cast<std::int32_t>((ends.size() + 1) * view.mesh.corners_per_cell()));
  const Field& main = view.point_fields.front();
  return fmt::format(
      "<Piece NumberOfPoints=\"{}\" NumberOfCells=\"{}\">\n<Points>\n{}</Points>\n<Cells>\n{}{}{}</Cells>\n"
      "<PointData {}=\"{}\">\n{}</PointData>\n<CellData>\n{}</CellData>\n</Piece>\n",
      points.size(), cells.size(), field_arrays({places}, points), data_array("Int32", "connectivity", 1, corners),
      data_array("Int32", "offsets", 1, ends), data_array("UInt8", "types", 1, std::vector(cells.size(), cell_type)),
      main.components == 1 ? "Scalars" : "Vectors", main.name, field_arrays(view.point_fields, points),
      field_arrays(view.cell_fields, cells));
}

std::string document(std::string_view type, std::string_view attributes, std::string_view body) {
  return fmt::format(
      "<?xml version=\"1.0\"?>\n<VTKFile type=\"{0}\" version=\"1.0\" "
      "byte_order=\"LittleEndian\"{1}>\n<{0}>\n{2}</{0}>\n</VTKFile>\n",
      type, attributes, body);
}

}  // namespace

std::string VtkSeries::name_of(std::size_t frame) { return fmt::format("fields/{:04}.vtu", frame); }

void VtkSeries::observe(const FieldView& view) {
  const auto pieces = communicator_.gather(piece(view));
  times_.push_back(view.time);
  std::string name;
  std::string index;
  for (std::size_t frame = 0; frame < times_.size(); ++frame) {
    name = name_of(frame);
    index += fmt::format("<DataSet timestep=\"{:.12g}\" file=\"{}\"/>\n", times_[frame], name);
  }
  communicator_.on_root([&] {
    write_file(folder_ / name,
               document("UnstructuredGrid", R"( header_type="UInt64" compressor="vtkZLibDataCompressor")",
                        std::accumulate(pieces.begin(), pieces.end(), std::string())));
    write_file(folder_ / "fields.pvd", document("Collection", "", index));
  });
}

}  // namespace lamina::post
