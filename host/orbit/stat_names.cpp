#include "host/orbit/stat_names.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>

#include "host/base/errors.hpp"
#include "host/base/numbers.hpp"

namespace nimbit {
namespace {

// In the order of StatKind.
constexpr std::array<std::string_view, 18> kNames{
    "N",     "phi",   "lambda", "omega", "root",  "prime",   "order", "period", "sign",
    "index", "cycle", "cosets", "m",     "steps", "coaches", "full",  "sum",    "go"};
constexpr std::string_view kTermPrefix = "term:";

}  // namespace

Stat parse_stat(std::string_view name, bool of_orbits) {
  const auto kind = static_cast<StatKind>(std::ranges::find(kNames, name) - kNames.begin());
  const bool is_term = name.starts_with(kTermPrefix);
  const auto known = std::span(kNames).first(
      static_cast<std::size_t>(of_orbits ? StatKind::kTerm : StatKind::kArgument));
  if (std::ranges::count(known, name) > 0) return {kind, 0};
  if (is_term && of_orbits)
    return {StatKind::kTerm, parse_number(name.substr(kTermPrefix.size()), "the K of term:K")};
  throw Refusal(
      fmt::format("{} is not a statistic{}", in_quotes(name),
                  is_term || kind != StatKind::kTerm ? " of orders, only of sweep" : ""),
      fmt::format("choose from {}{}", fmt::join(known, ", "), of_orbits ? " and term:K" : ""));
}

std::string name_of(Stat stat) {
  if (stat.kind == StatKind::kTerm) return fmt::format("{}{}", kTermPrefix, stat.index);
  return std::string(kNames.at(static_cast<std::size_t>(stat.kind)));
}

std::vector<Stat> parse_stats(std::string_view text) {
  std::vector<Stat> stats;
  for (const std::string_view name : split(text, ",")) stats.push_back(parse_stat(name, true));
  return stats;
}

}  // namespace nimbit
