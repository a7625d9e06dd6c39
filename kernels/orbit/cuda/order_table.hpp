// The order of the base modulo each prime up to a limit, computed before a sweep. In bulk, a sieve
// can factor p - 1; during the sweep, each p would need trial division and rho every time it
// occurs.
#pragma once

#include "kernels/orbit/cuda/sieving_primes.hpp"
#include "kernels/orbit/engine.hpp"

namespace nimbit::cuda {

struct OrderTableView {
  u64 limit = 0;  // a number up to here that no sieving prime divides is prime

  // (prime - 1) / order at prime / 3, or 0 if that does not fit a byte or there is no order.
  DeviceSpan<const u8> indices;

  // The order of the base modulo a prime that is no sieving prime, or 0 if the table does not have
  // it.
  [[nodiscard]] NIMBIT_HD u64 order(u64 prime) const {
    const u32 index = prime <= limit ? indices[prime / 3] : 0;
    return index == 0 ? 0 : divide_words(prime - 1, index);
  }
};

class OrderTable {
 public:
  // The limit grows with the window's length. The table stays empty if device memory is short.
  OrderTable(const SievingView& sieving, const SweepJob& job);

  [[nodiscard]] OrderTableView view() const { return {limit_, indices_.all()}; }

 private:
  void fill(const SievingView& sieving, u64 room);

  u64 limit_;
  DeviceArray<u8> indices_;
};

}  // namespace nimbit::cuda
