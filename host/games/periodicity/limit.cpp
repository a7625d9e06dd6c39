// The search for the limit of the misere star operator.
#include <numeric>

#include "host/games/periodicity/search.hpp"
#include "kernels/base/error.hpp"
#include "kernels/move_sieve/cpu/outcome_sieve.hpp"
#include "kernels/rows/intervals.hpp"

namespace nimbit::periodic {
namespace {

// No entry falls as k grows, so this is the only member that can be a minimal move.
Point first_member(const Family& family) {
  Point first{};
  std::ranges::transform(family.entries, first.begin(), [&](const Polynomial& entry) {
    const u128 sum = std::accumulate(entry.begin(), entry.end(), u128{0});
    return low_word(std::min<u128>(sum / family.divisor, kMaxU64));
  });
  return first;
}

// Whether each move of the family outside the cube with this side is above one of `minimal`.
bool is_covered(const GeneralFamily& family, u64 side, std::vector<Point> minimal,
                const Deadline& deadline) {
  const std::size_t known = minimal.size();
  std::array<Interval, GeneralFamily::kMostVariables> variables;
  for (std::size_t i = 0; i < variables.size(); ++i) variables[i].low = family.starts[i];
  for (std::size_t outside = 0; outside < family.entries.size(); ++outside) {
    Point least{};
    for (std::size_t axis = 0; axis < family.entries.size(); ++axis) {
      least[axis] = static_cast<u64>(std::clamp<i128>(
          bounds_of(family.entries[axis], variables).low, axis == outside ? side : 0, kMaxU64));
    }
    add_if_minimal(least, minimal, deadline);
  }
  return minimal.size() == known;
}

std::vector<Point> minimal_moves_of(const MoveSet& game, const Deadline& deadline) {
  constexpr u64 kMostCellsListed = 1 << 22;
  MoveSet listed{.dimensions = game.dimensions, .moves = game.moves, .general = game.general};
  std::ranges::transform(game.families, std::back_inserter(listed.moves), first_member);
  if (game.primes) listed.moves.push_back({2});
  const Watch watch{.deadline = deadline};
  listed = as_finite_list(listed, watch).value_or(listed);
  for (std::vector<u64> box(game.dimensions, 2); count_cells(box) <= kMostCellsListed;
       box.assign(box.size(), 2 * box[0])) {
    deadline.tick(count_cells(box));
    const CellList in_box = list_moves(listed, box, false, watch);
    for (const u64 cell : *in_box) listed.moves.push_back(position_of(cell, box));
    listed.sort_moves();
    std::vector<Point> minimal;
    for (const Point& move : listed.moves) add_if_minimal(move, minimal, deadline);
    const auto adds_none = [&](const GeneralFamily& family) {
      return is_covered(family, box[0], minimal, deadline);
    };
    if (!minimal.empty() && std::ranges::all_of(listed.general, adds_none)) return minimal;
  }
  throw Undecided("nimbit cannot tell which moves of the game's families are minimal",
                  "list the minimal moves, which are all that the limit depends on");
}

// The cells of the limit in a box that holds the minimal moves, ascending.
std::vector<u64> sieve_limit(const std::vector<Point>& minimal, const std::vector<u64>& box,
                             const Deadline& deadline) {
  constexpr u64 kCellsBetweenLooks = 1 << 16;
  constexpr u64 kStepsForACell = 8;
  const auto moves = std::make_shared<std::vector<u64>>();
  for (const Point& move : minimal) moves->push_back(cell_of(move, box));
  const Geometry geometry(
      TableJob{.sizes = box, .moves = {}, .play = {.misere = true}, .move_cells = moves});
  cpu::OutcomeSieve sieve(geometry, {.reflexive = true}, nullptr);
  std::vector<u64> members;
  for (u64 first = 0; first < geometry.cells(); first += kCellsBetweenLooks) {
    const u64 work = sieve.work();
    const CellBlock block = sieve.next(std::min(kCellsBetweenLooks, geometry.cells() - first));
    block.for_each_odd([&](u64 cell) { members.push_back(cell); });
    deadline.spend(kStepsForACell * block.count() + kTileWords * (sieve.work() - work) / 8);
  }
  return members;
}

// Guesses how the slices across an axis repeat.
Periodicity guess_along(std::size_t axis, const std::vector<u64>& members,
                        const std::vector<u64>& box) {
  const u64 slice_cells = count_cells(box) / box[axis];
  std::vector<u64> slice_box = box;
  slice_box[axis] = 1;
  std::string slices(count_cells(box), '0');
  for (const u64 cell : members) {
    Point position = position_of(cell, box);
    const u64 slice = std::exchange(position[axis], 0);
    slices[slice * slice_cells + cell_of(position, slice_box)] = '1';
  }
  return guess_periodicity(box[axis], [&](u64 slice) {
    return std::string_view(slices).substr(slice * slice_cells, slice_cells);
  });
}

}  // namespace

Proved prove_limit(const MoveSet& game, const Deadline& deadline) {
  NIMBIT_ASSERT(game.dimensions <= kMostHeaps);
  const std::vector<Point> minimal = minimal_moves_of(game, deadline);
  std::vector<double> sides(game.dimensions);
  for (const Point& move : minimal) {
    for (std::size_t axis = 0; axis < sides.size(); ++axis)
      sides[axis] = std::max(sides[axis], 4 * static_cast<double>(move[axis]) + 8);
  }
  for (;;) {
    require_room(std::accumulate(sides.begin(), sides.end(), 1.0, std::multiplies{}));
    const std::vector<u64> box(sides.begin(), sides.end());
    const std::vector<u64> members = sieve_limit(minimal, box, deadline);
    Table limit;
    for (std::size_t axis = 0; axis < box.size(); ++axis) {
      limit.axes.push_back(guess_along(axis, members, box));
      if (2 * limit.side(axis) >= box[axis]) sides[axis] = std::ceil(1.5 * sides[axis]);
    }
    if (!std::ranges::equal(sides, box)) continue;
    const std::vector<u64> folded = limit.sides();
    limit.values.resize(count_cells(folded));
    for (const u64 cell : members) {
      const Point position = position_of(cell, box);
      if (fits_box(position, folded)) limit.values[cell_of(position, folded)] = 1;
    }
    const u64 cases = check_p_positions(limit, limit, /*misere=*/true, deadline);
    if (minimal_moves(limit, deadline) != minimal)
      throw Mismatch("the limit does not have the minimal moves of the game");
    return {.table = std::move(limit), .cases = cases};
  }
}

}  // namespace nimbit::periodic
