#include "kernels/orbit/cuda/prime_tests.hpp"
#include "kernels/orbit/cuda/sieve.cuh"

namespace nimbit::cuda {
namespace {

constexpr u32 kOwnPrimes = 16;  // tried by the candidate's thread: 3 to 59

// A list in shared memory is one word: a count, and then the places of its first two primes.
// Further primes, and those of further candidates, go to the lists in global memory.
constexpr u32 kSharedLists = 6144;
constexpr u32 kCountBits = 6;
constexpr u32 kPlaceBits = 13;  // a tile has fewer than 2^13 primes
constexpr u32 kListLength = 2;

// The prime divides m - 1 if cell * inverse + bias <= limit, modulo 2^32.
struct CellTest {
  u32 inverse;
  u32 bias;
  u32 limit;
};

struct TileFactors {
  u32 words[PrimeSieve::kLargestTile / 32];
  u16 ranks[PrimeSieve::kLargestTile / 32];  // from the tile's first candidate
  u32 lists[kSharedLists];
  CellTest own[kOwnPrimes];
  u32 next;  // the first candidate that no lane has taken
};

__device__ inline u32 rank_in_word(u32 word, u32 cell) {
  return count_ones(word & ((1U << cell % 32) - 1));
}

__global__ void list_large_factors(Candidates candidates, SievingView sieving,
                                   FactorListsView factors) {
  for_each_large_multiple(candidates.chunk, sieving, Sieved::kXMinusOne, [&](u32 cell, u32 prime) {
    const u32 word = candidates.bitmap[cell / 32];
    // m = 1 is skipped, since every prime divides m - 1 = 0.
    if ((word >> cell % 32 & 1) == 0 || candidates.chunk.first + cell == 1) return;
    const u32 owner = candidates.ranks[cell / 32] + rank_in_word(word, cell);
    factors.at(owner, atomicAdd(&factors.counts[owner], 1U)) = prime;
  });
}

__device__ void list_tile_factors(Tile tile, const Candidates& candidates,
                                  const SievingView& sieving, FactorListsView factors,
                                  TileFactors& shared) {
  const u32 first = candidates.ranks[tile.offset / 32];
  for (u32 i = threadIdx.x; 32 * i < tile.count; i += kSieveThreads) {
    shared.words[i] = candidates.bitmap[tile.offset / 32 + i];
    shared.ranks[i] = static_cast<u16>(candidates.ranks[tile.offset / 32 + i] - first);
  }
  for (u32 i = threadIdx.x; i < kSharedLists; i += kSieveThreads) shared.lists[i] = 0;
  if (threadIdx.x < kOwnPrimes) {
    const SievingPrime& p = sieving.primes[threadIdx.x];
    const auto inverse = static_cast<u32>(p.inverse);
    const u32 shift = p.prime - first_multiple(p, tile.first, Sieved::kXMinusOne);
    shared.own[threadIdx.x] = {inverse, shift * inverse, static_cast<u32>(p.reciprocal >> 32)};
  }
  if (threadIdx.x == 0) shared.next = 0;
  __syncthreads();
  for_each_multiple(tile, sieving, Sieved::kXMinusOne, kOwnPrimes, [&](u32 cell, u32 prime) {
    const u32 word = shared.words[cell / 32];
    if ((word >> cell % 32 & 1) == 0 || tile.first + cell == 1) return;
    const u32 rank = shared.ranks[cell / 32] + rank_in_word(word, cell);
    const u32 slot =
        rank < kSharedLists ? atomicAdd(&shared.lists[rank], 1U) % (1U << kCountBits) : kListLength;
    if (slot < kListLength) {
      atomicOr(&shared.lists[rank], prime << (kCountBits + slot * kPlaceBits));
    } else {
      factors.at(first + rank, atomicAdd(&factors.counts[first + rank], 1U)) = prime;
    }
  });
  __syncthreads();
}

// The odd primes of one candidate's m - 1 that have not been tested yet.
template <class Word>
struct FactorsLeft {
  Word rest = 1;
  u32 own = 0;     // a bit for each of the kOwnPrimes
  u32 listed = 0;  // the places from the list in shared memory; none is 0
  u32 slots = 0;   // in the list in global memory

