// The sieve's inner loops on SIMD lanes.
#pragma once

#include "kernels/sieve_engine.hpp"

namespace nimbit::cpu {

// For one thread.
class TileStriker {
 public:
  // Strikes the tiles [first, end). Returns the work done, in tiles times offsets.
  u64 strike(const Strike& strike, u64 first, u64 end);

 private:
  std::vector<u64> live_;
  std::vector<u64> addresses_;
  std::vector<u64> bytes_;
};

}  // namespace nimbit::cpu
