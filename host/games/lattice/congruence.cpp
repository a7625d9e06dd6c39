#include "host/games/lattice/congruence.hpp"

#include <map>
#include <numeric>
#include <set>
#include <unordered_map>

#include "host/games/lattice/proof.hpp"
#include "host/games/lattice/table.hpp"

namespace nimbit::lattice {
namespace {

Quotient quotient_of(const NimValues& nim) {
  std::set<i64> span{0};
  for (const i64 value : nim.values) {
    for (const i64 known : std::set(span)) span.insert(known ^ value);
  }
  return {.order = span.size(), .p_classes = 1};
}

// Refines the partition by outcome. After a round, two cells share a class if their outcomes agree
// under every shift below 2 * step along the axis. Shifts commute, so one pass per axis is enough.
Quotient quotient_of(const Folding& folding, const Deadline& deadline) {
  const Vec sizes = folding.sizes();
  const Vec strides = strides_of(sizes);
  std::vector<u32> classes(folding.cells.size());
  std::ranges::transform(folding.cells, classes.begin(), as_cell);
  std::vector<u32> finer(classes.size());
  for (std::size_t axis = 0; axis < sizes.size(); ++axis) {
    for (i64 step = 1; step < sizes[axis]; step *= 2) {
      std::unordered_map<u64, u32> numbers;
      for (std::size_t cell = 0; cell < classes.size(); ++cell) {
        deadline.tick();
        const i64 entry = static_cast<i64>(cell) / strides[axis] % sizes[axis];
        const auto shifted =
            cell + static_cast<u64>((folding.fold(axis, entry + step) - entry) * strides[axis]);
        const u64 pair = u64{classes[cell]} << 32 | classes[shifted];
        finer[cell] = numbers.try_emplace(pair, static_cast<u32>(numbers.size())).first->second;
      }
      classes.swap(finer);
    }
  }
  std::map<Outcome, std::set<u32>> by_outcome;
  for (std::size_t cell = 0; cell < classes.size(); ++cell)
    by_outcome[folding.cells[cell]].insert(classes[cell]);
  const u64 p_classes = by_outcome[Outcome::kP].size();
  return {.order = p_classes + by_outcome[Outcome::kN].size(), .p_classes = p_classes};
}

// Finds the witness of least sum in the box. is_p(first, r) tests p + r if `first`, else q + r.
template <class IsP>
std::optional<Witness> least_in(const Vec& sizes, const Deadline& deadline, IsP is_p) {
  std::optional<Witness> best;
  i64 least = std::numeric_limits<i64>::max();
  Vec r(sizes.size());
  do {
    deadline.tick();
    const i64 sum = std::reduce(r.begin(), r.end());
    if (sum >= least || is_p(true, r) == is_p(false, r)) continue;
    least = sum;
    best = {widen(r), is_p(true, r)};
  } while (least > 0 && advance(r, sizes));
  return best;
}

std::optional<Witness> witness_in(const FiniteRules& game, const Pieces& pieces, const LongPoint& p,
                                  const LongPoint& q, const Deadline& deadline) {
  const Polyhedron everywhere(game.dimensions);
  Vec residue(game.dimensions);
  do {
    for (const Region& first : regions(game, pieces, everywhere, plus(p, residue), deadline)) {
      for (const Region& second : regions(game, pieces, first.points, plus(q, residue), deadline)) {
        if ((first.kind == Kind::kP) == (second.kind == Kind::kP)) continue;
        LongPoint r = second.points.least_point();
        for (std::size_t i = 0; i < r.size(); ++i) r[i] = r[i] * pieces.periods[i] + residue[i];
        return Witness{r, first.kind == Kind::kP};
      }
    }
  } while (advance(residue, pieces.periods));
  return std::nullopt;
}

}  // namespace

std::optional<Quotient> quotient_of(const Strategy& strategy, const Deadline& deadline) {
  if (const auto* nim = std::get_if<NimValues>(&strategy)) return quotient_of(*nim);
  if (const auto* folding = std::get_if<Folding>(&strategy)) return quotient_of(*folding, deadline);
  return std::nullopt;
}

std::optional<Witness> witness_by_strategy(const FiniteRules& game, const Strategy& strategy,
                                           const LongPoint& p, const LongPoint& q,
                                           const Deadline& deadline) {
  if (const auto* pieces = std::get_if<Pieces>(&strategy))
    return witness_in(game, *pieces, p, q, deadline);
  const std::optional<Folding> folding = as_folding(strategy);
  const Vec sizes = folding->sizes();
  const std::array folded{folding->fold(q), folding->fold(p)};
  return least_in(sizes, deadline, [&](bool first, const Vec& r) {
    Vec x = plus(folded[first ? 1 : 0], r);
    for (std::size_t axis = 0; axis < x.size(); ++axis) x[axis] = folding->fold(axis, x[axis]);
    return folding->cells[cell_at(x, sizes)] == Outcome::kP;
  });
}

std::optional<Witness> witness_by_table(const FiniteRules& game, const LongPoint& p,
                                        const LongPoint& q, const Deadline& deadline) {
  constexpr double kMostSeconds = 2e7 / 3e8;
  constexpr double kMostBytes = 1e8;
  std::array<Vec, 2> small;
  Vec larger;
  for (std::size_t axis = 0; axis < game.dimensions; ++axis) {
    if (p[axis] > kLargestEntry || q[axis] > kLargestEntry) return std::nullopt;
    small[0].push_back(q[axis].get_si());
    small[1].push_back(p[axis].get_si());
    larger.push_back(std::max(small[0].back(), small[1].back()));
  }
  for (i64 side = 1;; side *= 2) {
    const Vec sizes(game.dimensions, side);
    const Reach reach = reach_from(game, plus(larger, corner_of(sizes)));
    if (reach.seconds > kMostSeconds || reach.bytes > kMostBytes) return std::nullopt;
    general::Evaluator evaluator(game, game.play, reach.layout);
    auto witness = least_in(sizes, deadline, [&](bool first, const Vec& r) {
      return evaluator.outcome(plus(small[first ? 1 : 0], r), deadline) == Outcome::kP;
    });
    if (witness) return witness;
  }
}

}  // namespace nimbit::lattice