  __device__ OddDivisor<Word> take(const SievingView& sieving, FactorListsView factors, u32 owner) {
    u32 place = kAllLanes;
    if (own != 0) {
      place = lowest_bit(own);
      own &= own - 1;
    } else if (listed != 0) {
      place = listed % (1U << kPlaceBits);
      listed >>= kPlaceBits;
    } else if (slots != 0) {
      place = factors.at(owner, --slots);
    }
    const auto q = place != kAllLanes ? sieving.primes[place].template divisor<Word>()
                                      : odd_divisor(rough_prime_factor(rest, sieving.bound));
    rest = q.strip(rest);
    return q;
  }
};

// With `orders`, runs every test. Without, it stops at a candidate's first failure.
template <class Ring>
__global__ void test_candidates(Candidates candidates, SievingView sieving, FactorListsView factors,
                                DeviceSpan<u8> passed, DeviceSpan<u64> orders) {
  using Word = typename Ring::Word;
  auto& shared = shared_memory<TileFactors>();
  const Tile tile = own_tile(candidates.chunk, sieving);
  list_tile_factors(tile, candidates, sieving, factors, shared);
  const u32 first = candidates.ranks[tile.offset / 32];
  const u32 count = candidates.ranks[divide_up(tile.offset + tile.count, 32)] - first;

  Ring ring(3, sieving.base);
  FactorsLeft<Word> left;
  Word order = 0;
  u32 rank = 0;
  // Takes candidates until one needs a test, or none is left.
  const auto take_candidate = [&] {
    while (left.rest == 1 && (rank = atomicAdd(&shared.next, 1U)) < count) {
      const u32 cell = candidates.offsets[first + rank] - tile.offset;
      const auto prime = static_cast<Word>(modulus_of(tile.first + cell));
      order = 1;
      if (prime > 1) {
        ring = Ring(prime, sieving.base);
        order = orders.empty() ? prime - 1 : order_bound(ring, prime, sieving.base);
      }
      left = {order == 0 ? 1 : odd_part(order), 0,
              rank < kSharedLists ? shared.lists[rank] >> kCountBits : 0,
              factors.counts[first + rank]};
      NIMBIT_UNROLL
      for (u32 i = 0; i < kOwnPrimes; ++i)
        left.own |=
            cell * shared.own[i].inverse + shared.own[i].bias <= shared.own[i].limit ? 1U << i : 0;
      if (orders.empty()) {
        passed[first + rank] = 1;
      } else {
        orders[first + rank] = order;
      }
    }
  };
  for (take_candidate(); __any_sync(kAllLanes, rank < count ? 1 : 0) != 0;) {
    if (rank >= count) continue;
    const OddDivisor<Word> q = left.take(sieving, factors, first + rank);
    if (ring.is_unit_power(q.quotient(order))) {
      if (orders.empty()) {
        passed[first + rank] = 0;
        left.rest = 1;
      } else {
        order = without_spare_factors(ring, q.quotient(order), q);
        orders[first + rank] = order;
      }
    }
    take_candidate();
  }
}

}  // namespace

u64 PrimeTests::bytes(u64 chunk_size, u64 largest_m) {
  return chunk_size / 4 +
         PrimeSieve::most_candidates(chunk_size) * (FactorLists::bytes_each(largest_m) + 17);
}

PrimeTests::PrimeTests(const SievingView& sieving, u64 chunk_size, u64 largest_m)
    : sieving_(sieving),
      passed_(PrimeSieve::most_candidates(chunk_size)),
      kept_(passed_.size()),
      orders_(passed_.size()),
      factors_(passed_.size(), largest_m) {}

// Picks the fastest arithmetic for the chunk's moduli: floating-point, 32-bit or 64-bit.
void PrimeTests::run(Stream& stream, const Candidates& candidates, DeviceSpan<u64> orders) {
  const FactorListsView factors = factors_.first(candidates.offsets.size());
  clear(stream, factors.counts);
  launch(stream, large_primes_of(sieving_), NIMBIT_KERNEL(list_large_factors), candidates, sieving_,
         factors);
  const u64 largest = modulus_of(candidates.chunk.last());
  auto kernel = largest <= kMaxU32 ? NIMBIT_KERNEL(test_candidates<WordRing<u32>>)
                                   : NIMBIT_KERNEL(test_candidates<WordRing<u64>>);
  if (sieving_.use_doubles && FloatingRing::serves(largest, sieving_.base))
    kernel = NIMBIT_KERNEL(test_candidates<FloatingRing>);
  launch(stream, tiles_of(candidates.chunk, sieving_), kernel, candidates, sieving_, factors,
         passed_.all(), orders);
}

DeviceSpan<const u32> PrimeTests::keep_passing(Stream& stream, Steps& steps,
                                               const Candidates& candidates) {
  if (candidates.offsets.empty()) return {};
  run(stream, candidates, {});
  return steps.keep_flagged(candidates.offsets, passed_.all(), kept_.all());
}

DeviceSpan<const u64> PrimeTests::orders(Stream& stream, const Candidates& candidates) {
  const auto orders = orders_.first(candidates.offsets.size());
  if (!orders.empty()) run(stream, candidates, orders);
  return orders;
}

}  // namespace nimbit::cuda
