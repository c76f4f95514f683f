#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "core/error.h"
#include "core/key.h"

namespace lamina {

/// A named number in SI. In a case, the name is that of a key; `KEY.3` is the third number of a list.
struct Parameter {
  std::string name;
  double value = 0;
};
using Parameters = std::vector<Parameter>;

/// The interval in which a named number is sampled or sought.
struct Range {
  std::string name;
  double low = 0;
  double high = 0;

  /// The value at `fraction` of the way from `low` to `high`, and the reverse.
  [[nodiscard]] double at(double fraction) const { return low + fraction * (high - low); }
  [[nodiscard]] double fraction(double value) const { return (value - low) / (high - low); }
};

/// The checked values of a case file, in SI. A copyable value; the schema must outlive it.
class Case {
public:
  /// A case that holds only the defaults.
  explicit Case(const Schema& schema);

  /// This case with the keys of a file, or of TOML text that came from `origin`, laid over it.
  [[nodiscard]] Case with_file(const std::filesystem::path& file) const;
  [[nodiscard]] Case with_toml(std::string_view toml, const std::filesystem::path& origin) const;
  /// This case with one key set as after `--set KEY=`: the value is TOML, or else a string. Paths start in `folder`.
  [[nodiscard]] Case with(const std::string& name, const std::string& value, const std::string& origin,
                          const std::filesystem::path& folder = {}) const;
  [[nodiscard]] Case with(const Key& key, const std::vector<std::string>& words, const std::string& origin) const;
  [[nodiscard]] Case with(const std::string& name, const std::vector<double>& numbers) const;
  [[nodiscard]] Case with(const Parameters& parameters) const;
  [[nodiscard]] Case with(const Key& family, const std::vector<Range>& ranges) const;
  /// This case with the values of `base` for the keys that it does not give.
  [[nodiscard]] Case over(const Case& base) const;
  /// This case with the keys below `name` as `other` has them.
  [[nodiscard]] Case with_section(std::string_view name, const Case& other) const;
  /// This case with the key `name`, and every key below it, back at its default.
  [[nodiscard]] Case without(std::string_view name) const;

  /// Whether the key has a value; whether that value is more than the default.
  [[nodiscard]] bool has(const Key& key) const { return find(key.name) != nullptr; }
  [[nodiscard]] bool given(const Key& key) const;

  // A key without a value is an input error that asks for it.
  [[nodiscard]] double number(const Key& key) const { return at(key).numbers.front(); }
  [[nodiscard]] long integer(const Key& key) const { return static_cast<long>(number(key)); }
  [[nodiscard]] bool flag(const Key& key) const { return number(key) != 0; }
  [[nodiscard]] const std::string& text(const Key& key) const { return at(key).words.front(); }
  [[nodiscard]] const std::vector<double>& numbers(const Key& key) const { return at(key).numbers; }
  [[nodiscard]] const std::vector<double>& numbers(const Key& key, std::size_t count) const;
  [[nodiscard]] const std::vector<std::string>& words(const Key& key) const { return at(key).words; }
  [[nodiscard]] double number_or(const Key& key, double otherwise) const { return has(key) ? number(key) : otherwise; }
  /// What one of the unit that a text key names is in SI.
  [[nodiscard]] double unit(const Key& key, const Dimension& dimension) const;
  /// Whether the value was a percentage in place of the quantity.
  [[nodiscard]] bool is_share(const Key& key) const { return at(key).is_share; }

  /// The keys of a family that have values, under their full names, in the order of the file.
  [[nodiscard]] std::vector<Key> members(const Key& family) const;
  /// The number that a parameter's name stands for, and its dimension.
  [[nodiscard]] bool has_value(const std::string& parameter) const;
  [[nodiscard]] double value(const std::string& parameter) const;
  [[nodiscard]] const Dimension& dimension(const std::string& parameter) const;
  [[nodiscard]] std::vector<Range> ranges(const Key& family) const;
  /// The names of the keys whose values differ between the two cases.
  [[nodiscard]] std::vector<std::string> differences(const Case& other) const;

  /// Where the key's value came from: a file and a line, or an option.
  [[nodiscard]] std::string origin(const Key& key) const;
  /// An input error about a key, which starts with where its value came from.
  template <class... Args>
  [[nodiscard]] Error error(const Key& key, fmt::format_string<Args...> format, Args&&... args) const {
    return input_error("{}: {}: {}", origin(key), key.name, fmt::format(format, std::forward<Args>(args)...));
  }

  [[nodiscard]] const Schema& schema() const { return *schema_; }
  /// Every value, defaults and included files too, as a case file that gives this case again.
  [[nodiscard]] std::string to_toml() const;
  /// Checksums of the files that the keys below `section` name, so that what was stored for them is not used for
  /// others.
  [[nodiscard]] std::string file_checksums(std::string_view section = "") const;

private:
  class Reader;

  struct Entry {
    std::string name;
    std::vector<double> numbers;
    std::vector<std::string> words;
    bool is_share = false;
    std::string spelling;  ///< as TOML; empty if the program set the numbers
    std::string origin;    ///< empty for a default
  };

  [[nodiscard]] const Entry* find(std::string_view name) const;
  [[nodiscard]] const Entry& at(const Key& key) const;
  [[nodiscard]] const Key& numeric_key(const Key& key, std::string_view name) const;
  void set(Entry entry);
  void set_numbers(const std::string& name, std::vector<double> numbers);

  const Schema* schema_;
  std::string file_ = "the case";
  std::vector<Entry> entries_;
};

}  // namespace lamina
