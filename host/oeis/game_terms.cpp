#include "host/oeis/sources.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "host/base/machine.hpp"
#include "host/base/stopwatch.hpp"
#include "host/games/any/any_game.hpp"
#include "host/io/text.hpp"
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

struct ListedTerms {
  std::vector<u64> terms;
  Report report;
};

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

// Writes the terms from the place `first` on.
void write_from(u64 first, const std::vector<u64>& terms, u64 offset, Output& output) {
  constexpr u64 kPieceTerms = 1 << 16;
  for (; first < terms.size(); first += kPieceTerms) {
    Text text;
    const u64 end = std::min<u64>(first + kPieceTerms, terms.size());
    char* out = text.room(2 * kNumberWidth * (end - first));
    for (u64 i = first; i < end; ++i) out = put(put(out, offset + i, ' '), terms[i], '\n');
    text.commit(out);
    output.write(text.view());
  }
}

// The size of the next table to try, when one of `side` heaps has only the terms `found`. Their
// count grows about as a power of the side, and the counts at side / 4 and at side estimate it.
u64 next_side(const std::vector<u64>& found, u64 side, u64 wanted) {
  const auto count = static_cast<double>(found.size());
  const auto early = static_cast<double>(std::ranges::lower_bound(found, side / 4) - found.begin());
  const double power = std::clamp(std::log((count + 1) / (early + 1)) / std::log(4.0), 0.25, 1.0);
  // Where the terms have run dry, short steps would only fill the same heaps again and again.
  const double least = count == early ? 2 : 1.1;
  const double growth = std::clamp(
      1.05 * std::pow(static_cast<double>(wanted) / (count + 1), 1 / power), least, 64.0);
  return static_cast<u64>(
      std::min(static_cast<double>(side) * growth, 2 * static_cast<double>(kMostCells)));
}

}  // namespace

BfileResult write_positions(const Positions& source, u64 offset, Extent extent,
                            const TableOptions& options, Output& output) {
  if (extent.kind == Extent::Kind::kUpTo) {
    const auto [terms, report] = play(source, std::min(extent.limit, kMostCells) + 1, options);
    write_from(0, terms, offset, output);
    return {terms.size(), report};
  }
  const u64 wanted = extent.limit;
  require_memory(24 * static_cast<double>(wanted), "a list of so many terms", "ask for fewer");
  // Trial tables are only sampled. The full check is saved for the one that ends at the last term.
  TableOptions searching = options;
  searching.run.whole_check_seconds = 0;
  u64 side = std::max<u64>(wanted, 256);
  u64 written = 0;
  const SavedState kept(options.journal, "side", [&](Archive& archive) {
    archive(side);
    if (!archive.restoring() || archive.words_left() > 0) archive(written);
  });
  while (true) {
    const Stopwatch stopwatch;
    ListedTerms found = play(source, side, searching);
    if (found.terms.size() >= wanted) {
      found.terms.resize(wanted);
      // The reference would not get far in a table that takes the back end much longer.
      if (4 * stopwatch.seconds() < options.run.whole_check_seconds)
        found = play(source, side = found.terms.back() + 1, options);
    }
    write_from(std::exchange(written, found.terms.size()), found.terms, offset, output);
    if (written == wanted || side > extent.bound) return {written, found.report};
    // Only a table that kept the user waiting is worth a line.
    if (stopwatch.seconds() >= 1) {
      options.run.tell(
          fmt::format("{} of the {} terms are below {}; searching further", written, wanted, side));
    }
    side = std::min(next_side(found.terms, side, wanted) - 1, extent.bound) + 1;
  }
}

}  // namespace nimbit
