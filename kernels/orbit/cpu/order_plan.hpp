// What the threads of a sweep share to find the orders modulo all N, by either method.
#pragma once

#include <optional>

#include "kernels/orbit/cpu/lcm_steps.hpp"
#include "kernels/orbit/cpu/order_table.hpp"

namespace nimbit::cpu {

// Whether the sieves count the cosets of every N. Otherwise each row that passes the filter is
// factored by itself, which is quicker if few do.
bool sieves_cosets(const SweepJob& job);

struct OrderPlan {
  // Sets the orders of the sieving primes. `small_bound` limits the primes of `small`.
  OrderPlan(const SweepJob& job, SievingPrimes& of_sieving, u64 table_limit, u64 small_bound);

  // A sieve that can fill the table.
  [[nodiscard]] ClassSieve make_sieve(SweepTiling tiling) const {
    return {sieving, {Subset::kPrimes, true, moduli.base}, true, {.wheel = tiling.wheel}};
  }

  Moduli moduli;
  Progression arguments;
  bool with_totients;
  bool with_cosets;
  const SievingPrimes& sieving;
  OrderTable table;
  std::size_t small_primes;
  std::optional<PrimePowers> small;
};

}  // namespace nimbit::cpu
