// For each of many numbers, the sieving primes that divide it, as a sieve finds them.
#pragma once

#include "kernels/device/memory.hpp"

namespace nimbit::cuda {

struct FactorListsView {
  DeviceSpan<u32> counts;
  DeviceSpan<u32> entries;  // slot by slot, so that neighbouring threads read neighbouring words

  [[nodiscard]] NIMBIT_HD u32& at(u64 owner, u32 slot) const {
    return entries[slot * counts.size() + owner];
  }
};

class FactorLists {
 public:
  FactorLists(u64 capacity, u64 largest)
      : counts_(capacity), entries_(capacity * most_odd_primes(largest)) {}

  [[nodiscard]] FactorListsView first(u64 count) const {
    return {counts_.first(count), entries_.all()};
  }

  static u64 bytes_each(u64 largest) { return (most_odd_primes(largest) + 1) * sizeof(u32); }

 private:
  static u64 most_odd_primes(u64 largest) {
    u64 count = 0;
    for (const u32 prime :
         {3U, 5U, 7U, 11U, 13U, 17U, 19U, 23U, 29U, 31U, 37U, 41U, 43U, 47U, 53U}) {
      largest /= prime;
      if (largest > 0) ++count;
    }
    return count;
  }

  DeviceArray<u32> counts_;
  DeviceArray<u32> entries_;
};

}  // namespace nimbit::cuda
