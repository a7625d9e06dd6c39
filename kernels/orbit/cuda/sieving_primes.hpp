// The sieving primes of a sweep on the device. They are all that a sweep of a range uploads.
#pragma once

#include "kernels/device/memory.hpp"
#include "kernels/orbit/engine.hpp"

namespace nimbit::cuda {

struct SievingView {
  DeviceSpan<const SievingPrime> primes;
  u32 bound = 0;  // every odd prime up to here is listed
  u32 trial_count = 0;
  u32 trial_bound = 0;

  // In a tile, the primes before the place block_primes have their multiples shared among a whole
  // block, those before warp_primes among a warp, and those before tile_primes take one thread
  // each. Of the later ones, which are sieved for a whole chunk, the first take a warp each.
  u32 block_primes = 0;
  u32 warp_primes = 0;
  u32 tile_primes = 0;
  u32 large_warp_primes = 0;
  u32 tile = 0;  // cells that one block sieves: a multiple of 32

  Base base = 2;
  bool use_doubles = false;

  [[nodiscard]] bool reaches_root(u64 n) const { return n <= u64{bound} * bound; }

  [[nodiscard]] NIMBIT_HD TrialPrimes trial() const {
    return {primes.data(), primes.data() + trial_count, trial_bound};
  }
};

class SievingPrimes {
 public:
  SievingPrimes(u32 bound, Base base, bool with_orders, bool use_doubles);

  [[nodiscard]] SievingView view(u32 tile) const;

 private:
  u32 bound_;
  Base base_;
  bool use_doubles_;
  std::vector<SievingPrime> plain_;
  DeviceArray<SievingPrime> primes_;
};

}  // namespace nimbit::cuda
