// Sieves a chunk for its *candidates*: the m whose N = 2m - 1 is a prime that the selection may
// hold, as far as Moduli::may_select() tells. m = 1 is one if the selection holds it.
#pragma once

#include <array>

#include "kernels/orbit/cuda/sieving_primes.hpp"
#include "kernels/orbit/cuda/steps.hpp"

namespace nimbit::cuda {

// The first witness rejects nearly every composite, so the others get a launch of their own.
struct Witnesses {
  u32 first;
  u32 end;
};
inline constexpr std::array<Witnesses, 2> kWitnessStages{{{0, 1}, {1, kMostWitnesses}}};

struct Candidates {
  Window chunk;
  DeviceSpan<const u32> bitmap;   // a bit for each m
  DeviceSpan<const u32> ranks;    // the candidates before each word, and then all of them
  DeviceSpan<const u32> offsets;  // in the chunk, ascending
};

class PrimeSieve {
 public:
  // Small enough that several tiles fit in one multiprocessor's shared memory.
  static constexpr u32 kLargestTile = 1 << 16;

  static u64 most_candidates(u64 chunk_size);

  // No N is above `largest`.
  PrimeSieve(const SievingView& sieving, Moduli moduli, u64 chunk_size, u64 largest);

  // The result is valid until the next call.
  Candidates find(Stream& stream, Steps& steps, Window chunk);

 private:
  SievingView sieving_;
  Moduli moduli_;
  DeviceArray<u32> bitmap_;
  DeviceArray<u32> ranks_;
  DeviceArray<u32> offsets_;
};

}  // namespace nimbit::cuda
