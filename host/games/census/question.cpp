#include "host/games/census/question.hpp"

#include <fmt/ranges.h>

#include <numeric>

namespace nimbit {

CensusQuestion::CensusQuestion(std::shared_ptr<const GameFamily> games, FactJob options,
                               std::string_view statistics, const std::optional<std::string>& where)
    : family(std::move(games)), facts(std::move(options)) {
  const auto input_of = [&](const std::string& name) {
    const std::vector<std::string>& parameters = family->parameters.names();
    const auto fact = std::ranges::find(kFactNames, name) - kFactNames.begin();
    const auto parameter = std::ranges::find(parameters, name) - parameters.begin();
    if (fact < std::ssize(kFactNames)) return static_cast<u32>(fact);
    if (parameter < std::ssize(parameters)) return static_cast<u32>(fact + parameter);
    throw Refusal(
        fmt::format("{} is not a statistic of a census", in_quotes(name)),
        fmt::format("choose from {} and the parameters of `for`", fmt::join(kFactNames, ", ")));
  };
  read(statistics, where, input_of, [&](ExpressionView condition) {
    return !family->ranked && std::ranges::all_of(condition, [&](const ExpressionNode& node) {
      return node.operation != Operation::kName || input_of(node.name) >= kFactNames.size();
    });
  });
  for (u32 fact = 0; fact < kFactNames.size(); ++fact) facts.wanted[fact] = reads(fact);
  place = std::bind_front(&GameFamily::place, family);
}

bool CensusQuestion::is_plain() const {
  return family->ranked && !asked_filter &&
         std::ranges::all_of(columns, [](const Statistic& column) {
           return column.input && *column.input <= static_cast<u32>(Fact::kPreperiod);
         });
}

void CensusQuestion::list_games(Window keys, FactColumns& found) const {
  const Parameters& parameters = family->parameters;
  found.failure.clear();
  found.checked_in_part.clear();
  found.indices.resize(keys.count);
  std::iota(found.indices.begin(), found.indices.end(), keys.first - 1);
  found.columns.resize(kFactNames.size() + parameters.names().size());
  for (std::vector<u64>& column : found.columns) column.clear();
  for (std::size_t row = 0; !parameters.names().empty() && row < keys.count; ++row) {
    std::size_t column = kFactNames.size();
    for (const u64 value : parameters.values(found.indices[row]))
      found.columns[column++].push_back(value);
  }
  ColumnAnswers(*this).filter_early(found);
}

std::optional<std::size_t> CensusQuestion::check(const FactColumns& found, const Rows& rows,
                                                 u64 key) const {
  const auto place_in_list = std::ranges::lower_bound(found.indices, key - 1);
  const bool is_listed = place_in_list != found.indices.end() && *place_in_list == key - 1;
  const auto row = static_cast<std::size_t>(place_in_list - found.indices.begin());
  const std::vector<u64> parameters = family->parameters.values(key - 1);
  const auto value_of = [&](u32 column) {
    return column < kFactNames.size() ? found.columns[column][row]
                                      : parameters[column - kFactNames.size()];
  };
  const bool is_built = passes_exactly(true, value_of);
  if (is_built && !is_listed)
    throw Mismatch(place(key - 1) + ": the back end drops this game, and the reference keeps it");
  compare(rows, key - 1, is_built ? values_exactly(value_of) : std::vector<i128>());
  return is_listed ? std::optional(row) : std::nullopt;
}

}  // namespace nimbit
