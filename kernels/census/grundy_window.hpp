// Finds the Grundy cycle of a game with short moves. The latest values (the value window) decide
// all later ones, so the game cycles once they recur. They are kept as one word for each binary
// digit, the newest in the top bit. As in Brent's cycle search, they are compared with a saved
// copy, the mark, which is renewed at growing intervals. A back end computes a word of positions at
// a time and notes any match with the mark; this class does the rest, between words.
#pragma once

#include "kernels/census/engine.hpp"
#include "kernels/census/history.hpp"

namespace nimbit {

template <class Word>
struct GrundyWindow {
  static constexpr u32 kBits = 8 * sizeof(Word);
  static constexpr u32 kDigits = kBits == 32 ? 5 : 6;

  // The number of scratch words that a game needs for `budget` words of positions.
  NIMBIT_HD static u64 words(u64 budget) { return (budget + 1) * kDigits; }

  // The bits that decide the future of games with no move above `largest`.
  NIMBIT_HD static Word deciding(u32 largest) { return ~Word{0} << (kBits - largest); }

  // The bits of the value window that hold the next position's options, for the moves in `mask`.
  NIMBIT_HD static Word options(u64 mask) {
    return static_cast<Word>(NIMBIT_DEVICE_OR_HOST(__brevll(mask), reversed(mask)) >> (64 - kBits));
  }

  // The initial word of every digit. All ones encodes a value too large to affect a mex. In misere
  // play, zeros are placed so that the largest move gives just the terminal positions a 0 option.
  NIMBIT_HD static Word start(u64 mask, bool misere) {
    const auto terminal = static_cast<Word>(misere ? mask ^ (mask - 1) : 0);
    return ~(terminal << (kBits - 1 - highest_bit(mask)));
  }

  // Records the next word of positions, whose digits lie `spacing` apart. `misses` counts the
  // positions before the first match with the mark. Returns the cycle, or period 0 if none matched.
  template <u32 kStride>
  NIMBIT_HD Cycle append(Word* scratch, const Word* digits, u32 spacing, u32 misses) {
    const History<Word, kStride> history{scratch, kDigits};
    for (u32 d = 0; d < kDigits; ++d) history.word(filled, d) = digits[d * spacing];
    const u32 period = (filled++ - marked) * kBits + misses + 1;
    if (misses == kBits) return {.period = 0, .preperiod = 0};
    return {period, history.preperiod(0, marked * kBits, period)};
  }

  // Returns true if the caller should now save the value window as the new mark.
  NIMBIT_HD bool move_mark() {
    if (marked > 0 && filled < marked + marked / 2 + 2) return false;
    marked = filled;
    return true;
  }

  u32 filled = 0;  // words of positions
  u32 marked = 0;  // how many there were when the mark was set

 private:
  NIMBIT_HD static u64 reversed(u64 bits) {
    for (u64 width = 32, low = kMaxU32; width > 0; width /= 2, low ^= low << width) {
      bits = (bits >> width & low) | (bits & low) << width;
    }
    return bits;
  }
};

}  // namespace nimbit
