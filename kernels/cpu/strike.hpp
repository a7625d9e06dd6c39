// The sieve's inner loops on SIMD lanes.
#pragma once

#include <array>
#include <vector>

#include "kernels/sieve_engine.hpp"

namespace nimbit::cpu {

// For one thread.
class TileStriker {
 public:
  static constexpr u64 kPitch = 264;

  // Strikes the tiles [first, end). Returns the work done, in tiles times offsets.
  u64 strike(const Strike& strike, u64 first, u64 end);

 private:
  std::vector<u64> live_;
  std::array<u64, 8 * kPitch> places_{};  // a row of bytes of the pool for each shift within a byte
};

}  // namespace nimbit::cpu
