#include "host/orbit/stat_names.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>

#include "host/base/errors.hpp"
#include "host/base/numbers.hpp"

namespace nimbit {
namespace {

constexpr std::array<std::string_view, 6> kNames{"steps",   "period", "order",
                                                 "coaches", "sum",    "go"};
constexpr std::string_view kTermPrefix = "term:";
constexpr std::size_t kMostStats = 32;

Stat parse_stat(std::string_view name) {
  if (name.starts_with(kTermPrefix)) {
    return {StatKind::kTerm, parse_number(name.substr(kTermPrefix.size()), "the K of term:K")};
  }
  const auto* found = std::ranges::find(kNames, name);
  if (found == kNames.end()) {
    throw Refusal(fmt::format("{} is not a statistic", in_quotes(name)),
                  fmt::format("choose from {} and term:K", fmt::join(kNames, ", ")));
  }
  return {static_cast<StatKind>(found - kNames.begin()), 0};
}

}  // namespace

std::string name_of(Stat stat) {
  if (stat.kind == StatKind::kTerm) return fmt::format("{}{}", kTermPrefix, stat.index);
  return std::string(kNames.at(static_cast<std::size_t>(stat.kind)));
}

std::vector<Stat> parse_stats(std::string_view text) {
  std::vector<Stat> stats;
  for (const std::string_view name : split(text, ",")) {
    const Stat stat = parse_stat(name);
    if (std::ranges::find(stats, stat) != stats.end()) {
      throw Refusal(fmt::format("`stat` names {} twice", name_of(stat)), "give it once");
    }
    if (stats.size() == kMostStats) {
      throw Refusal(fmt::format("`stat` takes at most {} statistics", kMostStats),
                    "split the sweep");
    }
    stats.push_back(stat);
  }
  return stats;
}

}  // namespace nimbit
