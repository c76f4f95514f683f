#pragma once

#include <functional>

#include "workflows/job.h"

namespace lamina {

/// Bytes that one rank saves. By the label, ranks that resume tell whether they need them.
struct CheckpointBlock {
  Json label;
  std::string bytes;
};

/// The file of a checkpoint, with its header read and checked. All calls are collective.
///
/// Version 2 is a line with the format's name and the header's length, the header, and then the blocks of all ranks.
/// The header is CBOR followed by its checksum: format, version, identity, state, and each block's label, length and
/// checksum. Version 1 is only the header, with all blocks in the member `bulk` of its state. Version 3 is laid out
/// as 2; the state of a deposition may have coarse levels. So is version 4, whose blocks hold only the nodes at work,
/// the leaves and the histories.
class CheckpointFile {
public:
  /// A damaged file, or one of a later version, is an input error.
  CheckpointFile(const std::filesystem::path& file, const Communicator& ranks);

  /// Not collective.
  [[nodiscard]] static bool starts_like_one(const std::filesystem::path& file);
  /// Replaces the file whole or not at all. The root's `state` counts, and each rank writes its own blocks.
  static void write(const std::filesystem::path& file, const std::string& identity, Json state,
                    const std::vector<CheckpointBlock>& blocks, const Communicator& ranks);

  [[nodiscard]] std::string identity() const { return header_.value("identity", ""); }
  [[nodiscard]] const Json& state() const { return header_.at("state"); }
  /// Each rank reads the blocks that it wants. Those of version 1 have no labels, and go to all ranks.
  void read_blocks(const std::function<bool(const Json& label)>& wants,
                   const std::function<void(std::string_view)>& take) const;

private:
  void read_header();

  std::string name_;  ///< as the user gave it
  std::filesystem::path file_;
  Communicator ranks_;
  Json header_;
  Json::binary_t bulk_;  ///< of version 1, on the root
};

}  // namespace lamina
