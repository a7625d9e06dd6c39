#include "kernels/cuda/orders.hpp"

#include "kernels/cuda/sieve.cuh"

namespace nimbit::cuda {
namespace {

__global__ void sieve_moduli(Window chunk, BaseView base, FactorListsView factors) {
  const Tile tile = own_tile(chunk, base);
  for_each_multiple<Sieved::kModulus>(
      tile, base, [&](u32 cell, u32 prime) { append_factor(factors, tile.offset + cell, prime); });
}

__global__ void include_base_primes(u64 first, BaseView base, FactorListsView factors,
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
  rests[i] = rest;
  out.parts[i] = parts;
  out.totients[i] = totients;
}

template <class Word>
__global__ void include_large_primes(BaseView base, DeviceSpan<const u32> work,
                                     DeviceSpan<const u64> rests, Descriptions out) {
  if (item_index() >= work.size()) return;
  const u32 i = work[item_index()];
  OrderParts parts = out.parts[i];
  Totients totients = out.totients[i];
  for (u64 rest = rests[i]; rest > 1;) {
    const Word prime = rough_prime_factor(static_cast<Word>(rest), base.bound);
    include_prime_power(odd_divisor<u64>(prime), order_modulo_prime(prime, base.trial()), rest,
                        parts, totients);
  }
  out.parts[i] = parts;
  out.totients[i] = totients;
}

}  // namespace

OrderFinder::OrderFinder(const BaseView& base, u64 chunk_size, u64 largest_m)
    : base_(base),
      factors_(chunk_size, modulus_of(largest_m)),
      rests_(chunk_size),
      work_(chunk_size) {}

void OrderFinder::find(Stream& stream, Steps& steps, Window chunk, Descriptions out) {
  const FactorListsView factors = factors_.reset(stream, chunk.count);
  const auto rests = rests_.first(chunk.count);
  launch(stream, tiles_of(chunk, base_), sieve_moduli, chunk, base_, factors);
  launch(stream, each_of(chunk.count), include_base_primes, chunk.first, base_, factors, rests,
         out);
  const auto narrow = steps.places_between(rests, 2, kMaxU32, work_.all());
  launch(stream, each_of(narrow.size()), include_large_primes<u32>, base_, narrow, rests, out);
  if (modulus_of(chunk.last()) <= kMaxU32) return;
  const auto wide = steps.places_between(rests, kMaxU32 + 1, kMaxU64, work_.all());
  launch(stream, each_of(wide.size()), include_large_primes<u64>, base_, wide, rests, out);
}

}  // namespace nimbit::cuda
