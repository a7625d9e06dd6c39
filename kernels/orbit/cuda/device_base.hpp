// The base primes of a sweep on the device. They are all that a sweep uploads.
#pragma once

#include "kernels/device/memory.hpp"
#include "kernels/orbit/factor.hpp"

namespace nimbit::cuda {

struct BaseView {
  DeviceSpan<const BasePrime> primes;
  u32 bound = 0;  // every odd prime up to here is listed
  u32 trial_count = 0;
  u32 trial_bound = 0;

  // In a sieve, the primes before index block_primes have their multiples shared among a whole
  // block, those before warp_primes among a warp, and each later prime takes one thread.
  u32 block_primes = 0;
  u32 warp_primes = 0;
  u32 tile = 0;  // cells that one block sieves: a multiple of 32

  bool use_doubles = false;

  [[nodiscard]] NIMBIT_HD TrialPrimes trial() const {
    return {primes.data(), primes.data() + trial_count, trial_bound};
  }
};

class DeviceBase {
 public:
  DeviceBase(u32 bound, bool with_orders, bool use_doubles);

  [[nodiscard]] BaseView view(u32 tile) const;

 private:
  u32 bound_;
  bool use_doubles_;
  std::vector<u32> plain_;
  DeviceArray<BasePrime> primes_;
};

}  // namespace nimbit::cuda
