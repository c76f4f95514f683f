#include "core/case.h"

#include <algorithm>
#include <charconv>
#include <cmath>

#include "core/files.h"

namespace lamina {
namespace {

struct Item {
  std::string key;
  std::size_t index = 0;
  bool is_of_list = false;
};

Item item_of(const Schema& schema, const std::string& parameter) {
  const std::size_t dot = parameter.rfind('.');
  const Key* list = dot == std::string::npos ? nullptr : schema.find(parameter.substr(0, dot));
  std::size_t place = 0;
  const char* const end = parameter.data() + parameter.size();
  if (list != nullptr && list->is_list && std::from_chars(parameter.data() + dot + 1, end, place).ptr == end &&
      place > 0) {
    return {parameter.substr(0, dot), place - 1, true};
  }
  return {parameter};
}

bool lies_below(std::string_view key, std::string_view section) {
  return key.starts_with(section) && (key.size() == section.size() || key[section.size()] == '.');
}

}  // namespace

const Case::Entry* Case::find(std::string_view name) const {
  const auto entry = std::ranges::find(entries_, name, &Entry::name);
  return entry == entries_.end() ? nullptr : &*entry;
}

const Case::Entry& Case::at(const Key& key) const {
  if (const Entry* entry = find(key.name)) return *entry;
  throw error(key, "this key is missing. {}", key.help);
}

std::string Case::origin(const Key& key) const {
  const Entry* entry = find(key.name);
  return entry != nullptr && !entry->origin.empty() ? entry->origin : file_;
}

/// The key that gives unit and bounds to the numbers of `name`: for a range, the key that is varied.
const Key& Case::numeric_key(const Key& key, std::string_view name) const {
  if (key.kind != Key::Kind::range) return key;
  const Item item = item_of(*schema_, key.member(name).value_or(""));
  const Key& varied = schema_->at(item.key);
  if (varied.kind != Key::Kind::quantity) throw input_error("{} cannot be varied: it is not a quantity", item.key);
  if (varied.is_list && !item.is_of_list)
    throw input_error("{0} is a list; vary one of its numbers, such as {0}.1", item.key);
  return varied;
}

void Case::set(Entry entry) {
  const auto old = std::ranges::find(entries_, entry.name, &Entry::name);
  if (old == entries_.end()) {
    entries_.push_back(std::move(entry));
  } else {
    *old = std::move(entry);
  }
}

void Case::set_numbers(const std::string& name, std::vector<double> numbers) {
  const Key& key = numeric_key(schema_->at(name), name);
  for (const double value : numbers) {
    if (key.admits(value)) continue;
    throw input_error("{}: {}: {} is out of bounds; it must be {}", file_, name, key.dimension.format(value),
                      std::isfinite(value) ? key.bounds_text() : "finite");
  }
  set({name, std::move(numbers), {}, false, "", file_});
}

Case Case::with(const std::string& name, const std::vector<double>& numbers) const {
  Case result = *this;
  result.set_numbers(name, numbers);
  return result;
}

Case Case::with(const Parameters& parameters) const {
  Case result = *this;
  for (const auto& [name, number] : parameters) {
    const Item item = item_of(*schema_, name);
    if (item.is_of_list) (void)value(name);  // the list must be that long
    std::vector<double> numbers = item.is_of_list ? result.find(item.key)->numbers : std::vector<double>(1);
    numbers[item.index] = number;
    result.set_numbers(item.key, std::move(numbers));
  }
  return result;
}

bool Case::has_value(const std::string& parameter) const {
  const Item item = item_of(*schema_, parameter);
  const Entry* entry = find(item.key);
  return entry != nullptr && item.index < entry->numbers.size();
}

double Case::value(const std::string& parameter) const {
  if (!has_value(parameter)) throw input_error("{}: {} has no value", file_, parameter);
  const Item item = item_of(*schema_, parameter);
  return find(item.key)->numbers[item.index];
}

const Dimension& Case::dimension(const std::string& parameter) const {
  return schema_->at(item_of(*schema_, parameter).key).dimension;
}

Case Case::with(const Key& family, const std::vector<Range>& ranges) const {
  const std::string section = family.name.substr(0, family.name.size() - 2);
  Case result = without(section);
  for (const Range& range : ranges) result.set_numbers(section + "." + range.name, {range.low, range.high});
  return result;
}

Case Case::over(const Case& base) const {
  Case result = *this;
  for (const Entry& entry : base.entries_) {
    const Entry* own = find(entry.name);
    if (own == nullptr || own->origin.empty()) result.set(entry);
  }
  return result;
}

Case Case::with_section(std::string_view name, const Case& other) const {
  const auto is_below = [&](const Entry& entry) { return lies_below(entry.name, name); };
  Case result = *this;
  std::erase_if(result.entries_, is_below);
  std::ranges::copy_if(other.entries_, std::back_inserter(result.entries_), is_below);
  return result;
}

Case Case::without(std::string_view name) const {
  const auto is_below = [&](const auto& entry) { return lies_below(entry.name, name); };
  Case result = *this;
  std::erase_if(result.entries_, is_below);
  for (const Key& key : schema_->keys()) {
    if (!key.fallback.empty() && is_below(key)) result = result.with(key.name, key.fallback, "");
  }
  return result;
}

bool Case::given(const Key& key) const {
  const Entry* entry = find(key.name);
  return entry != nullptr && !entry->origin.empty();
}

const std::vector<double>& Case::numbers(const Key& key, std::size_t count) const {
  const auto& values = numbers(key);
  if (values.size() != count) throw error(key, "give {} value(s) here, not {}. {}", count, values.size(), key.help);
  return values;
}

double Case::unit(const Key& key, const Dimension& dimension) const {
  const auto to_si = conversion(text(key), dimension);
  if (!to_si)
    throw error(key, "\"{}\" is not a unit of {}; use one such as {}", text(key), dimension.name, dimension.shown);
  return to_si->scale;
}

std::vector<Key> Case::members(const Key& family) const {
  std::vector<Key> result;
  for (const Entry& entry : entries_) {
    if (!family.member(entry.name)) continue;
    result.push_back(family);
    result.back().name = entry.name;
  }
  return result;
}

std::vector<Range> Case::ranges(const Key& family) const {
  std::vector<Range> result;
  for (const Entry& entry : entries_) {
    if (const auto name = family.member(entry.name)) result.push_back({*name, entry.numbers[0], entry.numbers[1]});
  }
  return result;
}

std::string Case::file_checksums(std::string_view section) const {
  std::string sums;
  for (const Entry& entry : entries_) {
    if (!entry.name.starts_with(section) || schema_->at(entry.name).kind != Key::Kind::path) continue;
    for (const std::string& file : entry.words)
      sums += std::filesystem::is_regular_file(file) ? checksum(read_file(file, std::size_t{1} << 32U)) : "";
  }
  return sums;
}

std::vector<std::string> Case::differences(const Case& other) const {
  // The same quantity in another unit may differ by rounding.
  const auto close = [](double a, double b) { return std::abs(a - b) <= 1e-12 * std::abs(a); };
  std::vector<std::string> names;
  for (const Entry& entry : entries_) {
    const Entry* twin = other.find(entry.name);
    if (twin == nullptr || twin->words != entry.words || !std::ranges::equal(twin->numbers, entry.numbers, close)) {
      names.push_back(entry.name);
    }
  }
  for (const Entry& entry : other.entries_) {
    if (find(entry.name) == nullptr) names.push_back(entry.name);
  }
  return names;
}

}  // namespace lamina
