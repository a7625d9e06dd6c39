// The sieve's inner loops on SIMD lanes.
#pragma once

#include <array>
#include <vector>

#include "kernels/move_sieve/engine.hpp"

namespace nimbit::cpu {

// Runs strikes on the calling thread. Each thread needs its own.
class TileSieveEngine {
 public:
  // Strikes the tiles [first, end). Returns the work done, in tiles times offsets.
  u64 strike(const Strike& strike, u64 first, u64 end);

 private:
  std::vector<u64> live_;
  std::array<u64, std::size_t{8} * 256> places_{};  // pool offsets, in 8 columns by bit shift
};

}  // namespace nimbit::cpu
