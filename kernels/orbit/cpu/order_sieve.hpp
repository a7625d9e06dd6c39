// The order of 2 modulo every N = 2m - 1 of a window: the lcm of the orders modulo N's prime
// powers. A segmented sieve factors many N at once by dividing out the base primes, whose orders
// are known. What is left is usually one prime, whose order comes from a table or from PrimeOrders.
#pragma once

#include <functional>
#include <span>
#include <vector>

#include "kernels/orbit/cpu/order_table.hpp"
#include "kernels/orbit/engine.hpp"
#include "kernels/orbit/order.hpp"

namespace nimbit::cpu {

// What the threads of one sweep share.
class OrderSievePlan {
 public:
  // One step of an lcm with a known order: multiply by the prime q unless q^j already divides.
  struct LcmStep {
    u64 inverse;  // of q^j
    u64 limit;    // floor(2^64 / q^j)
    u64 factor;   // q
  };

  // A power of a small prime, and how its order differs from that of the power before.
  struct PrimePower {
    u64 modulus;
    u64 inverse;  // of the prime
    u32 prime;
    u32 twos;
    u32 first_step;
    u32 end_step;
    u32 next_prime;  // where the powers of the next prime begin
  };

  OrderSievePlan(Window window, u32 bound, u32 segment_size);

  PrimeBase base;
  OrderTable table;
  u32 segment;
  std::size_t small_primes = 0;  // these are sieved by stride, the others through buckets
  std::vector<PrimePower> powers;
  std::vector<LcmStep> steps;

 private:
  void add_powers(const BasePrime& base_prime, u64 largest);
};

class OrderSieve {
 public:
  // Receives a segment's results. The totients are meaningful only if they were asked for.
  using Sink = std::function<void(Window, std::span<const OrderParts>, std::span<const Totients>)>;

  OrderSieve(OrderSievePlan& plan, bool with_totients);

  void run(Window chunk, const Sink& sink);

 private:
  struct Hit {
    u32 cell;
    u32 prime;  // an index into the base primes
  };

  // Primes whose order is not in the table, and for each the cell (the N) that it divides.
  struct Pending {
    std::vector<u64> primes;
    std::vector<u32> cells;
  };

  template <class Visit>
  void for_each_power(Window segment, Visit visit);

  void fill_buckets(Window chunk);
  void divide_small(Window segment);
  void include_large(Window segment, std::span<const Hit> hits);
  void split_rough(u32 cell);
  void settle(Pending& pending, PrimeOrders::Layout layout);
  void include_small(Window segment);

  OrderSievePlan& plan_;
  bool with_totients_;
  PrimeOrders prime_orders_;
  std::vector<std::vector<Hit>> buckets_;
  std::vector<u64> rests_;
  std::vector<OrderParts> parts_;
  std::vector<Totients> totients_;
  std::vector<u32> cells_;
  std::vector<u32> offsets_;
  Pending whole_;      // N itself is the prime
  Pending scattered_;  // the prime is a proper factor
};

}  // namespace nimbit::cpu
