#pragma once

#include <string>

#include "core/error.h"

namespace lamina::surrogate {

/// The TorchScript network of a user's own that `training.module` names.
struct ModuleFile {
  std::string origin;  ///< of the key
  std::string name;
  std::string bytes;

  /// An input error, whose text goes on from the file's name.
  template <class... Args>
  [[nodiscard]] Error error(fmt::format_string<Args...> format, Args&&... args) const {
    return input_error("{}: training.module: {} {}", origin, name, fmt::format(format, std::forward<Args>(args)...));
  }
};

}  // namespace lamina::surrogate
