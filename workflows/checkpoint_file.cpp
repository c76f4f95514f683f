#include "workflows/checkpoint_file.h"

#include <charconv>
#include <fstream>

#include "core/files.h"
#include "core/gather_records.h"
#include "core/shared_file.h"

namespace lamina {
namespace {

constexpr std::string_view format_name = "lamina checkpoint";
constexpr int format_version = 4;

Error damaged(const std::string& name) { return input_error("{} is damaged; remove it to start again", name); }

/// Empty if the file ends before that.
std::string read_part(std::ifstream& in, std::uint64_t offset, std::uint64_t size) {
  std::string bytes(size, '\0');
  in.seekg(static_cast<std::streamoff>(offset)).read(bytes.data(), std::ssize(bytes));
  return in ? bytes : "";
}

std::string first_line(std::uint64_t header_size) { return fmt::format("{} {:020}\n", format_name, header_size); }

/// Null if the checksum does not hold.
Json checked_cbor(std::string_view bytes) {
  const std::string_view body = bytes.substr(0, bytes.size() - checksum("").size());
  return bytes.ends_with(checksum(body)) ? Json::from_cbor(body, true, false) : Json();
}

}  // namespace

CheckpointFile::CheckpointFile(const std::filesystem::path& file, const Communicator& ranks)
    : name_(file.string()), file_(path_of_root(file, ranks)), ranks_(ranks) {
  std::string bytes;
  ranks.on_root([&] {
    read_header();
    Json::to_cbor(header_, bytes);
  });
  header_ = Json::from_cbor(ranks.broadcast(std::move(bytes)));
}

bool CheckpointFile::starts_like_one(const std::filesystem::path& file) {
  std::string start(64, '\0');
  std::ifstream(file, std::ios::binary).read(start.data(), std::ssize(start));
  return start.find(format_name) != std::string::npos;
}

void CheckpointFile::read_header() {
  std::ifstream in(file_, std::ios::binary);
  std::error_code status;
  const std::uint64_t size = std::filesystem::file_size(file_, status);
  if (status || !in) throw input_error("cannot read {}; check that it is a file, and its permissions", name_);
  std::uint64_t start = 0;
  std::uint64_t length = size;
  if (const std::string line = read_part(in, 0, first_line(0).size()); line.starts_with(format_name)) {
    start = line.size();
    std::from_chars(&line[format_name.size() + 1], &line.back(), length);
  }
  if (length <= size - start) header_ = checked_cbor(read_part(in, start, length));
  if (!header_.is_object() || header_["format"] != format_name) throw damaged(name_);
  if (!header_["version"].is_number_unsigned() || header_["version"] < 1 || header_["version"] > format_version)
    throw input_error("{} is from another version of lamina; resume with that", name_);

  if (Json& state = header_["state"]; state.contains("bulk")) {
    bulk_ = std::move(state["bulk"].get_binary());
    state.erase("bulk");
  }
  std::uint64_t end = start + length;
  for (Json& block : header_["blocks"])
    block["offset"] = std::exchange(end, end + block.at("size").get<std::uint64_t>());
  if (end != size) throw damaged(name_);
}

void CheckpointFile::read_blocks(const std::function<bool(const Json&)>& wants,
                                 const std::function<void(std::string_view)>& take) const {
  constexpr std::size_t portion = 800'000;  // a whole number of version 1's records
  const std::string_view bulk(reinterpret_cast<const char*>(bulk_.data()), bulk_.size());
  const auto all = static_cast<std::size_t>(ranks_.max(static_cast<double>(bulk.size())));
  for (std::size_t done = 0; done < all; done += portion)
    take(ranks_.broadcast(ranks_.is_root() ? std::string(bulk.substr(done, portion)) : ""));

  ranks_.together([&] {
    std::ifstream in(file_, std::ios::binary);
    for (const Json& block : header_.at("blocks")) {
      if (!wants(block.at("label"))) continue;
      if (!in)
        throw input_error("rank {} cannot read {}; put it into a folder that all ranks share", ranks_.rank(), name_);
      const std::string bytes = read_part(in, block.at("offset"), block.at("size"));
      if (block.at("checksum") != checksum(bytes)) throw damaged(name_);
      take(bytes);
    }
  });
}

void CheckpointFile::write(const std::filesystem::path& file, const std::string& identity, Json state,
                           const std::vector<CheckpointBlock>& blocks, const Communicator& ranks) {
  Json own = Json::array();
  for (const auto& [label, bytes] : blocks)
    own.push_back({{"label", label}, {"size", bytes.size()}, {"checksum", checksum(bytes)}});
  NumberedRecords<Json> lists;
  lists[ranks.rank()] = std::move(own);
  Json all = Json::array();
  for (const auto& [rank, list] : gather_records(std::move(lists), ranks))
    all.insert(all.end(), list.begin(), list.end());

  std::string bytes;
  if (ranks.is_root()) {
    Json::to_cbor({{"format", format_name},
                   {"version", format_version},
                   {"identity", identity},
                   {"state", std::move(state)},
                   {"blocks", all}},
                  bytes);
    bytes += checksum(bytes);
    bytes.insert(0, first_line(bytes.size()));
  }
  std::size_t size = bytes.size();
  for (const CheckpointBlock& block : blocks) size += block.bytes.size();
  bytes.reserve(size);
  for (const CheckpointBlock& block : blocks) bytes += block.bytes;
  if (all.empty()) {
    ranks.on_root([&] { write_file(file, bytes); });
  } else {
    write_shared_file(file, bytes, ranks);
  }
}

}  // namespace lamina
