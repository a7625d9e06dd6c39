// The distinct odd prime factors of many numbers. The largest factor of a number may be left out:
// it is what remains when the listed primes have been divided out.
#pragma once

#include "kernels/device/compiler.cuh"
#include "kernels/orbit/cuda/sieving_primes.hpp"

namespace nimbit::cuda {

// The list of a number begins with its *head*: a bit for each of the first sieving primes, and in
// the top byte the count of its further *entries*. An even entry is twice the place of a sieving
// prime, and an odd entry is itself a prime. The odd entries come last.
struct FactorLists {
  static constexpr u32 kHeadPrimes = 24;
  static constexpr u32 kOneEntry = 1U << kHeadPrimes;

  DeviceSpan<u32> heads;
  DeviceSpan<u32> entries;  // slot by slot, so that neighbouring threads read neighbouring words
  bool has_odd_entries;     // false if the sieving primes reach the square root of every number

  [[nodiscard]] __device__ u32& at(u64 owner, u32 slot) const {
    return entries[slot * heads.size() + owner];
  }

  // `head` is the owner's, or a copy that will replace it.
  __device__ void add(u64 owner, u32 entry, u32* head) const {
    at(owner, atomicAdd(head, kOneEntry) / kOneEntry) = entry;
  }
};

// Clears the lowest set bit, and returns its place.
__device__ inline u32 take_lowest_bit(u32& bits) {
  const u32 place = count_ones(~bits & (bits - 1));
  bits &= bits - 1;
  return place;
}

// The primes of one number that have not been visited. The smallest tend to come first.
template <class Word>
struct FactorsLeft {
  Word rest = 1;  // their part of the number; 1 when none is left
  u32 head = 0;

  __device__ OddDivisor<Word> take(FactorLists lists, u64 owner, const SievingView& sieving) {
    Word entry = rest;
    if (head % FactorLists::kOneEntry != 0) {
      entry = 2 * take_lowest_bit(head);
    } else if (head != 0) {
      head -= FactorLists::kOneEntry;
      entry = lists.at(owner, head / FactorLists::kOneEntry);
    }
    const OddDivisor<Word> prime =
        entry % 2 == 0 ? sieving.primes[entry / 2].template divisor<Word>() : odd_divisor(entry);
    rest = prime.strip(prime.quotient(rest));
    return prime;
  }
};

}  // namespace nimbit::cuda
