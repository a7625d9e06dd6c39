// Games on one heap that are not subtraction games: MARK-t, octal games and Grundy's game.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "kernels/base/integers.hpp"

namespace nimbit {

// What a digit of an octal code lets a move leave of the heap.
inline constexpr u8 kLeavesNothing = 1;
inline constexpr u8 kLeavesOneHeap = 2;
inline constexpr u8 kLeavesTwoHeaps = 4;

inline constexpr std::size_t kLongestOctalCode = 1024;

struct HeapRules {
  u64 mark = 0;            // the t of MARK-t, which has no code; else 0
  std::vector<u8> code{};  // digit k is for taking k beans; the last is not 0
  bool unequal = false;    // Grundy's game: the code 4, but never two equal heaps

  // Whether some move leaves two heaps.
  [[nodiscard]] bool splits() const;

  // What each move leaves of a small heap: two heaps in ascending order, with 0 for none.
  [[nodiscard]] std::vector<std::pair<u64, u64>> options(u64 heap) const;

  // The most options that any heap below `size` has.
  [[nodiscard]] u128 most_options(u64 size) const;
};

// None if the text names another kind of game. A bad parameter is a Refusal.
std::optional<HeapRules> parse_heap_game(std::string_view text);

// A Refusal if heaps split, for then single heaps do not decide misere play.
void check_misere(const HeapRules& rules, bool misere);

}  // namespace nimbit
