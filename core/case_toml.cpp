// How a Case is read from TOML and written to it.

#include <toml++/toml.h>

#include <algorithm>
#include <cmath>
#include <sstream>

#include "core/case.h"
#include "core/case_files.h"
#include "core/files.h"

namespace lamina {
namespace {

constexpr std::size_t largest_case_file = 16U << 20U;

std::string in_quotes(const std::string& text) {
  std::ostringstream out;
  out << toml::toml_formatter(toml::value<std::string>(text), toml::format_flags::allow_unicode_strings);
  return out.str();
}

std::string quoted_key(const std::string& name) {
  const bool bare =
      std::ranges::all_of(name, [](unsigned char c) { return std::isalnum(c) != 0 || c == '_' || c == '-'; });
  return bare ? name : in_quotes(name);
}

std::string spell_number(double value, const Dimension& dimension) {
  if (dimension.is_number()) return fmt::format("{}", value);
  // The shown unit is used where it gives back the same bits.
  for (const int digits : {15, 17}) {
    const std::string text = dimension.format(value, digits);
    if (parse_quantity(text, dimension) == value) return in_quotes(text);
  }
  return in_quotes(fmt::format("{} {}", value, dimension.si));
}

std::string spell(const std::vector<std::string>& items, bool as_list) {
  return as_list ? fmt::format("[{}]", fmt::join(items, ", ")) : items.front();
}

}  // namespace

/// Lays the nodes of one source over a case.
class Case::Reader {
public:
  /// Paths are relative to `folder`. Messages name `source`, and the line if the source is a file.
  Reader(Case& target, std::string source, std::filesystem::path folder, bool is_file)
      : case_(target), source_(std::move(source)), folder_(std::move(folder)), is_file_(is_file) {}

  void read_document(std::string_view text, const std::string& prefix) {
    try {
      read_table(toml::parse(text), prefix);
    } catch (const toml::parse_error& error) {
      const bool bad_bytes = error.description().find("utf-8") != std::string_view::npos;
      throw input_error(
          "{}:{}: {}. {}", source_, error.source().begin.line, error.description(),
          bad_bytes ? "Save the file as UTF-8" : "Case files are TOML; a value with a unit goes in quotes");
    }
  }

  void read_setting(const std::string& name, const std::string& value) {
    toml::table parsed;
    try {
      parsed = toml::parse("value = " + value);
    } catch (const toml::parse_error&) {
      parsed.clear();
    }
    const toml::node* node = parsed.size() == 1 ? parsed.get("value") : nullptr;
    if (node != nullptr && node->is_table()) case_ = case_.without(name);
    const toml::value<std::string> word(value);
    read(name, node != nullptr ? *node : word);
  }

  void read(const std::string& name, const toml::node& node) {
    if (const auto* table = node.as_table()) {
      // A table that asks for something by being there keeps that as a key, which an empty one would otherwise lose.
      const Key* flag = case_.schema_->find(name + ".enabled");
      if (table->empty() && flag != nullptr && !flag->is_family()) read(flag->name, toml::value<bool>(true));
      read_table(*table, name + ".");
      return;
    }
    const std::string origin = is_file_ ? fmt::format("{}:{}", source_, node.source().begin.line) : source_;
    at_place(origin.empty() ? name : origin + ": " + name, [&] {
      const Key& key = case_.schema_->at(name);
      if (key.kind == Key::Kind::include) {
        include(key, word_of(node));
      } else {
        case_.set(entry_of(key, name, node, origin));
      }
    });
  }

private:
  void read_table(const toml::table& table, const std::string& prefix) {
    std::vector<std::pair<std::string, const toml::node*>> children;
    for (const auto& [name, node] : table) children.emplace_back(prefix + std::string(name.str()), &node);
    std::ranges::stable_sort(children, {}, [](const auto& child) {
      return std::pair(child.second->source().begin.line, child.second->source().begin.column);
    });
    for (const auto& [name, node] : children) read(name, *node);
  }

  void include(const Key& key, const std::string& name) {
    case_ = case_.without(key.name);
    const auto resource =
        std::ranges::find(key.resources, lower(name), [](const Resource& r) { return lower(r.name); });
    if (resource != key.resources.end()) {
      Reader(case_, std::string(resource->name), folder_, true).read_document(resource->text, key.name + ".");
      return;
    }
    const auto file = folder_ / name;
    if (!file.has_extension() && !std::filesystem::exists(file) && !key.resources.empty()) {
      throw input_error("\"{}\" is neither a file nor one of the built-in {}", name,
                        fmt::join(names_of(key.resources), ", "));
    }
    Reader(case_, file.string(), file.parent_path(), true)
        .read_document(read_file(file, largest_case_file), key.name + ".");
  }

  static std::string word_of(const toml::node& node) {
    if (const auto* text = node.as_string()) return text->get();
    if (const auto* integer = node.as_integer()) return std::to_string(integer->get());
    if (const auto* real = node.as_floating_point()) return fmt::format("{}", real->get());
    if (const auto* flag = node.as_boolean()) return flag->get() ? "true" : "false";
    throw input_error("give a single value here");
  }

