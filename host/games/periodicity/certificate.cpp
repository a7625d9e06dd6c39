#include "host/games/periodicity/certificate.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "host/base/numbers.hpp"
#include "host/games/certificate/stored.hpp"

namespace nimbit::periodic {
namespace {

using namespace stored;

Json write_iteration(const Iteration& iteration) {
  const std::optional<u64> settled = iteration.settled_step();
  const u64 steps = settled.value_or(iteration.sets.size() - 1);
  const std::optional<bool> reflexive = iteration.is_reflexive();
  Json iterates = Json::array();
  for (const Table& set : std::span(iteration.sets).first(steps + 1)) {
    iterates.push_back(
        {{"preperiod", std::to_string(set.threshold())}, {"period", std::to_string(set.period())}});
  }
  return {{"method", "star"},
          {"game", as_game(iteration.sets[0])},
          {"misere", iteration.misere},
          {"strategy", write_list(iteration.sets, write_set)},
          {"steps", std::to_string(steps)},
          {"proved", settled.has_value()},
          {"reflexive", reflexive ? Json(*reflexive) : Json()},
          {"iterates", iterates},
          {"limit", as_game(iteration.sets[steps])}};
}

// Its game is the list of the limit's minimal moves.
Json write_limit(const Table& limit, const Deadline& deadline) {
  std::vector<std::string> moves;
  for (const Point& move : minimal_moves(limit, deadline))
    moves.push_back(fmt::format("({})", fmt::join(std::span(move).first(limit.axes.size()), ",")));
  return {{"method", "limit"},
          {"game", fmt::to_string(fmt::join(moves, " "))},
          {"strategy", write_set(limit)},
          {"proved", true}};
}

}  // namespace

Json write_set(const Table& set) {
  Json object;
  for (const Periodicity& axis : set.axes) {
    object["thresholds"].push_back(fmt::to_string(axis.preperiod));
    object["periods"].push_back(fmt::to_string(axis.period));
  }
  std::string cells;
  for (const u32 value : set.values) cells += value != 0 ? '1' : '0';
  object["cells"] = cells;
  return object;
}

Table read_set(const Json& set, std::size_t most_heaps, char member) {
  const std::vector<i64> thresholds = read_vector(set.at("thresholds"));
  const std::vector<i64> periods = read_vector(set.at("periods"));
  require(!periods.empty() && periods.size() <= most_heaps && thresholds.size() == periods.size() &&
              std::ranges::min(thresholds) >= 0 && std::ranges::min(periods) > 0,
          "has a set with impossible thresholds or periods");
  Table table;
  for (std::size_t axis = 0; axis < periods.size(); ++axis) {
    table.axes.push_back({.period = static_cast<u64>(periods[axis]),
                          .preperiod = static_cast<u64>(thresholds[axis])});
  }
  for (const char cell : set.at("cells").get_ref<const std::string&>())
    table.values.push_back(cell == member ? 1 : 0);
  return table;
}

std::string certificate_of(const Iteration& iteration) {
  return text_of(write_iteration(iteration));
}

std::string certificate_of_limit(const Table& limit) {
  return text_of(write_limit(limit, Deadline()));
}

Reproved check_iteration(const Json& file, const Deadline& deadline) {
  const Iteration iteration{
      .misere = file.at("misere"),
      .sets = read_list(file.at("strategy"), [](const Json& set) { return read_set(set, 1); })};
  require(!iteration.sets.empty(), "has no set");
  u64 cases = 0;
  for (std::size_t step = 0; step < iteration.sets.size(); ++step) {
    const Table& set = iteration.sets[step];
    check_least_form(set);
    require(set.values[0] == 0, "has the zero move");
    if (step > 0)
      cases += check_p_positions(iteration.sets[step - 1], set, iteration.misere, deadline);
  }
  const Json contents = write_iteration(iteration);
  compare(file, contents);
  return {.scope = fmt::format(
              "all heaps: the {}star iterates of {}{} step {}", iteration.misere ? "misere " : "",
              abridged(as_game(iteration.sets[0])), contents["proved"] ? " settle at" : " up to",
              contents["steps"].get<std::string>()),
          .cases = cases,
          .remark = fmt::format("proved again, in {} cases", cases)};
}

Reproved check_limit(const Json& file, const Deadline& deadline) {
  const Table limit = read_set(file.at("strategy"), kMostHeaps);
  const u64 cases = check_p_positions(limit, limit, /*misere=*/true, deadline);
  const Json contents = write_limit(limit, deadline);
  require(std::ranges::max(limit.values) > 0, "has no move");
  compare(file, contents);
  return {.scope = fmt::format("all positions: the misere limit of the minimal moves {}",
                               abridged(contents["game"].get<std::string>())),
          .cases = cases,
          .remark = fmt::format("proved again, in {} cases", cases)};
}

}  // namespace nimbit::periodic
