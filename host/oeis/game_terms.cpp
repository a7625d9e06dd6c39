#include "host/oeis/sources.hpp"

#include <algorithm>
#include <cmath>

#include "host/base/machine.hpp"
#include "host/base/stopwatch.hpp"
#include "host/games/any_game.hpp"
#include "kernels/table/block_totals.hpp"
#include "kernels/table/cpu/row_bits.hpp"

namespace nimbit {
namespace {

using enum Positions::Kind;

// Adds the terms that a block of the table gives. Blocks have to come in order.
void pick_terms(Positions::Kind kind, const CellBlock& block, std::vector<u64>& terms) {
  if (kind == kFirstOfEachValue) {
    // A cell's options have every smaller Grundy value, so the values first appear in order.
    if (totals_of(block, block.first(), block.end(), true).max < terms.size()) return;
    for (u64 cell = block.first(); cell < block.end(); ++cell) {
      if (block.value(cell) == terms.size()) terms.push_back(cell);
    }
    return;
  }
  const u64* words = block.plane(0);
  const u64 end = divide_up(block.count(), 64);
  for (u64 word = 0; (word = cpu::next_nonzero(words, word, end)) < end; ++word) {
    for (u64 bits = words[word]; bits != 0; bits &= bits - 1) {
      const u64 cell = block.first() + 64 * word + lowest_bit(bits);
      if (kind != kNonzero || cell > 0) terms.push_back(cell);
    }
  }
}

ListedTerms play(const Positions& source, u64 heaps, const TableOptions& options) {
  const AnyGame game = parse_any_game({source.game, source.kind == kMisere});
  ListedTerms found;
  const SavedState kept(options.journal, "positions",
                        [&](Archive& archive) { archive.list(found.terms); });
  found.report =
      game.table({heaps}, source.kind == kFirstOfEachValue, options)
          .run([&](const CellBlock& block) { pick_terms(source.kind, block, found.terms); });
  return found;
}

}  // namespace

ListedTerms positions_up_to(const Positions& source, u64 bound, const TableOptions& options) {
  return play(source, std::min(bound, kMostCells) + 1, options);
}

ListedTerms first_positions(const Positions& source, u64 terms, const TableOptions& options) {
  require_memory(24 * static_cast<double>(terms), "a list of so many terms", "ask for fewer");
  // Trial tables are only sampled. The full check is saved for the one that ends at the last term.
  TableOptions searching = options;
  searching.run.whole_check_seconds = 0;
  u64 side = std::max<u64>(terms, 256);
  const SavedState kept(options.journal, "side", [&](Archive& archive) { archive(side); });
  while (true) {
    const Stopwatch stopwatch;
    ListedTerms found = play(source, side, searching);
    if (found.terms.size() >= terms) {
      found.terms.resize(terms);
      // The reference would not get far in a table that takes the back end this long.
      if (4 * stopwatch.seconds() >= options.run.whole_check_seconds) return found;
      return play(source, side = found.terms.back() + 1, options);
    }
    // The count grows about as a power of the side. The counts at side / 4 and side estimate it.
    const auto count = static_cast<double>(found.terms.size());
    const auto early = static_cast<double>(
        std::ranges::count_if(found.terms, [&](u64 term) { return term < side / 4; }));
    const double power = std::clamp(std::log((count + 1) / (early + 1)) / std::log(4.0), 0.25, 1.0);
    const double growth =
        std::clamp(1.05 * std::pow(static_cast<double>(terms) / (count + 1), 1 / power), 1.1, 64.0);
    side = static_cast<u64>(
        std::min(static_cast<double>(side) * growth, 2 * static_cast<double>(kMostCells)));
  }
}

}  // namespace nimbit
