// The selected odd primes N = 2m - 1 of a window of m, and the orders modulo them. The window is
// sieved one residue class at a time (class_primes.hpp, class_orders.hpp), so the primes come out
// of order, and sorting them is a step of its own. Primes that a plan rejects may be left out.
#pragma once

#include <functional>

#include "kernels/orbit/cpu/class_orders.hpp"
#include "kernels/orbit/engine.hpp"

namespace nimbit::cpu {

class ClassSieve {
 public:
  using Sink = std::function<void(PrimeBatch)>;

  // Only a selection of all primes can have `with_orders`. Only run() hands on the exponents.
  ClassSieve(const SievingPrimes& sieving, Moduli moduli, bool with_orders, SweepTiling tiling,
             const FilterPlan& plan = {}, bool with_exponents = false);

  // The cells of a class that repay a pass over this many sieving primes.
  static u32 best_cells(std::size_t sieving_primes);

  // Whether a block with this many candidate m repays a pass over the large primes.
  static bool repays_large_primes(u64 candidates, u64 largest_modulus, bool factors,
                                  const FilterPlan& plan);

  void run(Window window, const Sink& sink);

  struct Sorted {
    std::span<const u32> places;  // of the m among the window's candidates, ascending
    std::span<const u64> orders;
    u64 first_candidate;  // an N
    u64 step;             // from one candidate N to the next

    [[nodiscard]] u64 prime(std::size_t i) const { return first_candidate + step * places[i]; }
  };

  // For a window with under 2^32 candidates. `marks` gets a bit for each. The result is valid until
  // the next call.
  Sorted in_order(Window window, RankedBits& marks);

 private:
  [[nodiscard]] Wheel choose_wheel(u64 count, std::size_t sieving_primes, u32 most_cells) const;
  [[nodiscard]] bool factors() const {
    return with_orders_ || work_.tests || moduli_.selection != Subset::kPrimes;
  }
  [[nodiscard]] ResidueClass wanted_class(Window ns, Wheel wheel, u32 number) const;
  void run_single(u64 prime, const Sink& sink) const;
  void run_block(Window ns, Wheel wheel, const Sink& sink);
  ClassGoal sieve_class(SievedClass& sieved);

  Moduli moduli_;
  bool with_orders_;
  SweepTiling tiling_;
  Progression candidates_;  // of the n = m - 1
  ClassPrimes class_primes_;
  std::vector<SievedClass> classes_;
  ClassWork work_;
  std::vector<u32> places_;  // in the window, as they are found
  std::vector<u64> found_orders_;
  Buffer<u32> sorted_places_;
  Buffer<u64> orders_;
};

}  // namespace nimbit::cpu
