#include "host/games/census/answers.hpp"

#include <fmt/ranges.h>

#include <numeric>

namespace nimbit {
namespace {

using ValueOf = std::function<u64(u32 column)>;

bool has_only_parameters(const CensusQuestion& question, ExpressionView condition) {
  return std::ranges::all_of(condition, [&](const ExpressionNode& node) {
    return node.operation != Operation::kName || question.column_of(node.name) >= kFactNames.size();
  });
}

// Throws BadExpression, with the text in its message.
mpz_class exactly(const CensusQuestion& question, const std::string& text, ExpressionView part,
                  const ValueOf& value_of) {
  try {
    return evaluate(part, row_arithmetic([&](const std::string& name) {
                      return mpz_class(value_of(question.column_of(name)));
                    }));
  } catch (const BadExpression& error) {
    throw BadExpression(in_quotes(text) + ' ' + error.what());
  }
}

bool passes_exactly(const CensusQuestion& question, bool early, const ValueOf& value_of) {
  if (!question.asked_filter) return true;
  const RowExpression& filter = *question.asked_filter;
  return std::ranges::all_of(filter.conditions(), [&](ExpressionView condition) {
    return has_only_parameters(question, condition) != early ||
           exactly(question, filter.text(), condition, value_of) != 0;
  });
}

std::vector<i128> values_exactly(const CensusQuestion& question, const ValueOf& value_of) {
  std::vector<i128> values;
  values.reserve(question.columns.size());
  for (const auto& [asked, formula, input] : question.columns)
    values.push_back(input ? value_of(*input)
                           : to_wide(exactly(question, asked.text(), asked.nodes(), value_of)));
  return values;
}

}  // namespace

CensusQuestion::CensusQuestion(std::shared_ptr<const GameFamily> games, FactJob options,
                               std::string_view statistics, const std::optional<std::string>& where)
    : family(std::move(games)), facts(std::move(options)) {
  constexpr std::size_t kMostColumns = 32;
  const auto input_of = [&](const std::string& name) {
    const u32 column = column_of(name);
    if (column < kFactNames.size()) facts.wanted.set(column);
    return column;
  };
  for (const std::string_view text : split_expressions(statistics)) {
    const RowExpression expression(text, "`stat`");
    if (std::ranges::count(columns, expression.text(), [](auto& old) { return old.asked.text(); }) >
        0)
      expression.refuse("is given twice");
    if (columns.size() == kMostColumns) throw Refusal("`stat` takes at most 32 statistics");
    const std::string* name = expression.name();
    columns.push_back({.asked = expression,
                       .formula = expression.compile(std::array{expression.nodes()}, input_of),
                       .input = name != nullptr ? std::optional(column_of(*name)) : std::nullopt});
  }
  if (!where) return;
  const RowExpression& expression = asked_filter.emplace(*where, "`where`");
  std::array<std::vector<ExpressionView>, 2> parts;
  for (const ExpressionView condition : expression.conditions())
    parts.at(!family->ranked && has_only_parameters(*this, condition) ? 0 : 1).push_back(condition);
  if (!parts[0].empty()) early_filter = expression.compile(parts[0], input_of);
  if (!parts[1].empty()) filter = expression.compile(parts[1], input_of);
}

u32 CensusQuestion::column_of(const std::string& name) const {
  const std::vector<std::string>& parameters = family->parameters.names();
  const auto fact = std::ranges::find(kFactNames, name) - kFactNames.begin();
  const auto parameter = std::ranges::find(parameters, name) - parameters.begin();
  if (fact < std::ssize(kFactNames)) return static_cast<u32>(fact);
  if (parameter < std::ssize(parameters)) return static_cast<u32>(fact + parameter);
  throw Refusal(
      fmt::format("{} is not a statistic of a census", in_quotes(name)),
      fmt::format("choose from {} and the parameters of `for`", fmt::join(kFactNames, ", ")));
}

bool CensusQuestion::is_plain() const {
  return family->ranked && !asked_filter &&
         std::ranges::all_of(columns, [](const Statistic& column) {
           return column.input && *column.input <= static_cast<u32>(Fact::kPreperiod);
         });
}

// Returns the values for these `rows` of the facts. A failure ends both lists.
std::vector<i128> ColumnAnswers::evaluate(const Formula& formula, FactColumns& facts,
                                          std::vector<u32>& rows) {
  constexpr std::size_t kAtOnce = 512;
  std::vector<i128> values;
  values.reserve(rows.size());
  std::array<u64, kAtOnce> inputs{};
  for (std::size_t first = 0; first < rows.size(); first += kAtOnce) {
    const auto part = std::span(rows).subspan(first, std::min(kAtOnce, rows.size() - first));
    const auto load = [&](u32 input, cpu::RowList listed, cpu::Values& out) {
      for (const u32 i : listed) inputs[i] = facts.columns[input][part[i]];
      out.gather(inputs.data(), listed);
    };
    const cpu::Values& found = evaluator_.run(formula.steps, part.size(), load);
    for (std::size_t i = 0; i < found.size(); ++i) values.push_back(found[i]);
  }
  values.erase(std::ranges::find(values, kFailure), values.end());
  if (values.size() < rows.size()) fail_at(rows[values.size()], facts);
  rows.resize(values.size());
  return values;
}

void ColumnAnswers::fail_at(std::size_t row, FactColumns& facts) const {
  const std::string place = question_.family->place(facts.indices[row]);
  const auto value_of = [&](u32 column) { return facts.columns[column].at(row); };
  try {
    if (passes_exactly(question_, true, value_of) && passes_exactly(question_, false, value_of))
      values_exactly(question_, value_of);
  } catch (const BadExpression& error) {
    facts.failure = place + ": " + error.what();
    return facts.keep_first(row);
  }
  throw Mismatch(place + ": an expression fails on the back end, and not in the reference");
}

std::vector<u32> ColumnAnswers::passing(const std::optional<Formula>& filter, FactColumns& facts) {
  std::vector<u32> rows(facts.indices.size());
  std::iota(rows.begin(), rows.end(), 0);
  if (!filter) return rows;
  const std::vector<i128> values = evaluate(*filter, facts, rows);
  std::erase_if(rows, [&](u32 row) { return values[row] == 0; });
  return rows;
}

void ColumnAnswers::list_games(Window keys, FactColumns& facts) {
  const Parameters& parameters = question_.family->parameters;
  facts.failure.clear();
  facts.checked_in_part.clear();
  facts.indices.resize(keys.count);
  std::iota(facts.indices.begin(), facts.indices.end(), keys.first - 1);
  facts.columns.resize(kFactNames.size());
  facts.columns.resize(kFactNames.size() + parameters.names().size());
  for (std::size_t row = 0; !parameters.names().empty() && row < keys.count; ++row) {
    std::size_t column = kFactNames.size();
    for (const u64 value : parameters.values(facts.indices[row]))
      facts.columns[column++].push_back(value);
  }
  if (!question_.early_filter) return;
  const std::vector<u32> rows = passing(question_.early_filter, facts);
  for (std::size_t kept = 0; kept < rows.size(); ++kept) {
    facts.indices[kept] = facts.indices[rows[kept]];
    for (auto& column : std::span(facts.columns).subspan(kFactNames.size()))
      column[kept] = column[rows[kept]];
  }
  facts.keep_first(rows.size());
}

void ColumnAnswers::make_rows(FactColumns& facts, Rows& rows) {
  std::vector<u32> kept = passing(question_.filter, facts);
  const auto gather = [&](const std::vector<u64>& from, std::vector<u64>& to) {
    to.resize(kept.size());
    std::ranges::transform(kept, to.begin(), [&](u32 row) { return from[row]; });
  };
  rows.columns.resize(question_.columns.size());
  for (std::size_t s = 0; s < rows.columns.size(); ++s) {
    Column& column = rows.columns[s];
    if (const auto input = question_.columns[s].input) {
      gather(facts.columns[*input], column.low);
      continue;
    }
    const std::vector<i128> values = evaluate(question_.columns[s].formula, facts, kept);
    column.low.resize(values.size());
    column.high.resize(values.size());
    for (std::size_t row = 0; row < values.size(); ++row) column.set(row, values[row]);
  }
  gather(facts.indices, rows.keys);
  for (u64& key : rows.keys) ++key;
  rows.keep_first(kept.size());
}

std::optional<std::size_t> check_answer(const CensusQuestion& question, const FactColumns& facts,
                                        const Rows& rows, u64 key) {
  const auto place = static_cast<std::size_t>(std::ranges::lower_bound(facts.indices, key - 1) -
                                              facts.indices.begin());
  const bool has_facts = place < facts.indices.size() && facts.indices[place] == key - 1;
  const std::vector<u64> parameters = question.family->parameters.values(key - 1);
  const auto value_of = [&](u32 column) {
    return column < kFactNames.size() ? facts.columns[column][place]
                                      : parameters[column - kFactNames.size()];
  };
  const bool is_built = passes_exactly(question, true, value_of);
  std::vector<i128> expected;
  if (is_built && has_facts && passes_exactly(question, false, value_of))
    expected = values_exactly(question, value_of);
  std::vector<i128> found;
  if (const auto [row, end] = rows.within({key, 1}); row < end) {
    for (const Column& column : rows.columns) found.push_back(column[row]);
  }
  if (found == expected && (has_facts || !is_built))
    return has_facts ? std::optional(place) : std::nullopt;
  throw Mismatch(fmt::format("{}: the back end has the row [{}], and the reference has [{}]",
                             question.family->place(key - 1), fmt::join(found, " "),
                             fmt::join(expected, " ")));
}

}  // namespace nimbit
