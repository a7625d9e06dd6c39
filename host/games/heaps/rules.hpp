// Games on one heap that are not subtraction games: MARK-t, octal games and Grundy's game.
#pragma once

#include <optional>
#include <string>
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
  bool is_cut = false;     // the code is the start of a longer one, so it proves no period

  // Calls visit(a, b) with what each move leaves: two heaps in ascending order, with 0 for none.
  template <class Visit>
  void for_each_option(u64 heap, Visit visit) const {
    if (mark != 0 && heap > 0) visit(u64{0}, heap / mark);
    for (u64 taken = 1; taken < mark && taken <= heap; ++taken) visit(u64{0}, heap - taken);
    for (u64 taken = 0; taken < code.size() && taken <= heap; ++taken) {
      const u64 rest = heap - taken;
      if ((code[taken] & (rest == 0 ? kLeavesNothing : kLeavesOneHeap)) != 0) visit(u64{0}, rest);
      if ((code[taken] & kLeavesTwoHeaps) == 0) continue;
      for (u64 part = 1; 2 * part + (unequal ? 1 : 0) <= rest; ++part) visit(part, rest - part);
    }
  }

  [[nodiscard]] bool splits() const;       // whether some move leaves two heaps
  [[nodiscard]] std::string name() const;  // as it is parsed, and as checkpoints store it

  // The most options that any heap below `size` has.
  [[nodiscard]] u128 most_options(u64 size) const;
};

// Returns none if the text names another kind of game. Throws a Refusal for a bad parameter.
std::optional<HeapRules> parse_heap_game(std::string_view text);

}  // namespace nimbit