  static double number_of(const Key& key, const std::string& word, Entry& entry) {
    entry.is_share = key.takes_share && trim(word).ends_with('%');
    const double value = parse_quantity(word, entry.is_share ? units::share : key.dimension);
    if (key.kind == Key::Kind::integer && value != std::floor(value))
      throw input_error("{} is not a whole number", word);
    if (!key.admits(value)) throw input_error("{} is out of bounds; it must be {}", word, key.bounds_text());
    return value;
  }

  /// Adds the node's values to the entry, rows of a list of lists one after another, and returns their spelling in
  /// TOML.
  std::string add(const Key& key, const toml::node& node, bool takes_list, Entry& entry) const {
    if (const auto* items = node.as_array(); items != nullptr && takes_list) {
      if (items->empty()) throw input_error("the list is empty");
      std::vector<std::string> spellings;
      for (const toml::node& item : *items) spellings.push_back(add(key, item, key.kind != Key::Kind::verbatim, entry));
      return spell(spellings, true);
    }
    if (key.kind == Key::Kind::verbatim) {
      std::ostringstream text;
      if (node.is_floating_point()) text << word_of(node);
      if (!node.is_floating_point()) text << toml::toml_formatter(node);
      return entry.words.emplace_back(text.str());
    }
    const std::string word = word_of(node);
    switch (key.kind) {
      case Key::Kind::flag:
        if (lower(word) != "true" && lower(word) != "false")
          throw input_error("\"{}\" is neither true nor false", word);
        entry.numbers.push_back(lower(word) == "true" ? 1 : 0);
        return lower(word);
      case Key::Kind::choice:
        return in_quotes(entry.words.emplace_back(choose(key.choices, word).name));
      case Key::Kind::text:
        entry.words.push_back(word);
        return key.is_list && node.is_integer() ? word : in_quotes(word);
      case Key::Kind::path:
        if (word.empty()) throw input_error("the path is empty");
        return in_quotes(real_place(entry.words.emplace_back(folder_ / word)));
      default:
        entry.numbers.push_back(number_of(key, word, entry));
        return node.is_string() ? in_quotes(word) : word;
    }
  }

  [[nodiscard]] Entry entry_of(const Key& key, const std::string& name, const toml::node& node,
                               const std::string& origin) const {
    Entry entry{name, {}, {}, false, "", origin};
    const bool is_range = key.kind == Key::Kind::range;
    entry.spelling = add(case_.numeric_key(key, name), node, key.is_list || is_range, entry);
    if (is_range && (entry.numbers.size() != 2 || entry.numbers[0] >= entry.numbers[1])) {
      throw input_error("a range is a list of two values, the lower first");
    }
    return entry;
  }

  Case& case_;
  std::string source_;
  std::filesystem::path folder_;
  bool is_file_;
};

Case::Case(const Schema& schema) : schema_(&schema) {
  Reader reader(*this, "", {}, false);
  for (const Key& key : schema.keys()) {
    if (!key.fallback.empty()) reader.read_setting(key.name, key.fallback);
  }
}

Case Case::with_file(const std::filesystem::path& file) const {
  return with_toml(read_file(file, largest_case_file), file);
}

Case Case::with_toml(std::string_view toml, const std::filesystem::path& origin) const {
  Case result = *this;
  result.file_ = origin.string();
  Reader(result, origin.string(), origin.parent_path(), true).read_document(toml, "");
  return result;
}

Case Case::with(const std::string& name, const std::string& value, const std::string& origin,
                const std::filesystem::path& folder) const {
  Case result = *this;
  Reader(result, origin, folder, false).read_setting(name, value);
  return result;
}

Case Case::with(const Key& key, const std::vector<std::string>& words, const std::string& origin) const {
  toml::array items;
  for (const std::string& word : words) items.push_back(word);
  Case result = *this;
  Reader(result, origin, {}, false).read(key.name, items.size() == 1 ? items.front() : items);
  return result;
}

std::string Case::to_toml() const {
  std::vector<std::pair<std::string, std::string>> sections{{"", ""}};
  for (const Key& key : schema_->keys()) {
    for (const Entry& entry : entries_) {
      const std::optional<std::string> member = key.member(entry.name);
      if (entry.name != key.name && !member) continue;
      const std::size_t dot = (key.is_family() ? key.name : entry.name).rfind('.');
      std::string title = dot == std::string::npos ? "" : entry.name.substr(0, dot);
      if (member && !key.is_family()) title.replace(key.name.find('*'), member->size(), quoted_key(*member));
      std::string value = entry.spelling;
      if (value.empty()) {
        std::vector<std::string> items;
        items.reserve(entry.numbers.size());
        for (const double number : entry.numbers)
          items.push_back(spell_number(number, numeric_key(key, entry.name).dimension));
        value = spell(items, key.is_list || key.kind == Key::Kind::range);
      }
      auto section = std::ranges::find(sections, title, &std::pair<std::string, std::string>::first);
      if (section == sections.end()) section = sections.insert(section, {title, "\n[" + title + "]\n"});
      const std::string name = entry.name.substr(dot + 1);
      section->second += fmt::format("{} = {}{}\n", key.kind == Key::Kind::range ? name : quoted_key(name), value,
                                     entry.origin.empty() ? "  # default" : "");
    }
  }
  std::string text;
  for (const auto& section : sections) text += section.second;
  return text;
}

}  // namespace lamina
