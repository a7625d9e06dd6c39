#include "host/games/periodicity/table.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <map>

#include "host/base/machine.hpp"

namespace nimbit::periodic {
namespace {

constexpr u64 kShortestRun = 3;  // that is written as a range

using Runs = std::vector<std::pair<u64, u64>>;  // each has its first and its last number

// The runs of consecutive numbers n < `count` for which the set has the member `offset` + n.
Runs runs_of(const Table& set, u64 offset, u64 count) {
  Runs runs;
  for (u64 n = 0; n < count; ++n) {
    if (set.at(offset + n) == 0) continue;
    if (runs.empty() || runs.back().second + 1 != n) runs.emplace_back(n, n);
    runs.back().second = n;
  }
  return runs;
}

void add_head(const Table& set, std::vector<std::string>& items) {
  constexpr u64 kLongestRange = 1 << 20;  // that the notation allows
  for (const auto& [first, last] : runs_of(set, 0, set.threshold())) {
    const u64 length = last - first + 1;
    if (length > kLongestRange) {
      items.push_back(fmt::format("(k : {}<=k<={})", first, last));
    } else if (length >= kShortestRun) {
      items.push_back(fmt::format("{}..{}", first, last));
    } else {
      for (u64 move = first; move <= last; ++move) items.push_back(std::to_string(move));
    }
  }
}

void add_tail(const Table& set, std::vector<std::string>& items) {
  // To read a condition back, nimbit tries it on every heap, so a set gets only a few conditions.
  constexpr std::size_t kMostConditions = 64;
  const u64 start = set.threshold();
  const u64 period = set.period();
  const Runs residues = runs_of(set, round_up(start, period), period);
  std::map<u64, std::string> families;  // by their least moves
  const auto least = [&](u64 residue) {
    return residue + round_up(minus_or_zero(start, residue), period);
  };
  for (const auto& [first, last] : residues) {
    if (last - first + 1 >= kShortestRun && residues.size() <= kMostConditions) {
      families.emplace(
          least(first),
          fmt::format("(k : {}{}k%{}<={})", start > 1 ? fmt::format("k>={} && ", start) : "",
                      first > 0 ? fmt::format("{}<=", first) : "", period, last));
      continue;
    }
    for (u64 residue = first; residue <= last; ++residue) {
      const i64 offset = static_cast<i64>(least(residue)) - static_cast<i64>(period);
      families.emplace(least(residue),
                       fmt::format("{}k{}", period > 1 ? std::to_string(period) : "",
                                   offset != 0 ? fmt::format("{:+}", offset) : ""));
    }
  }
  for (auto& family : families) items.push_back(std::move(family.second));
}

}  // namespace

std::vector<u64> Table::sides() const {
  std::vector<u64> all(axes.size());
  for (std::size_t axis = 0; axis < all.size(); ++axis) all[axis] = side(axis);
  return all;
}

u32 Table::at(const Point& position) const {
  u64 cell = 0;
  for (std::size_t axis = 0; axis < axes.size(); ++axis)
    cell = cell * side(axis) + axes[axis].fold(position[axis]);
  return values[cell];
}

void require_room(double cells) {
  constexpr double kBytesForACell = 48;
  constexpr double kFewCells = 1 << 20;
  if (cells > kMostCellsOfAProof) {
    throw Undecided(
        fmt::format("a proof needs a table of {:.2g} cells or more, and the limit is 2^26", cells));
  }
  if (cells > kFewCells)
    require_memory(kBytesForACell * cells, "this proof", "use a machine with more");
}

Table fold_members(std::span<const u64> members, u64 length) {
  std::vector<u8> is_member(length);
  for (const u64 member : members) {
    if (member >= length) break;
    is_member[member] = 1;
  }
  Table set{{guess_periodicity(length, [&](u64 heap) { return is_member[heap]; })}};
  set.values.assign(is_member.data(), is_member.data() + set.side());
  return set;
}

std::vector<u64> members_below(const Table& set, u64 length) {
  std::vector<u64> members;
  for (u64 heap = 0; heap < std::min(length, set.side()); ++heap) {
    if (set.values[heap] != 0) members.push_back(heap);
  }
  auto next = static_cast<std::size_t>(std::ranges::lower_bound(members, set.threshold()) -
                                       members.begin());
  members.reserve(next + (members.size() - next) * divide_up(length, set.period()));
  for (; next < members.size() && members[next] + set.period() < length; ++next)
    members.push_back(members[next] + set.period());
  return members;
}

void add_if_minimal(const Point& move, std::vector<Point>& minimal, const Deadline& deadline) {
  const auto is_below = [&](const Point& other) {
    deadline.tick();
    return std::ranges::equal(other, move, std::less_equal{});
  };
  if (std::ranges::none_of(minimal, is_below)) minimal.push_back(move);
}

std::string as_game(const Table& set) {
  std::vector<std::string> items;
  add_head(set, items);
  add_tail(set, items);
  return items.empty() ? "{}" : fmt::to_string(fmt::join(items, ", "));
}

}  // namespace nimbit::periodic
