#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "core/communicator.h"

namespace lamina::post {

/// One rank's rows of a matrix.
struct Matrix {
  std::string name;
  std::vector<std::string> columns;
  std::vector<double> rows;
};

/// Writes each matrix as a data set with its column names as an attribute, all ranks' rows one after another.
/// The root writes, taking one rank's rows at a time. Collective.
void write_hdf5(const std::filesystem::path& file, const std::vector<Matrix>& matrices,
                const Communicator& communicator);

}  // namespace lamina::post
