#include "host/heaps/mark_fill.hpp"

#include <algorithm>

namespace nimbit {
namespace {

// There are about 4t states, so the runs of a larger t would not stay in the cache.
constexpr u64 kLargestCopiedT = 512;

// Outcomes cost two automaton steps for every t heaps, which above this t is cheaper than copying.
constexpr u64 kLargestCopiedOutcomeT = 64;

}  // namespace

MarkFill::MarkFill(MarkAutomaton automaton, bool grundy, u32 digits, u64 longest_run)
    : automaton_(automaton), grundy_(grundy), digits_(digits), run_length_(automaton.t()) {
  while (run_length_ <= longest_run / automaton.t()) run_length_ *= automaton.t();
}

void MarkFill::expand(MarkAutomaton::State state, u64 start, u64 length, u64 first, u64 end,
                      CellBlock& block) const {
  const u64 part = length / automaton_.t();
  if (part > 1) {
    for (u64 digit = (first - start) / part; start + digit * part < end; ++digit) {
      const u64 from = start + digit * part;
      expand(automaton_.step(state, digit), from, part, std::max(first, from),
             std::min(end, from + part), block);
    }
    return;
  }
  // Of the t heaps that differ only in their last digit, only the first two can be P-positions.
  for (u64 cell = first; cell < (grundy_ ? end : std::min(end, start + 2)); ++cell) {
    const u64 value = automaton_.value(automaton_.step(state, cell - start));
    block.set(cell, value_to_cell(value, grundy_));
  }
}

const CellBlock& MarkFill::run_after(MarkAutomaton::State state) {
  const auto [place, added] = runs_.try_emplace(state.key(), 0, run_length_, digits_);
  if (added) expand(state, 0, run_length_, 0, run_length_, place->second);
  return place->second;
}

CellBlock MarkFill::fill(u64 first, u64 count) {
  CellBlock block(first, count, digits_);
  for (u64 cell = first; cell < block.end();) {
    const u64 offset = cell % run_length_;
    const u64 taken = std::min(run_length_ - offset, block.end() - cell);
    const MarkAutomaton::State state = automaton_.read(cell / run_length_);
    // The first run occurs once, and a short table may lack the bits for all its values.
    if (state.size == 0 || automaton_.t() > (grundy_ ? kLargestCopiedT : kLargestCopiedOutcomeT)) {
      expand(state, cell - offset, run_length_, cell, cell + taken, block);
    } else {
      block.copy(run_after(state), offset, cell, taken);
    }
    cell += taken;
  }
  return block;
}

}  // namespace nimbit
