// Guesses a periodic strategy, or the Grundy values of heaps. From a table, it hashes the slices
// across each axis and looks for a period at the far end. For a squarefree game it takes the period
// 2, and raises the thresholds wherever the proof fails, adding one kind of heap at a time.
#include <set>
#include <utility>

#include "host/games/lattice/guess.hpp"
#include "host/games/lattice/proof.hpp"

namespace nimbit::lattice {
namespace {

// A heap game that needs a higher threshold very likely has an infinite quotient.
constexpr i64 kHighestHeapThreshold = 24;

u64 scramble(u64 word) {
  word = (word + 1) * 0x9E37'79B9'7F4A'7C15;
  word = (word ^ word >> 31) * 0xD6E8'FEB8'6659'FD93;
  return word ^ word >> 32;
}

// A hash of each slice across the axis, the farthest first.
std::vector<u64> hash_slices(const Outcomes& table, std::size_t axis) {
  const auto stride = static_cast<u64>(strides_of(table.sizes)[axis]);
  std::vector<u64> hashes(static_cast<std::size_t>(table.sizes[axis]));
  for (u64 cell = 0, first = 0; cell < table.cells.size(); first += stride) {
    for (std::size_t slice = hashes.size(); slice-- > 0;) {
      for (u64 i = 0; i < stride; ++i)
        hashes[slice] += as_cell(table.cells[cell++]) * scramble(first + i);
    }
  }
  return hashes;
}

std::vector<std::size_t> lightest_first(const FiniteRules& game) {
  std::vector<std::size_t> axes(game.dimensions);
  std::iota(axes.begin(), axes.end(), 0);
  std::ranges::stable_sort(axes, {}, [&](std::size_t axis) { return game.weights[axis]; });
  return axes;
}

// Restricts the game to these axes, in this order. No move may lead from them to another axis.
FiniteRules on_axes(const FiniteRules& game, std::span<const std::size_t> axes) {
  const auto keep = [&](const std::vector<Vec>& list) {
    std::vector<Vec> kept;
    for (Vec others : list) {
      Vec part;
      for (const std::size_t axis : axes) part.push_back(std::exchange(others[axis], 0));
      if (is_zero(others)) kept.push_back(std::move(part));
    }
    std::ranges::sort(kept);
    return kept;
  };
  return {.dimensions = axes.size(),
          .moves = keep(game.moves),
          .play = game.play,
          .defeated = keep(game.defeated)};
}

// The heaviest heap must come first, so that a move leads to an earlier cell even after folding.
void fill_folded(const FiniteRules& game, Folding& folding, const Deadline& deadline) {
  const Vec sizes = folding.sizes();
  const Vec strides = strides_of(sizes);
  const std::vector<SparseRule> rules = sparse_rules(game);
  std::vector<Kind> kinds(cell_at(corner_of(sizes), sizes) + 1);
  for (const Vec& x : game.defeated) kinds[cell_at(x, sizes)] = Kind::kOffBoard;
  folding.cells.assign(kinds.size(), Outcome::kN);
  Vec x(sizes.size());
  for (std::size_t cell = 0; cell < kinds.size(); ++cell, advance(x, sizes)) {
    deadline.tick(rules.size() + 1);
    if (kinds[cell] == Kind::kOffBoard) continue;
    bool is_p = !game.play.misere;
    for (const SparseRule& rule : rules) {
      if (x[rule[0].axis] == 0) continue;
      auto option = static_cast<i64>(cell);
      for (const auto [axis, amount] : rule) {
        option += (folding.fold(axis, x[axis] - amount) - x[axis]) * strides[axis];
      }
      const Kind kind = kinds[static_cast<std::size_t>(option)];
      if (kind != Kind::kOffBoard) is_p = kind == Kind::kN;
      if (kind == Kind::kP) break;
    }
    kinds[cell] = is_p ? Kind::kP : Kind::kN;
    folding.cells[cell] = p_if(is_p);
  }
}

// Every position before the proof's first failure is right, so the failing one really differs from
// the cell that it folds to. Each axis along which it was folded gets a higher threshold.
bool raise_thresholds(const FiniteRules& game, Folding& folding, const Deadline& deadline) {
  while (volume(folding.sizes()) <= kMostFoldedCells) {
    fill_folded(game, folding, deadline);
    const auto failure = prove(game, folding, deadline).failure;
    if (!failure) return true;
    const Vec sizes = folding.sizes();
    for (std::size_t axis = 0; axis < sizes.size(); ++axis) {
      if ((*failure)[axis] >= sizes[axis] && ++folding.thresholds[axis] > kHighestHeapThreshold) {
        return false;
      }
    }
  }
  return false;
}

}  // namespace

NimValues guess_nim_values(const FiniteRules& game) {
  NimValues nim{Vec(game.dimensions)};
  for (const std::size_t heap : lightest_first(game)) {
    std::set<i64> options;
    LongPoint single(game.dimensions);
    single[heap] = 1;
    for (const LongPoint& option : game.options(single)) options.insert(nim.grundy(option));
    while (options.contains(nim.values[heap])) ++nim.values[heap];
  }
  return nim;
}

FoldingGuess guess_folding(const FiniteRules& game, const Outcomes& table) {
  FoldingGuess guess;
  Folding folding{game.past_defeated(), {}, {}};
  for (std::size_t axis = 0; axis < game.dimensions; ++axis) {
    // The longest repeat that ends at the far edge gives the least sum of threshold and period.
    const Vec repeats = borders(hash_slices(table, axis));
    const auto longest = std::ranges::max_element(repeats);
    const i64 periodic = longest - repeats.begin() + 1;
    i64& threshold = folding.thresholds[axis];
    threshold = std::max(threshold, table.sizes[axis] - periodic);
    folding.periods.push_back(periodic - *longest);
    i64 evidence = table.sizes[axis] / 4;
    for (const Vec& rule : game.moves) evidence = std::max(evidence, rule[axis]);
    if (threshold + folding.periods[axis] + evidence >= table.sizes[axis]) {
      guess.unsettled.push_back(axis);
    }
  }
  const Vec sizes = folding.sizes();
  if (!guess.unsettled.empty() || volume(sizes) > kMostFoldedCells) return guess;
  for_each_cell(
      sizes, [&](const Vec& x) { folding.cells.push_back(table.cells[cell_at(x, table.sizes)]); });
  guess.folding = std::move(folding);
  return guess;
}

std::optional<Folding> guess_heap_folding(const FiniteRules& game, const Deadline& deadline) {
  const Vec past_defeated = game.past_defeated();
  // The lighter heaps make a game of their own, whose thresholds cost far less to find.
  std::vector<std::size_t> axes;
  Folding sorted;
  for (const std::size_t axis : lightest_first(game)) {
    axes.insert(axes.begin(), axis);
    sorted.thresholds.insert(sorted.thresholds.begin(), past_defeated[axis]);
    sorted.periods.push_back(2);
    if (!raise_thresholds(on_axes(game, axes), sorted, deadline)) return std::nullopt;
  }
  Folding folding{Vec(axes.size()), sorted.periods, sorted.cells};
  for (std::size_t i = 0; i < axes.size(); ++i) folding.thresholds[axes[i]] = sorted.thresholds[i];
  const Vec sizes = folding.sizes();
  const Vec sorted_sizes = sorted.sizes();
  Vec x(axes.size());
  Vec sorted_x(axes.size());
  for (Outcome& cell : folding.cells) {
    for (std::size_t i = 0; i < axes.size(); ++i) sorted_x[i] = x[axes[i]];
    cell = sorted.cells[cell_at(sorted_x, sorted_sizes)];
    advance(x, sizes);
  }
  return folding;
}

}  // namespace nimbit::lattice
