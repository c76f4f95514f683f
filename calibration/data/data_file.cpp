#include "calibration/data/data_file.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "calibration/data/blocks.h"
#include "calibration/data/workbook.h"
#include "core/cells.h"
#include "core/error.h"
#include "core/files.h"
#include "core/text.h"

namespace lamina::calibration {
namespace {

/// Reads "Width, 12.6, mm", "Width (mm); 12,6" or "# Width = 12.6 mm".
std::optional<Remark> read_remark(const Row& row, char decimal_mark) {
  std::string line;
  for (const std::string& cell : row) {
    if (!cell.empty()) line += (line.empty() ? "" : "\t") + cell;
  }
  for (auto cut = line.find_first_of("\t:="); cut != std::string::npos; cut = line.find_first_of("\t:=", cut + 1)) {
    const std::string_view rest = trim(std::string_view(line).substr(cut + 1));
    const std::string_view digits = rest.substr(0, rest.find_first_not_of("0123456789+-.,eE"));
    const double value =
        cell_number(digits, decimal_mark).value_or(cell_number(digits, decimal_mark == '.' ? ',' : '.').value_or(NAN));
    if (std::isnan(value)) continue;
    std::string name = line.substr(0, cut);
    std::ranges::replace(name, '\t', ' ');
    Remark remark{read_heading(name), value};
    const std::string_view after = trim(rest.substr(digits.size()));
    if (!after.empty()) remark.unit = unit_in(after.substr(0, after.find('\t')));
    return remark;
  }
  return {};
}

void add_remarks(const std::vector<Row>& text, char decimal_mark, std::vector<Remark>& remarks) {
  const auto is_name = [&](const std::string& cell) { return !cell_number(cell, decimal_mark); };
  for (const Row& row : text) {
    // A row may hold several: each name that follows a number, and is not its unit, starts another.
    for (auto first = row.begin(); first != row.end();) {
      auto last =
          std::find_if(first, row.end(), [&](const std::string& cell) { return !cell.empty() && !is_name(cell); });
      if (last != row.end() && ++last != row.end() && !unit_in(*last).empty()) ++last;
      if (const auto remark = read_remark({first, last}, decimal_mark))
        remarks.emplace_back(*remark).column =
            static_cast<std::size_t>(std::find_if(first, last, is_name) - row.begin()) + 1;
      first = std::find_if(last, row.end(), is_name);
    }
  }
}

/// Labels with gaps between them, as merged cells leave above a row of names, span the columns up to the next label.
void name_groups(const Row& row, DataTable& table) {
  const auto first_gap = std::find(std::ranges::find_if_not(row, &std::string::empty), row.end(), "");
  if (std::all_of(first_gap, row.end(), std::mem_fn(&std::string::empty))) return;
  for (DataColumn& column : table.columns) {
    for (std::size_t i = 0; i < std::min(column.number, row.size()); ++i) {
      if (!row[i].empty()) column.group = row[i];
    }
  }
}

/// Takes the rows of names and units off the end of the block's text.
DataTable name_columns(Block& block, const Dialect& dialect) {
  DataTable table;
  table.lost_first_row = block.lost_first_row;
  for (std::size_t i = 0; i < block.columns.size(); ++i) {
    if (std::ranges::all_of(block.columns[i], [](double value) { return std::isnan(value); })) continue;
    table.columns.push_back({{}, i + 1, std::move(block.columns[i])});
  }
  const auto cell = [](const Row& row, const DataColumn& column) {
    return column.number <= row.size() ? row[column.number - 1] : "";
  };
  const auto count = [&](const Row& row, const auto& is_wanted) {
    return static_cast<std::size_t>(
        std::ranges::count_if(table.columns, [&](const DataColumn& c) { return is_wanted(cell(row, c)); }));
  };
  const auto is_word = [&](const std::string& text) { return !cell_number(text, dialect.decimal_mark); };
  const auto is_number = [&](const std::string& text) {
    return text != "1" && !std::isnan(cell_number(text, dialect.decimal_mark).value_or(NAN));
  };
  const auto is_heading = [&](const Row& row, std::size_t fewest_words) {
    return 5 * count(row, is_number) <= count(row, is_word) && count(row, is_word) >= fewest_words &&
           (dialect.separator != ' ' || row.size() == block.columns.size());
  };

  auto& text = block.text;
  for (Row& row : text) {
    // A header may start with a mark or a separator that its rows lack.
    const bool is_shifted = row.size() == block.columns.size() + 1 && row.front().empty() && !row.back().empty() &&
                            table.columns.size() == block.columns.size();
    if (is_shifted || (dialect.separator == ' ' && row.front() == "#")) row.erase(row.begin());
  }
  if (!text.empty() && is_heading(text.back(), 1) &&
      2 * count(text.back(), [](const std::string& c) { return !unit_in(c).empty(); }) > count(text.back(), is_word)) {
    for (DataColumn& column : table.columns) column.unit = unit_in(cell(text.back(), column));
    text.pop_back();
  }
  const auto has_unit = [](const std::string& name) { return !read_heading(name).unit.empty(); };
  if (!text.empty() && (is_heading(text.back(), std::max<std::size_t>(2, table.columns.size() / 2)) ||
                        (text.back().size() == block.columns.size() && is_heading(text.back(), 1) &&
                         count(text.back(), has_unit) == 1))) {
    for (DataColumn& column : table.columns) {
      // Where only some names stand above their units, this row holds both kinds.
      if (const std::string unit = unit_in(cell(text.back(), column));
          text.size() > 1 && column.unit.empty() && !unit.empty() && cell(text.back(), column) != unit) {
        column = {{cell(text[text.size() - 2], column), unit}, column.number, std::move(column.values)};
        continue;
      }
      const Heading heading = read_heading(cell(text.back(), column));
      column.name = column.unit.empty() ? heading.name : std::string(trim(cell(text.back(), column)));
      if (column.unit.empty()) column.unit = heading.unit;
    }
    text.pop_back();
    if (!text.empty() && is_heading(text.back(), 2)) name_groups(text.back(), table);
  }
  add_remarks(text, dialect.decimal_mark, table.remarks);
  return table;
}

/// All the tables of a file, of any length, and the remarks below the last of each sheet.
struct Contents {
  std::vector<DataTable> tables;
  std::vector<Remark> footer;

