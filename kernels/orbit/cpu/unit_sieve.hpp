// Finds lambda and omega for the moduli of a chunk. It factors the first few that it is asked about
// singly. Once they are many, it sieves the whole chunk.
#pragma once

#include "kernels/numbers/functions.hpp"
#include "kernels/orbit/cpu/sieving_primes.hpp"
#include "kernels/orbit/engine.hpp"

namespace nimbit::cpu {

class UnitSieve {
 public:
  static constexpr u64 kLongestChunk = 1 << 19;  // a longer one is not sieved

  UnitSieve(const SweepJob& job, const SievingPrimes& sieving) : job_(job), sieving_(sieving) {}

  void begin(Window chunk);
  UnitGroup describe(u64 key);

 private:
  void sieve();

  const SweepJob& job_;
  const SievingPrimes& sieving_;
  Window chunk_;
  u64 asked_ = 0;
  std::vector<UnitGroup> groups_;  // for each key; empty until the chunk is sieved
  std::vector<u64> rests_;         // of each modulus, the part that its group still lacks
};

}  // namespace nimbit::cpu
