#include "kernels/orbit/cuda/orders.hpp"

#include "kernels/orbit/cuda/sieve.cuh"
#include "kernels/orbit/engine.hpp"

namespace nimbit::cuda {
namespace {

// The length of each cell's factor list, in one byte: a 64-bit number has at most 15 odd primes.
struct TileCounts {
  u32 words[OrderFinder::kLargestTile / 4];
};

__global__ void sieve_moduli(Window chunk, BaseView base, FactorListsView factors) {
  u32* words = shared_memory<TileCounts>().words;
  const Tile tile = own_tile(chunk, base);
  for (u32 i = threadIdx.x; 4 * i < tile.count; i += kSieveThreads) words[i] = 0;
  __syncthreads();
  for_each_multiple<Sieved::kModulus>(tile, base, [&](u32 cell, u32 prime) {
    const u32 shift = cell % 4 * 8;
    factors.at(tile.offset + cell, atomicAdd(&words[cell / 4], 1U << shift) >> shift & 0xFF) =
        prime;
  });
  __syncthreads();
  for (u32 cell = threadIdx.x; cell < tile.count; cell += kSieveThreads)
    factors.counts[tile.offset + cell] = words[cell / 4] >> cell % 4 * 8 & 0xFF;
}

__global__ void include_known_primes(u64 first, BaseView base, OrderTableView table,
                                     FactorListsView factors, DeviceSpan<u8> rest_words,
                                     DeviceSpan<u64> rests, Descriptions out) {
  const u64 i = item_index();
  if (i >= rests.size()) return;
  u64 rest = modulus_of(first + i);
  OrderParts parts;
  Totients totients;
  for (u32 slot = 0; slot < factors.counts[i]; ++slot) {
    const BasePrime& p = base.primes[factors.at(i, slot)];
    include_prime_power(p.divisor(), p.order, rest, parts, totients);
  }
  if (const u64 order = rest > 1 ? table.order(rest) : 0; order != 0) {
    parts.include(order);
    totients.include_prime(rest);
    rest = 1;
  }
  rest_words[i] = rest > kMaxU32 ? 2 : (rest > 1 ? 1 : 0);
  if (rest > 1) rests[i] = rest;
  out.set(i, parts, totients);
}

template <class Word>
__global__ void include_large_primes(BaseView base, DeviceSpan<const u32> work,
                                     DeviceSpan<const u64> rests, Descriptions out) {
  if (item_index() >= work.size()) return;
  const u32 i = work[item_index()];
  OrderParts parts = out.parts[i];
  Totients totients = out.totients_of(i);
  for (u64 rest = rests[i]; rest > 1;) {
    const Word prime = rough_prime_factor(static_cast<Word>(rest), base.bound);
    include_prime_power(odd_divisor<u64>(prime), order_modulo_prime(prime, base.trial()), rest,
                        parts, totients);
  }
  out.set(i, parts, totients);
}

}  // namespace

OrderFinder::OrderFinder(const BaseView& base, OrderTableView table, u64 chunk_size, u64 largest_m)
    : base_(base),
      table_(table),
      factors_(chunk_size, modulus_of(largest_m)),
      rest_words_(chunk_size),
      rests_(chunk_size),
      work_(chunk_size) {}

void OrderFinder::find(Stream& stream, Steps& steps, Window chunk, Descriptions out) {
  const FactorListsView factors = factors_.first(chunk.count);
  const auto rest_words = rest_words_.first(chunk.count);
  const auto rests = rests_.first(chunk.count);
  launch(stream, tiles_of(chunk, base_), sieve_moduli, chunk, base_, factors);
  launch(stream, each_of(chunk.count), include_known_primes, chunk.first, base_, table_, factors,
         rest_words, rests, out);
  const auto narrow = steps.places_of(1, rest_words, work_.all());
  launch(stream, each_of(narrow.size()), include_large_primes<u32>, base_, narrow, rests, out);
  if (modulus_of(chunk.last()) <= kMaxU32) return;
  const auto wide = steps.places_of(2, rest_words, work_.all());
  launch(stream, each_of(wide.size()), include_large_primes<u64>, base_, wide, rests, out);
}

}  // namespace nimbit::cuda
