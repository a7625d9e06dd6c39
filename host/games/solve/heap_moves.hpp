// The least winning move from a heap of any size, in an octal game with a proved period.
#pragma once

#include "host/games/heaps/rules.hpp"
#include "host/games/solve/method.hpp"
#include "host/games/subtraction/period.hpp"

namespace nimbit::solver {

// The heap itself if it is among the `played` ones. Otherwise a heap just past those, with the same
// value and options of the same values: modulo the period, it has every split of a later heap.
inline u64 stand_in_for(const mpz_class& heap, u64 played,
                        const std::optional<Periodicity>& period) {
  if (heap < played) return heap.get_ui();
  return played + mpz_class((heap - played) % low_word(period.value().period)).get_ui();
}

// wins(a, b) is asked of the options of the stand-in `small`, as HeapRules::for_each_option() gives
// them. Options are compared as lists of heaps in ascending order; one that leaves nothing is {0}.
template <class Wins>
std::optional<Sum> least_option(const HeapRules& rules, const mpz_class& heap, u64 small,
                                Wins wins) {
  std::optional<std::vector<u64>> least;  // its last entry is that of the stand-in
  const mpz_class more = heap - small;
  const auto with_more = [&](const std::vector<u64>& option) {
    Sum heaps;
    for (const u64 left : option) heaps.push_back({left});
    heaps.back()[0] += more;
    return heaps;
  };
  rules.for_each_option(small, [&](u64 first, u64 second) {
    if ((least && least->size() == 2 && first > least->front()) || !wins(first, second)) return;
    const auto option = first == 0 ? std::vector{second} : std::vector{first, second};
    if (!least || with_more(option) < with_more(*least)) least = option;
  });
  return least ? std::optional(with_more(*least)) : std::nullopt;
}

}  // namespace nimbit::solver
