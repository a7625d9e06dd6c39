#include "host/oeis/game_terms.hpp"

#include <algorithm>
#include <cmath>

#include "host/any_game.hpp"
#include "host/run/machine.hpp"
#include "kernels/cpu/row_bits.hpp"

namespace nimbit {
namespace {

using enum Positions::Kind;

// Makes terms of the cells of a table, as they stream past.
class TermPicker {
 public:
  TermPicker(Positions::Kind kind, u64 columns) : kind_(kind), columns_(columns) {}

  void add(const CellBlock& block) {
    if (kind_ == kFirstOfEachValue) {
      // A value has every smaller one among its options, so the first of each come in order.
      for (u64 cell = block.first(); cell < block.end(); ++cell) {
        if (block.value(cell) == terms.size()) terms.push_back(cell);
      }
      return;
    }
    const u64* words = block.plane(0);
    const u64 end = divide_up(block.count(), 64);
    for (u64 word = 0; (word = cpu::next_nonzero(words, word, end)) < end; ++word) {
      for (u64 bits = words[word]; bits != 0; bits &= bits - 1)
        take(block.first() + 64 * word + lowest_bit(bits));
    }
  }

  std::vector<u64> terms;

 private:
  void take(u64 cell) {
    if (kind_ == kAll || kind_ == kMisere || kind_ == kNonzero) {
      if (kind_ != kNonzero || cell > 0) terms.push_back(cell);
      return;
    }
    // A row whose P-position lies outside the box ends the list.
    const u64 x = cell / columns_;
    const u64 y = cell % columns_;
    if (x != next_row_) return;
    ++next_row_;
    if (kind_ == kPartner || x < y) terms.push_back(kind_ == kSmallerHeap ? x : y);
  }

  Positions::Kind kind_;
  u64 columns_;
  u64 next_row_ = 0;
};

// A second heap gets twice the room of the first.
ListedTerms play(Positions source, u64 side, const TableOptions& options) {
  const AnyGame game = parse_any_game({std::string(source.game), source.kind == kMisere});
  std::vector<u64> sizes{side};
  if (game.dimensions() == 2)
    sizes.push_back(source.kind == kLargerHeap ? side : 2 * std::min(side, kMostCells));
  TermPicker picker(source.kind, sizes.back());
  RunReport report =
      game.table(sizes, source.kind == kFirstOfEachValue, options).run([&](const CellBlock& block) {
        picker.add(block);
      });
  return {std::move(picker.terms), std::move(report)};
}

}  // namespace

ListedTerms positions_up_to(Positions source, u64 bound, const TableOptions& options) {
  return play(source, std::min(bound, kMostCells) + 1, options);
}

ListedTerms first_positions(Positions source, u64 terms, const TableOptions& options) {
  require_memory(24 * static_cast<double>(terms), "a list of so many terms", "ask for fewer");
  for (u64 side = std::max<u64>(terms, 256);;) {
    ListedTerms found = play(source, side, options);
    if (found.terms.size() >= terms) {
      found.terms.resize(terms);
      return found;
    }
    // The count grows about as a power of the side, which the upper three quarters show.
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
