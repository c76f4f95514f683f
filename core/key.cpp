#include "core/key.h"

#include <algorithm>
#include <cmath>

namespace lamina {
namespace {

std::string type_text(const Key& key) {
  const auto one = [&]() -> std::string {
    switch (key.kind) {
      case Key::Kind::quantity:
        return fmt::format("{}{}", key.dimension.name, key.takes_share ? " or %" : "");
      case Key::Kind::integer:
        return "integer";
      case Key::Kind::flag:
        return "true or false";
      case Key::Kind::choice:
        return "choice";
      case Key::Kind::text:
        return "text";
      case Key::Kind::path:
        return "path";
      case Key::Kind::range:
        return "two bounds";
      case Key::Kind::verbatim:
        return "as in the case";
      case Key::Kind::include:
        return "file or name";
    }
    return {};
  }();
  const std::string bounds = key.bounds_text();
  return fmt::format("{}{}{}{}", key.is_list ? "list: " : "", one, bounds.empty() ? "" : ", ", bounds);
}

}  // namespace

Key Key::of_kind(Kind kind, std::string name, std::string help) {
  Key key;
  key.kind = kind;
  key.name = std::move(name);
  key.help = std::move(help);
  return key;
}

Key Key::quantity(std::string name, const Dimension& dimension, std::string help) {
  Key key = of_kind(Kind::quantity, std::move(name), std::move(help));
  key.dimension = dimension;
  return key;
}

Key Key::choice(std::string name, std::vector<Choice> choices, std::string help) {
  Key key = of_kind(Kind::choice, std::move(name), std::move(help));
  key.choices = std::move(choices);
  return key;
}

Key Key::include(std::string name, std::vector<Resource> resources, std::string help) {
  Key key = of_kind(Kind::include, std::move(name), std::move(help));
  key.resources = std::move(resources);
  return key;
}

Key Key::within(double lowest, double highest) const {
  Key key = *this;
  key.low = lowest;
  key.high = highest;
  return key;
}

Key Key::positive(double highest) const {
  Key key = within(0, highest);
  key.low_is_excluded = true;
  return key;
}

Key Key::list() const {
  Key key = *this;
  key.is_list = true;
  return key;
}

Key Key::or_share() const {
  Key key = *this;
  key.takes_share = true;
  return key;
}

Key Key::otherwise(std::string value) const {
  Key key = *this;
  key.fallback = std::move(value);
  return key;
}

std::optional<std::string> Key::member(std::string_view full_name) const {
  const std::size_t star = name.find('*');
  if (star == std::string::npos || full_name.size() < name.size()) return {};
  const std::string_view suffix = std::string_view(name).substr(star + 1);
  if (!full_name.starts_with(std::string_view(name).substr(0, star)) || !full_name.ends_with(suffix)) return {};
  // Inside a name, as in "clamps.*.low", the "*" stands for one table.
  const std::string_view own = full_name.substr(star, full_name.size() - star - suffix.size());
  if (!suffix.empty() && own.find('.') != std::string_view::npos) return {};
  return std::string(own);
}

bool Key::admits(double value) const {
  return std::isfinite(value) && (low_is_excluded ? value > low : value >= low) && value <= high;
}

std::string Key::bounds_text() const {
  const auto shown = [&](double value) {
    return value == 0 && dimension.si != "K" ? "0" : dimension.format(value, 12);
  };
  std::vector<std::string> parts;
  if (std::isfinite(low)) parts.push_back((low_is_excluded ? "above " : "at least ") + shown(low));
  if (std::isfinite(high)) parts.push_back("at most " + shown(high));
  return fmt::format("{}", fmt::join(parts, " and "));
}

Schema::Schema(const std::vector<std::vector<Key>>& groups) {
  for (const auto& group : groups) keys_.insert(keys_.end(), group.begin(), group.end());
}

const Key* Schema::find(std::string_view name) const {
  const auto key = std::ranges::find_if(keys_, [&](const Key& k) { return k.name == name || k.member(name); });
  return key == keys_.end() ? nullptr : &*key;
}

const Key& Schema::at(std::string_view name) const {
  if (const Key* key = find(name)) return *key;
  const std::string_view last = name.substr(name.rfind('.') + 1);
  const std::string_view section = name.substr(0, name.size() - last.size());
  std::vector<std::string> candidates;
  std::vector<std::string> siblings;
  std::string misplaced;
  for (Key key : keys_) {
    if (const std::size_t star = key.name.find("*."); star < name.size() && name.starts_with(key.name.substr(0, star)))
      key.name.replace(star, 1, name.substr(star, name.find('.', star) - star));
    candidates.push_back(key.is_family() ? key.name.substr(0, key.name.size() - 1) + std::string(last) : key.name);
    if (misplaced.empty() && key.name.ends_with(fmt::format(".{}", last))) misplaced = key.name;
    if (key.name.starts_with(section) && key.name.find('.', section.size()) == std::string::npos) {
      siblings.push_back(key.name.substr(section.size()));
    }
  }
  std::string guess = closest(name, candidates);
  if (guess.empty()) guess = misplaced;
  if (!guess.empty()) throw input_error("unknown key; did you mean {}?", guess);
  if (!siblings.empty()) throw input_error("unknown key; the keys here are {}", fmt::join(siblings, ", "));
  throw input_error("unknown key; `lamina keys` lists them all");
}

std::string Schema::reference() const {
  std::string text = "| key | value | default | meaning |\n|---|---|---|---|\n";
  for (const Key& key : keys_) {
    std::string meaning = key.help;
    for (const Choice& choice : key.choices) meaning += fmt::format("<br>`{}`: {}", choice.name, choice.text);
    if (!key.resources.empty()) meaning += fmt::format(" Built in: {}.", fmt::join(names_of(key.resources), ", "));
    text += fmt::format("| `{}` | {} | {} | {} |\n", key.name, type_text(key), key.fallback, meaning);
  }
  return text;
}

}  // namespace lamina
