#include "host/games/periodicity/checker.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <numeric>

#include "host/base/flint.hpp"

namespace nimbit::periodic {
namespace {

// Calls visit(cell, coordinate, stride) for each cell of a box, where `stride` is the distance to
// the next cell along the axis.
template <class Visit>
void for_each_along(const std::vector<u64>& box, std::size_t axis, Visit visit) {
  const u64 outer = std::accumulate(box.data(), &box[axis], u64{1}, std::multiplies{});
  const u64 stride =
      std::accumulate(&box[axis] + 1, box.data() + box.size(), u64{1}, std::multiplies{});
  for (u64 cell = 0; cell < outer * box[axis] * stride;) {
    for (u64 coordinate = 0; coordinate < box[axis]; ++coordinate) {
      for (u64 i = 0; i < stride; ++i) visit(cell++, coordinate, stride);
    }
  }
}

// Whether the set has this threshold and this period along the axis.
bool repeats(const Table& set, std::size_t axis, u64 threshold, u64 period) {
  bool holds = true;
  for_each_along(set.sides(), axis, [&](u64 cell, u64 x, u64 stride) {
    if (!holds || x < threshold) return;
    holds = set.values[cell] == set.values[cell + (set.axes[axis].fold(x + period) - x) * stride];
  });
  return holds;
}

// The coefficients of a power series in a box, in C order. FLINT holds a small number as itself.
using Series = std::vector<fmpz>;

// The series that has the term x^m for each member m of the set.
Series series_of(const Table& set, const std::vector<u64>& box, u64 cells) {
  const std::vector<u64> sides = set.sides();
  Series series(cells);
  for (std::size_t axis = 0; axis < box.size(); ++axis) {
    for_each_along(box, axis, [&](u64 cell, u64 x, u64 /*stride*/) {
      series[cell] =
          static_cast<fmpz>(static_cast<u64>(series[cell]) * sides[axis] + set.axes[axis].fold(x));
    });
  }
  for (fmpz& place : series) place = set.values[static_cast<u64>(place)];
  return series;
}

// Multiplies the series by 1 - x^p for the set's period p along each axis. Nothing is then left
// outside the folded box, and the zeros at the end are dropped.
Series numerator(Series series, const Table& set, const std::vector<u64>& box) {
  for (std::size_t axis = 0; axis < box.size(); ++axis) {
    const Series before = series;
    for_each_along(box, axis, [&](u64 cell, u64 x, u64 stride) {
      if (x >= set.period(axis)) series[cell] -= before[cell - set.period(axis) * stride];
    });
  }
  while (series.size() > 1 && series.back() == 0) series.pop_back();
  return series;
}

// Divides the series by 1 - x^step along the axis.
void divide(Series& series, const std::vector<u64>& box, std::size_t axis, u64 step) {
  for_each_along(box, axis, [&](u64 cell, u64 x, u64 stride) {
    if (x >= step) series[cell] += series[cell - step * stride];
  });
}

}  // namespace

void check_least_form(const Table& set) {
  double cells = 1;
  for (const u64 side : set.sides()) cells *= static_cast<double>(side);
  if (cells != static_cast<double>(set.values.size()) ||
      std::ranges::count(set.axes, 0U, &Periodicity::period) > 0)
    throw Mismatch("a set does not have the cells of its thresholds and periods");
  for (std::size_t axis = 0; axis < set.axes.size(); ++axis) {
    const u64 threshold = set.threshold(axis);
    const u64 period = set.period(axis);
    bool is_least = threshold == 0 || !repeats(set, axis, threshold - 1, period);
    for (u64 parts = 2; parts <= period && is_least; ++parts)
      is_least = period % parts != 0 || !repeats(set, axis, threshold, period / parts);
    if (!is_least) throw Mismatch("a threshold or a period of a set is not the least");
  }
}

// The number of moves from a position into the set is a coefficient of the product of two series.
// The product of their numerators fits the box, so they multiply as polynomials in one variable.
u64 check_p_positions(const Table& moves, const Table& set, bool misere, const Deadline& deadline) {
  constexpr u64 kStepsForACell = 64;
  if (moves.axes.empty() || moves.axes.size() != set.axes.size())
    throw Mismatch("two sets do not have the same number of heaps");
  check_least_form(moves);
  check_least_form(set);
  std::vector<u64> box;
  double volume = 1;
  for (std::size_t axis = 0; axis < set.axes.size(); ++axis) {
    // With the origin added, the set's threshold is at least 1.
    box.push_back(moves.threshold(axis) + std::max<u64>(set.threshold(axis), 1) +
                  2 * std::lcm(moves.period(axis), set.period(axis)));
    volume *= static_cast<double>(box.back());
  }
  require_room(volume);
  const auto cells = static_cast<u64>(volume);
  deadline.spend(kStepsForACell * cells);
  Series p_positions = series_of(set, box, cells);
  if (!misere) p_positions[0] = 1;
  Series moves_below = series_of(moves, box, cells);
  Series a = numerator(moves_below, moves, box);
  Series b = numerator(p_positions, set, box);
  if (a.size() < b.size()) a.swap(b);
  Series moves_to_p(cells);
  deadline.check();
  clean_flint_at_thread_exit();
  _fmpz_poly_mul(moves_to_p.data(), a.data(), std::ssize(a), b.data(), std::ssize(b));
  for (std::size_t axis = 0; axis < box.size(); ++axis) {
    divide(moves_to_p, box, axis, moves.period(axis));
    divide(moves_to_p, box, axis, set.period(axis));
    divide(moves_below, box, axis, 1);
  }
  for (u64 cell = 0; cell < cells; ++cell) {
    const bool is_p = moves_to_p[cell] == 0 && (!misere || moves_below[cell] > 0);
    if (is_p == (p_positions[cell] == 1)) continue;
    throw Mismatch(fmt::format(
        "what a set says of the position ({}) does not follow from its options",
        fmt::join(std::span<const u64>(position_of(cell, box)).first(box.size()), ",")));
  }
  return cells;
}

// A member outside the folded box is not minimal, since the set has the one a period before it.
std::vector<Point> minimal_moves(const Table& set, const Deadline& deadline) {
  const std::vector<u64> sides = set.sides();
  std::vector<Point> minimal;
  for (u64 cell = 0; cell < set.values.size(); ++cell) {
    if (set.values[cell] != 0) add_if_minimal(position_of(cell, sides), minimal, deadline);
  }
  return minimal;
}

// Let the moves have the preperiod s, and let the values rise by D in the common period L, from s'
// on. Without a saltus, the lemma applies to the heaps of each value. With one, let B be D more
// than the largest value before s' + L, and let all values from the heap t on exceed B. If the rule
// holds for a heap x >= t + s, then it holds for x + L. For x reaches each value up to B by a move
// of at least s, which stays a move when L is added. And a larger value v lies past s' + L, so x +
// L has a move to v just if x has a move to v - D.
u128 heaps_to_check(const Table& moves, const Table& values) {
  const u128 common = std::lcm(moves.period(), values.period());
  u128 settled = values.threshold() + common;
  if (values.saltus > 0) {
    const u32 least = std::ranges::min(std::span(values.values).subspan(values.threshold()));
    const u128 rise = common / values.period() * values.saltus;
    const u128 bound = std::ranges::max(values.values) + 2 * rise - values.saltus;
    settled = values.threshold() + ((bound - least) / values.saltus + 1) * values.period();
  }
  return settled + moves.threshold() + common;
}

// A heap reaches by moves past the preperiod all that the heap a period before it reaches so, and
// what one period of these moves adds. So the heaps of each residue class are taken together.
u64 check_grundy_values(const Table& moves, const Table& values, bool misere,
                        const Deadline& deadline) {
  require_room(static_cast<double>(heaps_to_check(moves, values)));
  const u64 heaps = low_word(heaps_to_check(moves, values));
  const std::vector<u64> listed = members_below(moves, moves.side());
  std::vector<u64> grundy(heaps);
  for (u64 heap = 0; heap < heaps; ++heap) grundy[heap] = std::min(values.at(heap), heaps);
  std::vector<u64> near_to(heaps + 2, kMaxU64);  // the last heap to reach a value by a short move
  std::vector<u64> far_in(heaps + 2, kMaxU64);   // the last class to reach it by a long one
  for (u64 residue = 0; residue < moves.period(); ++residue) {
    u64 least_not_far = 0;
    for (u64 heap = residue; heap < heaps; heap += moves.period()) {
      deadline.spend(listed.size() + 1);
      for (const u64 move : listed) {
        if (move > heap) break;
        if (move < moves.threshold()) near_to[grundy[heap - move]] = heap;
        if (move >= moves.threshold()) far_in[grundy[heap - move]] = residue;
      }
      while (far_in[least_not_far] == residue) ++least_not_far;
      u64 expected = least_not_far;
      while (far_in[expected] == residue || near_to[expected] == heap) ++expected;
      if (misere && (listed.empty() || heap < listed[0])) expected = 1;
      if (grundy[heap] != expected)
        throw Mismatch(
            fmt::format("the value of the heap {} does not follow from its options", heap));
    }
  }
  return heaps;
}

}  // namespace nimbit::periodic
