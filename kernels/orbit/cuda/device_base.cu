#include "kernels/orbit/cuda/device_base.hpp"

#include <algorithm>

#include "kernels/orbit/base_primes.hpp"
#include "kernels/orbit/cuda/sieve.cuh"
#include "kernels/orbit/order.hpp"

namespace nimbit::cuda {
namespace {

// Lanes wait for the slowest in their warp, so division gives way to Miller-Rabin and rho early.
constexpr u32 kTrialBound = 2048;

__global__ void prepare_base(DeviceSpan<const u32> plain, DeviceSpan<BasePrime> primes) {
  const u64 i = item_index();
  if (i < plain.size()) primes[i] = base_prime(plain[i]);
}

__global__ void find_base_orders(BaseView base, DeviceSpan<BasePrime> primes) {
  const u64 i = item_index();
  if (i < primes.size()) primes[i].order = order_modulo_prime(primes[i].prime, base.trial());
}

}  // namespace

DeviceBase::DeviceBase(u32 bound, bool with_orders, bool use_doubles)
    : bound_(bound),
      use_doubles_(use_doubles),
      plain_(odd_primes_up_to(bound)),
      primes_(plain_.size()) {
  const DeviceArray<u32> uploaded(plain_.size());
  Stream stream;
  launch(stream, each_of(plain_.size()), prepare_base, upload(stream, plain_, uploaded.all()),
         primes_.all());
  if (with_orders) launch(stream, each_of(plain_.size()), find_base_orders, view(0), primes_.all());
  stream.wait();  // other streams are about to read the base
}

BaseView DeviceBase::view(u32 tile) const {
  const auto count_up_to = [&](u32 limit) {
    return static_cast<u32>(std::upper_bound(plain_.begin(), plain_.end(), limit) - plain_.begin());
  };
  const u32 trial_bound = std::min(bound_, kTrialBound);
  return {.primes = primes_.all(),
          .bound = bound_,
          .trial_count = count_up_to(trial_bound),
          .trial_bound = trial_bound,
          .block_primes = count_up_to(std::max(tile / (4 * kSieveThreads), 3U)),
          .warp_primes = count_up_to(std::max(tile / kWarp, 7U)),
          .tile = tile,
          .use_doubles = use_doubles_};
}

}  // namespace nimbit::cuda