  void add(BlockReader& reader, const std::string& sheet) {
    for (Block& block : reader.take_blocks()) tables.emplace_back(name_columns(block, reader.dialect())).sheet = sheet;
    add_remarks(reader.footer(), reader.dialect().decimal_mark, footer);
  }
};

/// A spreadsheet that took a whole line for one cell saves it in quotes. This undoes that.
std::string unquote_lines(std::string text) {
  std::string lines;
  std::size_t count = 0;
  bool is_one_column = true;
  const auto add = [&](std::span<const std::string> row, std::size_t) {
    is_one_column = is_one_column && (row.size() == 1 || std::ranges::count_if(row, [](const std::string& cell) {
                                                           return cell_number(cell, '.').has_value();
                                                         }) < 2);
    count += row.size() == 1 && row.front().find("\",\"") != std::string::npos ? 1 : 0;
    lines += fmt::format("{}\n", fmt::join(row, ","));
  };
  if (std::string_view(text).substr(text.size() - std::min<std::size_t>(text.size(), 200)).find(R"("","")") ==
      std::string_view::npos)
    return text;
  for_each_row(text, ',', add);
  return is_one_column && count > 2 ? lines : text;
}

Contents read_contents(const std::filesystem::path& file, const std::function<std::string(std::string)>& edit) {
  Contents contents;
  if (is_workbook(file)) {
    for (const Sheet& sheet : read_workbook(file)) {
      BlockReader reader({}, fmt::format("{}, sheet {}", file.string(), sheet.name));
      for (const auto& [number, row] : sheet.rows) reader.add(row, number);
      contents.add(reader, sheet.name);
    }
    return contents;
  }
  const std::string text = edit(unquote_lines(read_text(file, 1U << 30U)));
  BlockReader reader(find_dialect(text, file.string()), file.string());
  for_each_row(text, reader.dialect().separator, [&](auto row, std::size_t line) { reader.add(row, line); });
  contents.add(reader, "");
  return contents;
}

}  // namespace

std::string DataColumn::label() const {
  return fmt::format("{}{}{}", number, name.empty() ? "" : " \"" + name + "\"", unit.empty() ? "" : " (" + unit + ")");
}

std::string DataTable::listing() const {
  std::vector<std::string> labels;
  for (const DataColumn& column : std::span(columns).first(std::min<std::size_t>(columns.size(), 30)))
    labels.push_back(column.label());
  return fmt::format("{}", fmt::join(labels, ", "));
}

std::vector<DataTable> read_tables(const std::filesystem::path& file, std::size_t fewest_rows,
                                   std::size_t fewest_if_alone, const std::function<std::string(std::string)>& edit) {
  Contents contents = read_contents(file, edit);
  const auto is_long = [&](const DataTable& table) {
    return table.columns.size() >= 2 && table.columns.front().values.size() >= fewest_rows;
  };
  if (fewest_if_alone > 0 && std::ranges::none_of(contents.tables, is_long)) fewest_rows = fewest_if_alone;
  std::vector<DataTable> tables;
  std::vector<DataTable> small;
  for (DataTable& table : contents.tables) (is_long(table) ? tables : small).push_back(std::move(table));
  if (tables.empty())
    throw input_error("{}: found no table with two columns and at least {} rows of numbers", file.string(),
                      fewest_rows);

  // What stands above the first table, or below the last, holds for all. A small table with a row for each is one of
  // results.
  std::vector<Remark> common = tables.front().remarks;
  for (const DataTable& other : small) common.insert(common.end(), other.remarks.begin(), other.remarks.end());
  common.insert(common.end(), contents.footer.begin(), contents.footer.end());
  for (std::size_t i = 0; i < tables.size(); ++i) {
    for (const DataTable& results : small) {
      for (const DataColumn& column : results.columns) {
        if (column.values.size() == tables.size())
          tables[i].remarks.push_back({{column.name, column.unit}, column.values[i]});
      }
    }
    tables[i].remarks.insert(tables[i].remarks.end(), common.begin(), common.end());
  }
  return tables;
}

}  // namespace lamina::calibration
