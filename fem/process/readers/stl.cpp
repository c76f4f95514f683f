#include "fem/process/readers/stl.h"

#include <assimp/scene.h>

#include <assimp/Importer.hpp>
#include <charconv>
#include <cstring>

#include "core/error.h"
#include "core/files.h"
#include "core/text.h"

namespace lamina::thermal {
namespace {

constexpr std::size_t largest_file = 128U << 20U;

/// Assimp takes a binary file only without padding at its end, and text only in lower case.
std::string normal_form(const std::filesystem::path& file) {
  constexpr std::size_t header = 80;
  constexpr std::size_t facet = 50;
  std::string bytes = read_file(file, largest_file);
  std::uint32_t count = 0;
  if (bytes.size() >= header + sizeof count) std::memcpy(&count, &bytes[header], sizeof count);
  const std::size_t size = header + sizeof count + facet * count;
  if (size <= bytes.size() && bytes.size() < size + header) return bytes.substr(0, size);
  try {
    return lower(trim(read_text(file, largest_file))) + "\n";
  } catch (const Error&) {
    throw input_error("{} is not a whole STL file; export it again", file.string());
  }
}

/// STL has single precision. Six digits bring back the 10.1 that was drawn, where they are that close to it.
double as_drawn(float value) {
  double drawn = 0;
  const std::string digits = fmt::format("{:.6g}", value);
  std::from_chars(digits.data(), digits.data() + digits.size(), drawn);
  return std::abs(drawn - value) <= 2e-7 * std::abs(value) ? drawn : value;
}

}  // namespace

std::vector<Triangle> read_stl(const std::filesystem::path& file) {
  const std::string bytes = normal_form(file);
  Assimp::Importer importer;
  const aiScene* const scene = importer.ReadFileFromMemory(bytes.data(), bytes.size(), 0, "stl");
  if (scene == nullptr) throw input_error("{} is not a whole STL file; export it again", file.string());
  std::vector<Triangle> triangles;
  for (const aiMesh* mesh : std::span(scene->mMeshes, scene->mNumMeshes)) {
    for (const aiFace& face : std::span(mesh->mFaces, mesh->mNumFaces)) {
      if (face.mNumIndices != 3) continue;
      Triangle& triangle = triangles.emplace_back();
      for (int corner = 0; corner < 3; ++corner) {
        const aiVector3D& vertex = mesh->mVertices[face.mIndices[corner]];
        triangle[corner] = {as_drawn(vertex.x), as_drawn(vertex.y), as_drawn(vertex.z)};
      }
    }
  }
  if (triangles.size() < 4) throw input_error("{} has too few triangles for a solid; export it again", file.string());
  return triangles;
}

}  // namespace lamina::thermal
