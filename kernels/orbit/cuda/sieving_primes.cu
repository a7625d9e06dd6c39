#include "kernels/orbit/cuda/sieving_primes.hpp"

#include <algorithm>

#include "kernels/numbers/order.hpp"
#include "kernels/numbers/small_primes.hpp"
#include "kernels/orbit/cuda/sieve.cuh"

namespace nimbit::cuda {
namespace {

// Beyond this, rho finds a factor for less work than trial division.
constexpr u32 kTrialBound = 1024;

__global__ void find_sieving_orders(SievingView sieving, DeviceSpan<SievingPrime> primes) {
  const u64 i = item_index();
  if (i >= primes.size()) return;
  const u32 prime = primes[i].prime;
  const u32 order = order_modulo_prime(prime, sieving.base, sieving.trial());
  primes[i].order = order & (kMaxU32 >> 1);
  primes[i].grows = order_grows(order, u64{prime} * prime, sieving.base) ? 1 : 0;
}

}  // namespace

SievingPrimes::SievingPrimes(u32 bound, Base base, bool with_orders, bool use_doubles)
    : bound_(bound), base_(base), use_doubles_(use_doubles), plain_(sieving_primes_up_to(bound)) {
  Stream stream;
  upload(stream, plain_, primes_);
  if (with_orders)
    launch(stream, each_of(plain_.size()), NIMBIT_KERNEL(find_sieving_orders), view(0),
           primes_.all());
  stream.wait();  // other streams are about to read the primes
}

SievingView SievingPrimes::view(u32 tile) const {
  const auto count_up_to = [&](u32 limit) {
    return static_cast<u32>(std::ranges::upper_bound(plain_, limit, {}, &SievingPrime::prime) -
                            plain_.begin());
  };
  const u32 trial_bound = std::min(bound_, kTrialBound);
  return {.primes = primes_.all(),
          .bound = bound_,
          .trial_count = count_up_to(trial_bound),
          .trial_bound = trial_bound,
          .block_primes = count_up_to(std::max(tile / (4 * kSieveThreads), 3U)),
          .warp_primes = count_up_to(std::max(tile / kWarp, 7U)),
          .tile_primes = count_up_to(std::max(tile, kLeastSievingBound)),
          .large_warp_primes = count_up_to(std::max(8 * tile, kLeastSievingBound)),
          .tile = tile,
          .base = base_,
          .use_doubles = use_doubles_};
}

}  // namespace nimbit::cuda
