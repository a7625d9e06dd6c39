#include "kernels/orbit/cpu/class_sieve.hpp"

#include <algorithm>
#include <numeric>

#include "kernels/numbers/small_primes.hpp"

namespace nimbit::cpu {

ClassSieve::ClassSieve(const SievingPrimes& sieving, Moduli moduli, bool with_orders,
                       SweepTiling tiling)
    : moduli_(moduli),
      with_orders_(with_orders),
      tiling_(tiling),
      class_primes_(sieving),
      work_(sieving, moduli.base) {}

u32 ClassSieve::best_cells(std::size_t sieving_primes) {
  return static_cast<u32>(std::clamp<u64>(2 * sieving_primes, 1 << 17, ResidueClass::kMostCells));
}

// A larger wheel leaves fewer cells in all, but each of its classes passes over the sieving primes.
u32 ClassSieve::choose_wheel(u64 count, std::size_t sieving_primes) const {
  if (tiling_.wheel != 0) return tiling_.wheel;
  for (const u32 wheel : {420U, 60U, 12U}) {
    if (count / wheel >= std::max<u64>(sieving_primes / 2, 1 << 13)) return wheel;
  }
  return 4;
}

void ClassSieve::run(Window window, const Sink& sink) {
  // The primes of the wheel are in no class.
  for (; window.count > 0 && window.first <= 4; window = {window.first + 1, window.count - 1}) {
    if (window.first > 1) run_single(modulus_of(window.first), sink);
  }
  if (window.count == 0) return;
  const std::size_t primes = work_.sieving.count_up_to(integer_sqrt(modulus_of(window.last())));
  const u32 wheel = choose_wheel(window.count, primes);
  const u32 cells = tiling_.segment != 0 ? std::min(tiling_.segment, ResidueClass::kMostCells)
                                         : best_cells(primes);
  for (u64 blocks = divide_up(window.count, u64{wheel} * cells); blocks > 0; --blocks) {
    const u64 count = divide_up(window.count, blocks);
    run_classes({window.first - 1, count}, wheel, sink);
    window = {window.first + count, window.count - count};
  }
}

void ClassSieve::run_single(u64 prime, const Sink& sink) const {
  const u64 order = order_modulo_prime(prime, moduli_.base, work_.sieving.scalar_trial(0));
  if (moduli_.selects(prime, BaseOrder::of_prime(order), Totients::of_prime(prime)))
    sink({{&prime, 1}, {&order, with_orders_ ? 1U : 0U}});
}

bool ClassSieve::may_hold_primes(ResidueClass cls) const {
  if (std::gcd(cls.modulus(0), u64{cls.wheel}) != 1) return false;
  return symbol_period(cls.wheel, moduli_.base) > 1 || moduli_.may_select(cls.modulus(0));
}

void ClassSieve::run_classes(Window ns, u32 wheel, const Sink& sink) {
  class_primes_.begin(ns.first, wheel, 2 * ns.last() + 1);
  for (u32 i = 0; i < std::min<u64>(wheel, ns.count); ++i) {
    const ResidueClass cls{ns.first + i, wheel, static_cast<u32>(divide_up(ns.count - i, wheel))};
    if (!may_hold_primes(cls)) continue;
    class_primes_.sieve(cls, work_.bits);
    ClassGoal goal = with_orders_ ? ClassGoal::kOrders : ClassGoal::kList;
    if (moduli_.selection != Subset::kPrimes) {
      const bool settled = symbol_period(wheel, moduli_.base) == 1 ||
                           ClassPrimes::drop_squares(cls, moduli_.base, work_.bits);
      goal = settled ? ClassGoal::kOddPart : ClassGoal::kPrimitive;
    }
    sink(find_class_orders(cls, class_primes_.strides(), goal, work_));
  }
}

// Marking the primes in a bitmap sorts them, and its ranks then say where their orders go.
ClassSieve::Sorted ClassSieve::in_order(Window window, RankedBits& marks) {
  const auto place_of = [first = window.first - 1](u64 prime) {
    return static_cast<u32>(prime / 2 - first);
  };
  marks.reset(static_cast<u32>(window.count), false);
  places_.clear();
  found_orders_.clear();
  // Growing would touch fresh pages, which is slow. A long window has fewer primes than this.
  places_.reserve(with_orders_ ? window.count / 6 : 0);
  found_orders_.reserve(places_.capacity());
  run(window, [&](PrimeBatch batch) {
    for (const u64 prime : batch.primes) marks.set(place_of(prime));
    if (!with_orders_) return;
    places_.resize(places_.size() + batch.primes.size());
    std::ranges::transform(batch.primes, places_.data() + found_orders_.size(), place_of);
    found_orders_.insert(found_orders_.end(), batch.orders.begin(), batch.orders.end());
  });
  const std::span<const u32> sorted = marks.list(sorted_places_);
  marks.arrange(places_, found_orders_.data(), room_for(orders_, places_.size()));
  return {sorted, std::span(orders_).first(places_.size())};
}

}  // namespace nimbit::cpu
