// The values of a one-heap game so far, as bit planes, and the searches for its cycle in them.
#pragma once

#include "kernels/base/integers.hpp"

namespace nimbit {

// Consecutive words lie `kStride` apart, so that the lanes of a warp can interleave theirs. A place
// is a bit index. One word past the last is read, but its contents do not matter.
template <class Word, u32 kStride>
struct History {
  static constexpr u32 kBits = 8 * sizeof(Word);

  Word* data;
  u32 planes;

  [[nodiscard]] NIMBIT_HD Word& word(u32 index, u32 plane) const {
    return data[(u64{index} * planes + plane) * kStride];
  }

  // The word of bits that begins at `place`, which need not be aligned.
  [[nodiscard]] NIMBIT_HD Word bits(u32 place, u32 plane) const {
    const u32 index = place / kBits;
    const u32 shift = place % kBits;
    return word(index, plane) >> shift | word(index + 1, plane) << 1 << (kBits - 1 - shift);
  }

  // The preperiod, counted from word `origin`, given that `period` holds from place `settled` on.
  [[nodiscard]] NIMBIT_HD u32 preperiod(u32 origin, u32 settled, u32 period) const {
    for (u32 index = (settled + kBits - 1) / kBits; index-- > origin;) {
      Word differences = 0;
      for (u32 plane = 0; plane < planes; ++plane) {
        differences |= word(index, plane) ^ bits(index * kBits + period, plane);
      }
      differences &= static_cast<Word>(low_bits(settled - index * kBits));
      if (differences != 0) return (index - origin) * kBits + highest_bit(differences) + 1;
    }
    return 0;
  }

  // The distance in bits to the previous occurrence of the pattern, the `window` words before word
  // `end`, or 0 if there is none within `reach` words. A word of candidates is tested at once. A
  // bit at which one candidate failed is kept as a probe, since it rules out many others too.
  [[nodiscard]] NIMBIT_HD u32 recurrence(u32 end, u32 window, u32 reach) const {
    Probe recent[kProbes];
    for (Probe& probe : recent) probe = probe_at(end, end - 1, 0, 0);
    for (u32 index = end; index-- > end - reach;) {
      Word candidates = ~Word{0};
      for (const Probe& probe : recent) candidates &= passing(index, probe);
      while (candidates != 0) {
        const u32 distance = (end - index) * kBits - highest_bit(candidates);
        for (u32 i = kProbes - 1; i > 0; --i) recent[i] = recent[i - 1];
        recent[0] = mismatch(end, window, distance);
        if (recent[0].back == 0) return distance;
        candidates &= passing(index, recent[0]);
      }
    }
    return 0;
  }

 private:
  static constexpr u32 kProbes = 4;

  struct Probe {
    u32 back;  // the distance back from the pattern's end; 0 for no probe
    u32 plane;
    Word flip;  // all ones if the pattern has a 0 there
  };

  [[nodiscard]] NIMBIT_HD Probe probe_at(u32 end, u32 index, u32 plane, u32 bit) const {
    return {(end - index) * kBits - bit, plane, (word(index, plane) >> bit & 1) - 1};
  }

  // The places in word `index` at which a copy of the pattern could end, judging by one probe.
  [[nodiscard]] NIMBIT_HD Word passing(u32 index, Probe probe) const {
    return bits(index * kBits - probe.back, probe.plane) ^ probe.flip;
  }

  [[nodiscard]] NIMBIT_HD Probe mismatch(u32 end, u32 window, u32 distance) const {
    for (u32 index = end; index-- > end - window;) {
      for (u32 plane = 0; plane < planes; ++plane) {
        const Word differences = word(index, plane) ^ bits(index * kBits - distance, plane);
        if (differences != 0) return probe_at(end, index, plane, highest_bit(differences));
      }
    }
    return {.back = 0, .plane = 0, .flip = 0};
  }
};

}  // namespace nimbit
