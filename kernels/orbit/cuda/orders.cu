#include "kernels/orbit/cuda/orders.hpp"

#include "kernels/orbit/cuda/sieve.cuh"
#include "kernels/orbit/engine.hpp"

namespace nimbit::cuda {
namespace {

// The length of each cell's factor list, in one byte: a 64-bit number has at most 15 odd primes.
struct TileCounts {
  u32 words[OrderFinder::kLargestTile / 4];
};

__global__ void sieve_moduli(Window chunk, SievingView sieving, Sieved sieved,
                             FactorListsView factors) {
  u32* words = shared_memory<TileCounts>().words;
  const Tile tile = own_tile(chunk, sieving);
  for (u32 i = threadIdx.x; 4 * i < tile.count; i += kSieveThreads) words[i] = 0;
  __syncthreads();
  for_each_multiple(tile, sieving, sieved, 0, [&](u32 cell, u32 prime) {
    const u32 shift = cell % 4 * 8;
    factors.at(tile.offset + cell, atomicAdd(&words[cell / 4], 1U << shift) >> shift & 0xFF) =
        prime;
  });
  __syncthreads();
  for (u32 cell = threadIdx.x; cell < tile.count; cell += kSieveThreads)
    factors.counts[tile.offset + cell] = words[cell / 4] >> cell % 4 * 8 & 0xFF;
}

__global__ void sieve_moduli_by_large(Window chunk, SievingView sieving, Sieved sieved,
                                      FactorListsView factors) {
  for_each_large_multiple(chunk, sieving, sieved, [&](u32 cell, u32 prime) {
    factors.at(cell, atomicAdd(&factors.counts[cell], 1U)) = prime;
  });
}

__global__ void include_known_primes(u64 first, Moduli moduli, SievingView sieving,
                                     OrderTableView table, FactorListsView factors,
                                     DeviceSpan<u8> rest_words, DeviceSpan<u64> rests,
                                     Descriptions out) {
  const u64 i = item_index();
  if (i >= rests.size()) return;
  u64 rest = moduli.at(first + i);
  OrderParts parts;
  Totients totients;
  include_power_of_two(moduli.base, rest, parts, totients);
  for (u32 slot = 0; slot < factors.counts[i]; ++slot) {
    const SievingPrime& p = sieving.primes[factors.at(i, slot)];
    include_prime_power(PrimeOrder::of(p), moduli.base, rest, parts, totients);
  }
  if (const u64 order = rest > 1 ? table.order(rest) : 0; order != 0) {
    parts.include(order);
    totients.include_prime(rest);
    rest = 1;
  }
  rest_words[i] = rest > kMaxU32 ? 2 : (rest > 1 ? 1 : 0);
  if (rest > 1) rests[i] = rest;
  out.set(i, parts.finished(), totients);
}

template <class Word>
__global__ void include_large_primes(SievingView sieving, DeviceSpan<const u32> work,
                                     DeviceSpan<const u64> rests, Descriptions out) {
  if (item_index() >= work.size()) return;
  const u32 i = work[item_index()];
  OrderParts parts{odd_part(out.orders[i].cycle), out.orders[i].twos};
  Totients totients = out.totients_of(i);
  for (u64 rest = rests[i]; rest > 1;) {
    const Word prime = rough_prime_factor(static_cast<Word>(rest), sieving.bound);
    const Word order = order_modulo_prime(prime, sieving.base, sieving.trial());
    include_prime_power({odd_divisor<u64>(prime), order}, sieving.base, rest, parts, totients);
  }
  out.set(i, parts.finished(), totients);
}

}  // namespace

OrderFinder::OrderFinder(const SievingView& sieving, OrderTableView table, const SweepJob& job,
                         u64 chunk_size)
    : sieving_(sieving),
      table_(table),
      moduli_(job.moduli),
      factors_(chunk_size, job.largest_modulus()),
      rest_words_(chunk_size),
      rests_(chunk_size),
      work_(chunk_size) {}

void OrderFinder::find(Stream& stream, Steps& steps, Window chunk, Descriptions out) {
  const FactorListsView factors = factors_.first(chunk.count);
  const auto rest_words = rest_words_.first(chunk.count);
  const auto rests = rests_.first(chunk.count);
  const Sieved sieved = moduli_.of_orbits ? Sieved::kTwoXMinusOne : Sieved::kX;
  launch(stream, tiles_of(chunk, sieving_), NIMBIT_KERNEL(sieve_moduli), chunk, sieving_, sieved,
         factors);
  launch(stream, large_primes_of(sieving_), NIMBIT_KERNEL(sieve_moduli_by_large), chunk, sieving_,
         sieved, factors);
  launch(stream, each_of(chunk.count), NIMBIT_KERNEL(include_known_primes), chunk.first, moduli_,
         sieving_, table_, factors, rest_words, rests, out);
  const auto narrow = steps.places_of(1, rest_words, work_.all());
  launch(stream, each_of(narrow.size()), NIMBIT_KERNEL(include_large_primes<u32>), sieving_, narrow,
         rests, out);
  if (moduli_.at(chunk.last()) <= kMaxU32) return;
  const auto wide = steps.places_of(2, rest_words, work_.all());
  launch(stream, each_of(wide.size()), NIMBIT_KERNEL(include_large_primes<u64>), sieving_, wide,
         rests, out);
}

}  // namespace nimbit::cuda
