// The selected odd primes N = 2m - 1 of a window of m, and the orders modulo them. The window is
// sieved one residue class at a time (class_primes.hpp, class_orders.hpp), so the primes come out
// of order, and sorting them is a step of its own.
#pragma once

#include <functional>

#include "kernels/orbit/cpu/class_orders.hpp"
#include "kernels/orbit/engine.hpp"

namespace nimbit::cpu {

class ClassSieve {
 public:
  using Sink = std::function<void(PrimeBatch)>;

  // Only a selection of all primes can have `with_orders`.
  ClassSieve(const SievingPrimes& sieving, Moduli moduli, bool with_orders, SweepTiling tiling);

  // The cells of a class that repay a pass over this many sieving primes.
  static u32 best_cells(std::size_t sieving_primes);

  void run(Window window, const Sink& sink);

  struct Sorted {
    std::span<const u32> places;  // of the m in the window, ascending
    std::span<const u64> orders;
  };

  // For a window of under 2^32. `marks` gets a bit for each m of it. The result is valid until the
  // next call.
  Sorted in_order(Window window, RankedBits& marks);

 private:
  [[nodiscard]] u32 choose_wheel(u64 count, std::size_t sieving_primes) const;
  [[nodiscard]] bool may_hold_primes(ResidueClass cls) const;
  void run_single(u64 prime, const Sink& sink) const;
  void run_classes(Window ns, u32 wheel, const Sink& sink);

  Moduli moduli_;
  bool with_orders_;
  SweepTiling tiling_;
  ClassPrimes class_primes_;
  ClassWork work_;
  std::vector<u32> places_;  // in the window, as they are found
  std::vector<u64> found_orders_;
  Buffer<u32> sorted_places_;
  Buffer<u64> orders_;
};

}  // namespace nimbit::cpu
