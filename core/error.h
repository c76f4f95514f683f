#pragma once

#include <fmt/format.h>

#include <stdexcept>
#include <string>
#include <utility>

namespace lamina {

/// Exit statuses of the program.
enum class Status { done = 0, failed = 1, bad_input = 2, stopped = 75 };

/// A failure whose message is meant for the user.
class Error : public std::runtime_error {
public:
  Error(Status status, const std::string& message) : std::runtime_error(message), status_(status) {}
  [[nodiscard]] Status status() const { return status_; }

private:
  Status status_;
};

/// The user can mend this: name the place, the cause and the remedy.
template <class... Args>
[[nodiscard]] Error input_error(fmt::format_string<Args...> format, Args&&... args) {
  return {Status::bad_input, fmt::format(format, std::forward<Args>(args)...)};
}

/// The input was sound, but the work could not be done.
template <class... Args>
[[nodiscard]] Error failure(fmt::format_string<Args...> format, Args&&... args) {
  return {Status::failed, fmt::format(format, std::forward<Args>(args)...)};
}

/// Runs `step`, and puts `place` before the message of its error.
template <class Step>
void at_place(const std::string& place, const Step& step) {
  try {
    step();
  } catch (const Error& error) {
    throw Error(error.status(), fmt::format("{}: {}", place, error.what()));
  }
}

}  // namespace lamina
