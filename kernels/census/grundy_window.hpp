// The last Grundy values of a game with short moves, as one word for each binary digit, and Brent's
// search for their cycle. The newest position is the top bit.
//
// A back end advances a window by a whole word of positions, and notes when it equals the mark. All
// else happens here, between words.
#pragma once

#include "kernels/census/cycle.hpp"
#include "kernels/census/history.hpp"

namespace nimbit {

template <class Word>
struct GrundyWindow {
  static constexpr u32 kBits = 8 * sizeof(Word);
  static constexpr u32 kDigits = kBits == 32 ? 5 : 6;

  // The words of scratch that a game takes, if it gets `budget` words of positions.
  NIMBIT_HD static u64 words(u64 budget) { return (budget + 1) * kDigits; }

  // The bits that decide the future of games with no move above `largest`.
  NIMBIT_HD static Word deciding(u32 largest) { return ~Word{0} << (kBits - largest); }

  // The bits that a position's options are at.
  NIMBIT_HD static Word options(u64 mask) {
    return static_cast<Word>(NIMBIT_DEVICE_OR_HOST(__brevll(mask), reversed(mask)) >> (64 - kBits));
  }

  // Every digit before position 0. All ones is a value too large for any mex to depend on. In
  // misere play the largest move takes the terminal positions, and no others, to a 0.
  NIMBIT_HD static Word start(u64 mask, bool misere) {
    const auto terminal = static_cast<Word>(misere ? mask ^ (mask - 1) : 0);
    return ~(terminal << (kBits - 1 - highest_bit(mask)));
  }

  // Takes the digits of the next word of positions, `spacing` apart. `misses` is how many of them
  // went by before the window first equalled the mark.
  template <u32 kStride>
  NIMBIT_HD Cycle append(Word* scratch, const Word* digits, u32 spacing, u32 misses) {
    const History<Word, kStride> history{scratch, kDigits};
    for (u32 d = 0; d < kDigits; ++d) history.word(filled, d) = digits[d * spacing];
    const u32 period = (filled++ - marked) * kBits + misses + 1;
    if (misses == kBits) return {0, 0};
    return {period, history.preperiod(0, marked * kBits, period)};
  }

  // Whether the window is to become the mark now.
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
