#include "host/games/census/survey/answers.hpp"

#include <fmt/ranges.h>

#include <numeric>

namespace nimbit {
namespace {

using ValueOf = std::function<u64(u32 column)>;

bool has_only_parameters(const Survey& survey, ExpressionView condition) {
  return std::ranges::all_of(condition, [&](const ExpressionNode& node) {
    return node.operation != Operation::kName || survey.column_of(node.name) >= kFactNames.size();
  });
}

// Throws BadExpression, with the text in its message.
mpz_class exactly(const Survey& survey, const std::string& text, ExpressionView part,
                  const ValueOf& value_of) {
  try {
    return evaluate(part, row_arithmetic([&](const std::string& name) {
                      return mpz_class(value_of(survey.column_of(name)));
                    }));
  } catch (const BadExpression& error) {
    throw BadExpression(in_quotes(text) + ' ' + error.what());
  }
}

bool passes_exactly(const Survey& survey, bool early, const ValueOf& value_of) {
  if (survey.asked_filter.empty()) return true;
  const RowExpression filter(survey.asked_filter, "");
  return std::ranges::all_of(filter.conditions(), [&](ExpressionView condition) {
    return has_only_parameters(survey, condition) != early ||
           exactly(survey, filter.text(), condition, value_of) != 0;
  });
}

std::vector<i128> values_exactly(const Survey& survey, const ValueOf& value_of) {
  std::vector<i128> values;
  values.reserve(survey.columns.size());
  for (const Formula& column : survey.columns)
    values.push_back(
        to_wide(exactly(survey, column.text, RowExpression(column.text, "").nodes(), value_of)));
  return values;
}

}  // namespace

Survey::Survey(std::shared_ptr<const GameFamily> games, FactJob options,
               std::string_view statistics, const std::optional<std::string>& where)
    : family(std::move(games)), keys{1, family->count}, facts(std::move(options)) {
  constexpr std::size_t kMostColumns = 32;
  const auto input_of = [&](const std::string& name) {
    const u32 column = column_of(name);
    if (column < kFactNames.size()) facts.wanted.set(column);
    return column;
  };
  for (const std::string_view text : split_expressions(statistics)) {
    const RowExpression expression(text, "`stat`");
    if (std::ranges::count(columns, expression.text(), &Formula::text) > 0)
      expression.refuse("is given twice");
    if (columns.size() == kMostColumns) throw Refusal("`stat` takes at most 32 statistics");
    columns.push_back(expression.compile(std::array{expression.nodes()}, input_of));
  }
  if (!where) return;
  const RowExpression expression(*where, "`where`");
  asked_filter = expression.text();
  std::array<std::vector<ExpressionView>, 2> parts;
  for (const ExpressionView condition : expression.conditions())
    parts.at(!family->ranked && has_only_parameters(*this, condition) ? 0 : 1).push_back(condition);
  if (!parts[0].empty()) early_filter = expression.compile(parts[0], input_of);
  if (!parts[1].empty()) filter = expression.compile(parts[1], input_of);
}

u32 Survey::column_of(const std::string& name) const {
  const std::vector<std::string>& parameters = family->parameter_names;
  const auto fact = std::ranges::find(kFactNames, name) - kFactNames.begin();
  const auto parameter = std::ranges::find(parameters, name) - parameters.begin();
  if (fact < std::ssize(kFactNames)) return static_cast<u32>(fact);
  if (parameter < std::ssize(parameters)) return static_cast<u32>(fact + parameter);
  throw Refusal(
      fmt::format("{} is not a statistic of a census", in_quotes(name)),
      fmt::format("choose from {} and the parameters of `for`", fmt::join(kFactNames, ", ")));
}

std::vector<i128> ColumnAnswers::evaluate(const Formula& formula, const FactColumns& facts,
                                          std::span<const u32> rows) {
  constexpr std::size_t kAtOnce = 512;
  std::vector<i128> values;
  values.reserve(rows.size());
  std::array<u64, kAtOnce> inputs{};
  for (std::size_t first = 0; first < rows.size(); first += kAtOnce) {
    const auto part = rows.subspan(first, std::min(kAtOnce, rows.size() - first));
    const auto load = [&](u32 input, cpu::RowList listed, cpu::Values& out) {
      for (const u32 i : listed) inputs[i] = facts.columns[input][part[i]];
      out.gather(inputs.data(), listed);
    };
    const cpu::Values& found = evaluator_.run(formula.steps, part.size(), load);
    for (std::size_t i = 0; i < found.size(); ++i) values.push_back(found[i]);
  }
  return values;
}

void ColumnAnswers::fail_at(std::size_t row, FactColumns& facts) const {
  const std::string place = survey_.family->place(facts.indices[row]);
  const auto value_of = [&](u32 column) { return facts.columns[column].at(row); };
  try {
    if (passes_exactly(survey_, true, value_of) && passes_exactly(survey_, false, value_of))
      values_exactly(survey_, value_of);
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
  const auto failed =
      static_cast<std::size_t>(std::ranges::find(values, kFailure) - values.begin());
  if (failed < rows.size()) fail_at(failed, facts);
  std::erase_if(rows, [&](u32 row) { return row >= failed || values[row] == 0; });
  return rows;
}

FactColumns ColumnAnswers::list_games(Window keys) {
  const GameFamily& family = *survey_.family;
  FactColumns facts{
      std::vector<u64>(keys.count),
      std::vector<std::vector<u64>>(kFactNames.size() + family.parameter_names.size())};
  std::iota(facts.indices.begin(), facts.indices.end(), keys.first - 1);
  for (std::size_t row = 0; !family.parameter_names.empty() && row < keys.count; ++row) {
    std::size_t column = kFactNames.size();
    for (const u64 value : family.parameters(facts.indices[row]))
      facts.columns[column++].push_back(value);
  }
  if (!survey_.early_filter) return facts;
  const std::vector<u32> rows = passing(survey_.early_filter, facts);
  for (std::size_t kept = 0; kept < rows.size(); ++kept) {
    facts.indices[kept] = facts.indices[rows[kept]];
    for (auto& column : std::span(facts.columns).subspan(kFactNames.size()))
      column[kept] = column[rows[kept]];
  }
  facts.keep_first(rows.size());
  return facts;
}

Rows ColumnAnswers::rows_of(FactColumns& facts) {
  std::vector<u32> kept = passing(survey_.filter, facts);
  Rows rows;
  for (const Formula& formula : survey_.columns) {
    const std::vector<i128> values = evaluate(formula, facts, kept);
    Column& column = rows.columns.emplace_back(
        Column{std::vector<u64>(kept.size()), std::vector<u64>(kept.size())});
    for (std::size_t row = 0; row < kept.size(); ++row) column.set(row, values[row]);
    if (const auto failed =
            static_cast<std::size_t>(std::ranges::find(values, kFailure) - values.begin());
        failed < kept.size()) {
      fail_at(kept[failed], facts);
      kept.resize(failed);
    }
  }
  for (const u32 row : kept) rows.keys.push_back(facts.indices[row] + 1);
  rows.keep_first(kept.size());
  return rows;
}

std::optional<std::size_t> check_answer(const Survey& survey, const FactColumns& facts,
                                        const Rows& rows, u64 key) {
  const auto place = static_cast<std::size_t>(std::ranges::lower_bound(facts.indices, key - 1) -
                                              facts.indices.begin());
  const bool has_facts = place < facts.indices.size() && facts.indices[place] == key - 1;
  const std::vector<u64> parameters = survey.family->parameters(key - 1);
  const auto value_of = [&](u32 column) {
    return column < kFactNames.size() ? facts.columns[column][place]
                                      : parameters[column - kFactNames.size()];
  };
  const bool is_built = passes_exactly(survey, true, value_of);
  std::vector<i128> expected;
  if (is_built && has_facts && passes_exactly(survey, false, value_of))
    expected = values_exactly(survey, value_of);
  std::vector<i128> found;
  if (const auto [row, end] = rows.within({key, 1}); row < end) {
    for (const Column& column : rows.columns) found.push_back(column[row]);
  }
  if (found == expected && (has_facts || !is_built))
    return has_facts ? std::optional(place) : std::nullopt;
  throw Mismatch(fmt::format("{}: the back end has the row [{}], and the reference has [{}]",
                             survey.family->place(key - 1), fmt::join(found, " "),
                             fmt::join(expected, " ")));
}

}  // namespace nimbit
