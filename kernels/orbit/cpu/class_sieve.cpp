#include "kernels/orbit/cpu/class_sieve.hpp"

#include <algorithm>
#include <numeric>

#include "kernels/numbers/cpu/large_factors.hpp"
#include "kernels/numbers/small_primes.hpp"

namespace nimbit::cpu {

ClassSieve::ClassSieve(const SievingPrimes& sieving, Moduli moduli, bool with_orders,
                       SweepTiling tiling, const FilterPlan& plan, bool with_exponents)
    : moduli_(moduli),
      with_orders_(with_orders),
      tiling_(tiling),
      class_primes_(sieving),
      work_(sieving, moduli.base, plan) {
  if (with_exponents) work_.tests.emplace();
  // The argument is n + 1, or 2n + 1.
  const auto [step, residue] = plan.progression;
  candidates_ = solve_congruence(moduli.of_orbits ? 1 : 2, step + 1 - residue, step).value();
  for_each_prime_factor<ByCurves>(
      odd_part(std::lcm<u64>(step, 420)), sieving.scalar_trial(0),
      [&](OddDivisor<u64> q) { work_.wheel_primes.push_back(q.value); });
}

u32 ClassSieve::best_cells(std::size_t sieving_primes) {
  return static_cast<u32>(std::clamp<u64>(2 * sieving_primes, 1 << 17, ResidueClass::kMostCells));
}

// The costs are rough nanoseconds. Without the large primes, each candidate takes its share of a
// test for primality, and of splitting n, unless one power has rejected it.
bool ClassSieve::repays_large_primes(u64 candidates, u64 largest_modulus, bool factors,
                                     const FilterPlan& plan) {
  const u64 large_primes = integer_sqrt(largest_modulus) / 20;
  const u64 for_a_prime = 840 % plan.progression.step == 0 ? 3 : 60;
  const u64 for_a_candidate =
      plan.order_multiple != 0 ? 0 : (factors ? 80 : 32) / plan.index_divisor;
  return u128{candidates} * for_a_candidate > u128{large_primes} * for_a_prime;
}

// A larger wheel leaves fewer cells in all, but each of its classes passes over the sieving primes.
Wheel ClassSieve::choose_wheel(u64 count, std::size_t sieving_primes, u32 most_cells) const {
  const auto with_classes = [step = candidates_.step](u32 classes) {
    return Wheel{.classes = classes, .spacing = step / std::gcd(step, classes)};
  };
  if (tiling_.wheel != 0) return with_classes(tiling_.wheel);
  const u64 least_cells = std::max<u64>(sieving_primes / 2, 1 << 13);
  Wheel wheel = with_classes(4);
  for (const Wheel larger : {with_classes(12), with_classes(60), with_classes(420)}) {
    if (count / larger.size() >= least_cells || count / wheel.size() >= most_cells) wheel = larger;
  }
  return wheel;
}

void ClassSieve::run(Window window, const Sink& sink) {
  // The primes of the wheel are in no class.
  for (; window.count > 0 && window.first <= 4; window = {window.first + 1, window.count - 1}) {
    if (window.first > 1 && candidates_.holds(window.first - 1))
      run_single(modulus_of(window.first), sink);
  }
  Window ranks = candidates_.ranks({window.first - 1, window.count});
  if (ranks.count == 0) return;
  const u64 root = integer_sqrt(modulus_of(window.last()));
  const std::size_t primes = work_.sieving.count_up_to(root);
  // Each block passes over the large primes, so where there are any, blocks are as long as they can
  // be.
  const bool is_far = root > work_.sieving.bound;
  const Wheel wheel =
      choose_wheel(window.count, primes, is_far ? ResidueClass::kMostCells : kMaxU32);
  u32 cells = is_far ? ResidueClass::kMostCells : best_cells(primes);
  if (tiling_.segment != 0) cells = std::min(tiling_.segment, ResidueClass::kMostCells);
  const u64 step = candidates_.step;
  for (u64 blocks = divide_up(ranks.count, wheel.size() / step * cells); blocks > 0; --blocks) {
    const u64 count = divide_up(ranks.count, blocks);
    run_block({candidates_.at(ranks.first), (count - 1) * step + 1}, wheel, sink);
    ranks = {ranks.first + count, ranks.count - count};
  }
}

void ClassSieve::run_single(u64 prime, const Sink& sink) const {
  const u64 order = order_modulo_prime(prime, moduli_.base, work_.sieving.scalar_trial(0));
  if (moduli_.selects(prime, BaseOrder::of_prime(order), Totients::of_prime(prime)))
    sink({{&prime, 1}, {&order, with_orders_ ? 1U : 0U}});
}

// The class with this number in the wheel, without cells if it cannot hold a wanted prime.
ResidueClass ClassSieve::wanted_class(Window ns, Wheel wheel, u32 number) const {
  const u64 offset = number * wheel.spacing;
  ResidueClass cls{.first = ns.first + offset, .wheel = wheel.size(), .cells = 0};
  if (offset >= ns.count || offset % candidates_.step != 0) return cls;
  const u64 modulus = cls.modulus(0);
  const auto is_settled = [&](Base base) { return symbol_period(cls.wheel, base) == 1; };
  const auto is_square = [&](Base base) { return is_settled(base) && jacobi(base, modulus) != -1; };
  if (std::gcd(modulus, cls.wheel) == 1 &&
      (!is_settled(moduli_.base) || moduli_.may_select(modulus)) &&
      std::ranges::none_of(work_.plan.nonsquares, is_square))
    cls.cells = static_cast<u32>(divide_up(ns.count - offset, cls.wheel));
  return cls;
}

// Returns the tests that are left to do.
ClassGoal ClassSieve::sieve_class(SievedClass& sieved) {
  class_primes_.sieve(sieved.cls, sieved.bits);
  const auto drop_squares = [&](Base base) {
    return symbol_period(sieved.cls.wheel, base) == 1 ||
           ClassPrimes::drop_squares(sieved.cls, base, sieved.bits);
  };
  std::ranges::for_each(work_.plan.nonsquares, drop_squares);
  if (moduli_.selection == Subset::kPrimes)
    return with_orders_ ? ClassGoal::kOrders : ClassGoal::kList;
  return drop_squares(moduli_.base) ? ClassGoal::kOddPart : ClassGoal::kPrimitive;
}

// Without large primes, each class is tested at once, while its bitmap is in the cache.
void ClassSieve::run_block(Window ns, Wheel wheel, const Sink& sink) {
  const u64 largest = 2 * ns.last() + 1;
  const u64 root = integer_sqrt(largest);
  const u32 bound = work_.sieving.bound;
  const bool takes_large =
      bound < root && root < ns.first && ns.last() >> 50 < bound &&
      repays_large_primes(ns.count / candidates_.step, largest, factors(), work_.plan);
  work_.sieved_to = takes_large ? root : bound;
  classes_.resize(takes_large ? wheel.classes : 1);
  std::vector<ClassGoal> goals(classes_.size());
  const auto test = [&](u32 place) {
    sink(find_class_orders(classes_[place], class_primes_.strides(), goals[place], work_));
  };
  class_primes_.begin(ns.first, wheel, largest);
  for (u32 number = 0; number < wheel.classes; ++number) {
    const u32 place = takes_large ? number : 0;
    classes_[place].cls = wanted_class(ns, wheel, number);
    classes_[place].factors.clear();
    if (classes_[place].cls.cells == 0) continue;
    goals[place] = sieve_class(classes_[place]);
    if (!takes_large) test(place);
  }
  if (!takes_large) return;
  sieve_large_primes({.first = ns.first,
                      .spacing = wheel.spacing,
                      .bound = bound,
                      .largest = largest,
                      .notes_factors = factors()},
                     classes_);
  class_primes_.begin(ns.first, wheel, largest);
  for (u32 number = 0; number < wheel.classes; ++number) {
    if (classes_[number].cls.cells == 0) continue;
    class_primes_.move_to(classes_[number].cls);
    test(number);
  }
}

// Marking the primes in a bitmap sorts them, and its ranks then say where their orders go.
ClassSieve::Sorted ClassSieve::in_order(Window window, RankedBits& marks) {
  const Window ranks = candidates_.ranks({window.first - 1, window.count});
  const u64 first = 2 * candidates_.at(ranks.first) + 1;
  const u64 step = 2 * candidates_.step;
  const auto place_of = [first, twos = lowest_bit(step),
                         odd = odd_divisor(odd_part(step))](u64 prime) {
    return static_cast<u32>(odd.quotient((prime - first) >> twos));
  };
  marks.reset(static_cast<u32>(ranks.count), false);
  places_.clear();
  found_orders_.clear();
  // Growing would touch fresh pages, which is slow. A long window has fewer primes than this.
  places_.reserve(with_orders_ ? ranks.count / 6 : 0);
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
  return {.places = sorted,
          .orders = std::span(orders_).first(places_.size()),
          .first_candidate = first,
          .step = step};
}

}  // namespace nimbit::cpu
