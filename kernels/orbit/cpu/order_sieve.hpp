// The order modulo every N of a chunk, by factoring them. A segmented sieve divides out the sieving
// primes, whose orders are known. What is left is usually one prime, whose order comes from the
// table or from PrimeOrders. It serves any window, however high or short, and any progression.
// It counts the arguments by their ranks in the progression.
#pragma once

#include <span>
#include <vector>

#include "kernels/orbit/cpu/order_plan.hpp"
#include "kernels/orbit/cpu/prime_orders.hpp"
#include "kernels/orbit/cpu/tabulator.hpp"

namespace nimbit::cpu {

class OrderSieve {
 public:
  // The plan's small primes are sieved by stride, and the others through buckets.
  OrderSieve(OrderPlan& plan, u32 segment);

  // `sieve` is from the plan.
  void run(Window chunk, ClassSieve& sieve, Tabulator& tabulator);

 private:
  struct Hit {
    u32 cell;
    u32 prime;  // an index into the sieving primes
  };

  // An odd prime of a cell's N.
  struct NotedPrime {
    u64 prime;
    u64 order;
  };

  template <class Visit>
  void for_each_power(Window segment, Visit visit);

  [[nodiscard]] u64 modulus_at(u64 rank) const { return plan_.moduli.at(plan_.arguments.at(rank)); }
  [[nodiscard]] std::optional<Progression> multiples_of(u64 odd) const;
  void fill_buckets(Window ranks);
  void divide_small(Window segment);
  void include_large(Window segment, std::span<const Hit> hits);
  void split_rough(u32 cell);
  void postpone(u32 cell, u64 prime);
  void include_small(Window segment);
  void note(u64 cell, u64 prime, u64 order);
  [[nodiscard]] u64 cosets_of(u64 cell, u64 modulus) const;

  OrderPlan& plan_;
  const PrimePowers& small_;
  u32 segment_;
  PrimeOrders prime_orders_;
  std::vector<std::vector<Hit>> buckets_;
  std::vector<u64> rests_;
  std::vector<OrderParts> parts_;
  std::vector<Totients> totients_;
  std::vector<u32> cells_;

  // For each power of a small prime: the ranks of its multiples, and the first in the segment.
  std::vector<std::optional<Progression>> multiples_;
  std::vector<u32> offsets_;

  // The primes whose order is not in the table, and for each the cell (the N) that it divides.
  std::vector<u64> late_primes_;
  std::vector<u32> late_cells_;

  // Only for cosets: the first prime of each cell, then the second, and so on; how many each has.
  std::vector<NotedPrime> notes_;
  std::vector<u32> note_counts_;

  // The N that are prime lie close together, so above the table they come from a sieve.
  u64 first_m_ = 0;
  RankedBits marks_;
  std::span<const u64> whole_orders_;
};

}  // namespace nimbit::cpu
