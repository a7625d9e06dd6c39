// Two sieves of a chunk: one for the m whose N = 2m - 1 is prime, and one for the primes of m - 1.
#pragma once

#include "kernels/device/compiler.cuh"
#include "kernels/orbit/cuda/device_base.hpp"
#include "kernels/orbit/cuda/factor_lists.hpp"
#include "kernels/orbit/cuda/steps.hpp"
#include "kernels/orbit/engine.hpp"
#include "kernels/orbit/floating_ring.hpp"

namespace nimbit::cuda {

// The m of a chunk whose N is prime, ascending, with the base primes of m - 1. m = 1 counts too.
struct Candidates {
  BaseView base;
  u64 first = 0;
  DeviceSpan<const u32> offsets;
  FactorListsView factors;

  [[nodiscard]] __device__ u64 m(u64 i) const { return first + offsets[i]; }

  // Visits the odd primes of m - 1 > 0 for as long as wanted() holds.
  template <class Word, class Wanted, class Visit>
  __device__ void for_each_factor(u64 i, Wanted wanted, Visit visit) const {
    Word rest = odd_part(static_cast<Word>(m(i) - 1));
    for (u32 slot = 0; wanted() && slot < factors.counts[i]; ++slot) {
      const auto q = base.primes[factors.at(i, slot)].template divisor<Word>();
      rest = q.strip(rest);
      visit(q);
    }
    if (wanted()) for_each_prime_factor(rest, {nullptr, nullptr, base.bound}, visit);
  }
};

// Picks the fastest arithmetic for a chunk's moduli: 32-bit, floating-point or 64-bit.
template <class Kernel>
Kernel for_moduli(const BaseView& base, Window chunk, Kernel narrow, Kernel floating, Kernel wide) {
  const u64 largest = modulus_of(chunk.last());
  if (base.use_doubles && largest < FloatingRing::kLimit) return floating;
  return largest <= kMaxU32 ? narrow : wide;
}

class PrimeSieve {
 public:
  enum class Primes : u8 { kAll, kNotOneModuloEight };

  // Small enough that the bitmaps of several tiles fit in one multiprocessor's shared memory.
  static constexpr u32 kLargestTile = 1 << 17;

  static u64 most_candidates(u64 chunk_size);
  static u64 bytes(u64 chunk_size, u64 largest_m);

  PrimeSieve(const BaseView& base, u64 chunk_size, u64 largest_m);

  // The result is valid until the next call.
  Candidates find(Stream& stream, Steps& steps, Window chunk, Primes wanted);

 private:
  BaseView base_;
  DeviceArray<u32> bitmap_;  // of the candidates
  DeviceArray<u32> ranks_;   // candidates before each word
  DeviceArray<u32> offsets_;
  FactorLists factors_;
};

}  // namespace nimbit::cuda
