// Games on one heap that are not subtraction games: MARK-t, octal games and Grundy's game.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "kernels/base/integers.hpp"

namespace nimbit {

// The bits of a digit of an octal code. Each says what a move may leave of the heap.
inline constexpr u8 kLeavesNothing = 1;
inline constexpr u8 kLeavesOneHeap = 2;
inline constexpr u8 kLeavesTwoHeaps = 4;

inline constexpr std::size_t kLongestOctalCode = 1024;

struct HeapRules {
  u64 mark = 0;            // the t of MARK-t, which has no code; 0 for other games
  std::vector<u8> code{};  // digit k is for taking k beans; the last is not 0
  bool unequal = false;    // Grundy's game: the code 4, but never two equal heaps

  // Lists what each move leaves of a small heap: two heaps in ascending order, with 0 for none.
  [[nodiscard]] std::vector<std::pair<u64, u64>> options(u64 heap) const;

  // The most options that any heap below `size` has.
  [[nodiscard]] u128 most_options(u64 size) const;
};

// Returns none if the text names another kind of game. Throws a Refusal for a bad parameter.
std::optional<HeapRules> parse_heap_game(std::string_view text);

// Throws a Refusal for misere play if heaps split, since values of single heaps do not decide it.
void check_misere(const HeapRules& rules, bool misere);

}  // namespace nimbit
