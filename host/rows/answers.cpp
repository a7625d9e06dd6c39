#include "host/rows/answers.hpp"

#include <fmt/ranges.h>

#include <numeric>

#include "host/base/errors.hpp"
#include "host/base/numbers.hpp"

namespace nimbit {
namespace {

// `to` may be `from`.
void gather_items(const std::vector<u64>& from, std::span<const u32> items, std::vector<u64>& to) {
  to.resize(std::max(to.size(), items.size()));
  std::ranges::transform(items, to.begin(), [&](u32 item) { return from[item]; });
  to.resize(items.size());
}

}  // namespace

void InputColumns::keep_first(std::size_t count) {
  indices.resize(count);
  for (std::vector<u64>& column : columns) column.resize(std::min(count, column.size()));
}

void RowQuestion::read(std::string_view statistics, const std::optional<std::string>& where,
                       const std::function<u32(const std::string&)>& input_of,
                       const std::function<bool(ExpressionView)>& is_early) {
  constexpr std::size_t kMostColumns = 32;
  const auto noted_input = [&](const std::string& name) { return inputs_[name] = input_of(name); };
  for (const std::string_view text : split_expressions(statistics)) {
    const RowExpression expression(text, "`stat`");
    if (std::ranges::count(columns, expression.text(), [](auto& old) { return old.asked.text(); }) >
        0)
      expression.refuse("is given twice");
    if (columns.size() == kMostColumns) throw Refusal("`stat` takes at most 32 statistics");
    const std::string* name = expression.name();
    columns.push_back({.asked = expression,
                       .formula = expression.compile(std::array{expression.nodes()}, noted_input),
                       .input = name != nullptr ? std::optional(input_of(*name)) : std::nullopt});
  }
  if (!where) return;
  const RowExpression& expression = asked_filter.emplace(*where, "`where`");
  std::array<std::vector<ExpressionView>, 2> parts;
  for (const ExpressionView condition : expression.conditions()) {
    is_early_.push_back(is_early(condition));
    parts.at(is_early_.back() ? 0 : 1).push_back(condition);
  }
  if (!parts[0].empty()) early_filter = expression.compile(parts[0], noted_input);
  if (!parts[1].empty()) filter = expression.compile(parts[1], noted_input);
}

bool RowQuestion::reads(u32 input) const {
  return std::ranges::any_of(inputs_, [&](const auto& named) { return named.second == input; });
}

mpz_class RowQuestion::exactly(const std::string& text, ExpressionView part,
                               const ValueOf& value_of) const {
  try {
    return evaluate(part, row_arithmetic([&](const std::string& name) {
                      return mpz_class(value_of(inputs_.at(name)));
                    }));
  } catch (const BadExpression& error) {
    throw BadExpression(in_quotes(text) + ' ' + error.what());
  }
}

bool RowQuestion::passes_exactly(bool early, const ValueOf& value_of) const {
  if (!asked_filter) return true;
  const std::vector<ExpressionView> conditions = asked_filter->conditions();
  for (std::size_t i = 0; i < conditions.size(); ++i) {
    if (is_early_[i] == early && exactly(asked_filter->text(), conditions[i], value_of) == 0)
      return false;
  }
  return true;
}

std::vector<i128> RowQuestion::values_exactly(const ValueOf& value_of) const {
  if (!passes_exactly(false, value_of)) return {};
  std::vector<i128> values;
  values.reserve(columns.size());
  for (const auto& [asked, formula, input] : columns)
    values.push_back(input ? value_of(*input)
                           : to_wide(exactly(asked.text(), asked.nodes(), value_of)));
  return values;
}

void RowQuestion::compare(const Rows& rows, u64 index, std::span<const i128> expected) const {
  std::vector<i128> found;
  if (const auto [row, end] = rows.within({index + 1, 1}); row < end) {
    for (const Column& column : rows.columns) found.push_back(column[row]);
  }
  if (std::ranges::equal(found, expected)) return;
  throw Mismatch(fmt::format("{}: the back end has the row [{}], and the reference has [{}]",
                             place(index), fmt::join(found, " "), fmt::join(expected, " ")));
}

// Calls take(first, values) with the values of the `items` from the place `first` on, some hundreds
// at a time. A failure ends `items` and `inputs` before it, but `take` may have seen later values.
template <class Take>
void ColumnAnswers::evaluate(const Formula& formula, InputColumns& inputs, std::vector<u32>& items,
                             Take take) {
  constexpr std::size_t kAtOnce = 512;
  std::array<u64, kAtOnce> loaded{};
  for (std::size_t first = 0; first < items.size(); first += kAtOnce) {
    const auto part = std::span(items).subspan(first, std::min(kAtOnce, items.size() - first));
    const auto load = [&](u32 input, cpu::RowList listed, cpu::Values& out) {
      const u64* column = inputs.columns[input].data();
      if (part.back() - part.front() < part.size()) return out.gather(column + part[0], listed);
      for (const u32 i : listed) loaded[i] = column[part[i]];
      out.gather(loaded.data(), listed);
    };
    const cpu::Values& found = evaluator_.run(formula.steps, part.size(), load);
    take(first, found);
    for (std::size_t i = 0; !found.is_narrow() && i < found.size(); ++i) {
      if (found[i] != kFailure) continue;
      fail_at(part[i], inputs);
      return items.resize(first + i);
    }
  }
}

void ColumnAnswers::fail_at(std::size_t item, InputColumns& inputs) const {
  const std::string place = question_.place(inputs.indices[item]);
  const auto value_of = [&](u32 column) { return inputs.columns[column].at(item); };
  try {
    if (question_.passes_exactly(true, value_of))
      static_cast<void>(question_.values_exactly(value_of));
  } catch (const BadExpression& error) {
    inputs.failure = place + ": " + error.what();
    return inputs.keep_first(item);
  }
  throw Mismatch(place + ": an expression fails on the back end, and not in the reference");
}

std::vector<u32> ColumnAnswers::passing(const std::optional<Formula>& filter,
                                        InputColumns& inputs) {
  std::vector<u32> all(inputs.indices.size());
  std::iota(all.begin(), all.end(), 0);
  if (!filter) return all;
  std::vector<u32> kept;
  cpu::Buffer<u32> places;
  evaluate(*filter, inputs, all, [&](std::size_t first, const cpu::Values& values) {
    for (const u32 place : values.find(false, places)) kept.push_back(all[first + place]);
  });
  kept.erase(std::ranges::lower_bound(kept, all.size()), kept.end());
  return kept;
}

void ColumnAnswers::filter_early(InputColumns& inputs) {
  if (!question_.early_filter) return;
  const std::vector<u32> kept = passing(question_.early_filter, inputs);
  gather_items(inputs.indices, kept, inputs.indices);
  for (std::vector<u64>& column : inputs.columns) {
    if (!column.empty()) gather_items(column, kept, column);
  }
}

void ColumnAnswers::make_rows(InputColumns& inputs, Rows& rows) {
  std::vector<u32> kept = passing(question_.filter, inputs);
  rows.columns.resize(question_.columns.size());
  for (std::size_t s = 0; s < rows.columns.size(); ++s) {
    Column& column = rows.columns[s];
    if (const auto input = question_.columns[s].input) {
      gather_items(inputs.columns[*input], kept, column.low);
      continue;
    }
    column.low.resize(kept.size());
    column.high.resize(kept.size());
    evaluate(question_.columns[s].formula, inputs, kept,
             [&](std::size_t first, const cpu::Values& values) {
               for (std::size_t i = 0; i < values.size(); ++i) column.set(first + i, values[i]);
             });
  }
  gather_items(inputs.indices, kept, rows.keys);
  for (u64& key : rows.keys) ++key;
  rows.keep_first(kept.size());
}

}  // namespace nimbit
