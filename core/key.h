#pragma once

#include <limits>
#include <optional>
#include <string>
#include <vector>

#include "core/choice.h"
#include "core/units.h"

namespace lamina {

/// A file that is compiled into the program.
struct Resource {
  std::string_view name;
  std::string_view text;
};

/// The declaration of one key of a case file. Checks, `case.toml` and the key reference all come from it.
/// A name that ends in ".*" stands for a family of keys named by the user.
struct Key {
  enum class Kind {
    quantity,
    integer,
    flag,
    choice,
    text,
    path,
    range,     ///< two bounds for the key whose name takes the place of the "*"
    verbatim,  ///< TOML that is kept as it is, for another case to read
    include    ///< a file or a resource that holds the keys below this one
  };

  std::string name;
  std::string help;
  Kind kind = Kind::quantity;
  Dimension dimension = units::number;
  bool is_list = false;
  bool takes_share = false;  ///< a percentage may stand in for the quantity
  double low = -std::numeric_limits<double>::infinity();
  double high = std::numeric_limits<double>::infinity();
  bool low_is_excluded = false;
  std::string fallback;  ///< the default, spelt as after `--set KEY=`; empty if there is none
  std::vector<Choice> choices;
  std::vector<Resource> resources;

  static Key quantity(std::string name, const Dimension& dimension, std::string help);
  static Key of_kind(Kind kind, std::string name, std::string help);
  static Key integer(std::string name, std::string help) {
    return of_kind(Kind::integer, std::move(name), std::move(help));
  }
  static Key choice(std::string name, std::vector<Choice> choices, std::string help);
  static Key include(std::string name, std::vector<Resource> resources, std::string help);

  /// Bounds are in SI.
  [[nodiscard]] Key within(double lowest, double highest) const;
  [[nodiscard]] Key positive(double highest = std::numeric_limits<double>::infinity()) const;
  [[nodiscard]] Key not_negative() const { return within(0, high); }
  [[nodiscard]] Key list() const;
  [[nodiscard]] Key or_share() const;
  [[nodiscard]] Key otherwise(std::string value) const;

  [[nodiscard]] bool is_family() const { return !name.empty() && name.back() == '*'; }
  /// What stands in the place of the "*" in `full_name`, if that belongs to this family.
  [[nodiscard]] std::optional<std::string> member(std::string_view full_name) const;
  [[nodiscard]] bool admits(double value) const;
  /// The bounds in words; empty if there are none.
  [[nodiscard]] std::string bounds_text() const;
};

/// The keys that one kind of case may hold.
class Schema {
public:
  explicit Schema(const std::vector<std::vector<Key>>& groups);

  [[nodiscard]] const std::vector<Key>& keys() const { return keys_; }
  [[nodiscard]] const Key* find(std::string_view name) const;
  /// Like `find`, but an unknown name is an input error that suggests the nearest key.
  [[nodiscard]] const Key& at(std::string_view name) const;
  /// The reference of all keys, as Markdown tables.
  [[nodiscard]] std::string reference() const;

private:
  std::vector<Key> keys_;
};

}  // namespace lamina
