#include "workflows/examples.h"

#include "core/files.h"
#include "core/key.h"

namespace lamina {

/// The files of inputs/; the build defines this.
std::vector<Resource> shipped_inputs();

std::string copy_examples(const std::filesystem::path& folder, const Communicator& ranks) {
  ranks.on_root([&] {
    if (std::filesystem::exists(folder) && !std::filesystem::is_empty(folder))
      throw input_error("{} exists; name a new folder", folder.string());
    for (const auto& [name, text] : shipped_inputs()) write_file(folder / name, text);
  });
  return fmt::format("The examples are in {}. Try: lamina thermal simulate {}\n", folder.string(),
                     (folder / "cases" / "ring.toml").string());
}

}  // namespace lamina
