// Sums the terms of orbits that have no closed form, by walking x -> min(2x, N - 2x). Each step
// depends on the last, but a modular power can start a walk anywhere. So an orbit is cut into
// stretches, and each SIMD lane walks one.
#pragma once

#include <vector>

#include "kernels/base/integers.hpp"

namespace nimbit::cpu {

class Walker {
 public:
  // Longer stretches would overflow a lane's total.
  static constexpr u32 kLongestStretch = 2048;

  struct Stretch {
    u64 modulus;
    u64 start;  // the first term, min(r, modulus - r) for a power r of 2
    u32 length;
    u128* total;
  };

  // Up to `threads` threads share a long walk.
  explicit Walker(u32 stretch, u32 threads = 1);

  // By the end of the next finish(), adds |2^j mod modulus| for j in [first, first + length) to
  // *total. The modulus is odd, and between 3 and 2^41.
  void add(u64 modulus, u64 first, u64 length, u128* total);

  void finish();

 private:
  void add_stretches(u64 modulus, u64 first, u64 length, u128* total);

  u32 stretch_;
  u32 threads_;
  std::vector<Stretch> whole_;
  std::vector<Stretch> partial_;
};

}  // namespace nimbit::cpu
