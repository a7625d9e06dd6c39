#include "kernels/orbit/cpu/products.hpp"

#include <cmath>
#include <utility>

#include "kernels/orbit/cosets.hpp"

#define HWY_TARGET_INCLUDE "kernels/orbit/cpu/products.cpp"
#include "kernels/base/simd-inl.hpp"
#include "kernels/numbers/cpu/lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace nimbit::cpu::HWY_NAMESPACE {

class Products {
 public:
  Products(Window chunk, const OrderPlan& plan, ClassSieve& sieve, Tabulator& tabulator)
      : plan_(plan),
        small_(plan.small.value()),
        sieve_(sieve),
        tabulator_(tabulator),
        least_(plan.moduli.at(chunk.first)),
        largest_(plan.moduli.at(chunk.last())) {}

  void run() {
    for (u64 power = 1; power <= (plan_.moduli.of_orbits ? 1 : largest_); power *= 2) {
      Cofactor s{.value = power};
      u64 rest = power;
      include_power_of_two(plan_.moduli.base, rest, s.parts, s.totients);
      const Range range{(least_ - 1) / power, largest_ / power};
      if (range.below == 0) add_single(s);
      search(s, range, 0, 2);
    }
  }

 private:
  struct Cofactor {
    u64 value;
    OrderParts parts{};
    Totients totients{};
    u32 primes = 0;  // how many odd primes it has, at the start of primes_
    u32 steps = 0;   // how many of the first steps_ make up parts.odd
  };

  // The x with s * x in the chunk: below < x <= last.
  struct Range {
    u64 below;
    u64 last;
  };

  struct Step {
    double power;
    double reciprocal;
    double factor;
  };

  struct Weight {
    u64 common;
    u64 weight;
  };

  // Adds the row of an N that has no P, or has it more than once.
  void add_single(const Cofactor& s) {
    DescribedRows& rows = tabulator_.batch();
    if (plan_.with_cosets) rows.cosets[rows.count] = list_divisors(s);
    tabulator_.add(plan_.moduli.of_orbits ? s.value / 2 + 1 : s.value, s.value, s.parts.finished(),
                   s.totients);
  }

  // Adds the rows of s times primes above `prime`, whose powers are listed from `next` on.
  // NOLINTNEXTLINE(misc-no-recursion): a level for each prime of s
  HWY_FLATTEN void search(const Cofactor& s, Range range, u32 next, u64 prime) {
    add_primes(s, std::max(prime, range.below) + 1, range.last);
    const std::span<const PrimePower> powers = small_.powers;
    for (; next < powers.size() && u64{powers[next].prime} * powers[next].prime <= range.last;
         next = powers[next].next_prime) {
      const u64 p = powers[next].prime;
      Cofactor product = s;
      Range rest = range;
      for (u32 i = next, included = next; rest.last >= p; ++i) {
        rest = {divide_words(rest.below, p), divide_words(rest.last, p)};
        // Most cofactors have no row in a short chunk, and their orders are never worked out.
        const bool is_row = i > next && rest.below == 0;
        const bool leads_on =
            rest.below < rest.last &&
            (rest.last > p * p || has_primes(std::max(p, rest.below) + 1, rest.last));
        for (; (is_row || leads_on) && included <= i; ++included)
          include(powers[included], product);
        if (is_row) add_single(product);
        if (leads_on) search(product, rest, powers[next].next_prime, p);
      }
    }
  }

  [[nodiscard]] bool has_primes(u64 first, u64 last) const {
    bool found = last > plan_.table.limit();
    if (found || first > last) return first <= last;
    plan_.table.for_each_run(static_cast<u32>(first), static_cast<u32>(last),
                             [&](OrderTable::Run) { found = true; });
    return found;
  }

  void include(const PrimePower& power, Cofactor& s) {
    s.value *= power.prime;
    s.parts.twos |= power.twos;
    if (power.modulus == power.prime) primes_[s.primes++] = power.prime;
    power.modulus == power.prime ? s.totients.include_prime(power.prime)
                                 : s.totients.include_repeat(power.prime);
    for (u32 i = power.first_step; i < power.end_step; ++i) {
      const LcmStep& step = small_.steps[i];
      const auto real = static_cast<double>(static_cast<i64>(step.power));
      steps_[s.steps] = {real, 1 / real, static_cast<double>(static_cast<i64>(step.factor))};
      const u64 missing = step.is_missing_from(s.parts.odd) ? 1 : 0;
      s.parts.odd *= 1 + (step.factor - 1) * missing;
      s.steps += static_cast<u32>(missing);
    }
  }

  // Adds the rows of s times each prime from `first` to `last`.
  void add_primes(const Cofactor& s, u64 first, u64 last) {
    if (first > last) return;
    const u64 limit = plan_.table.limit();
    if (first <= limit) {
      plan_.table.for_each_run(static_cast<u32>(first), static_cast<u32>(std::min(last, limit)),
                               [&](OrderTable::Run run)
                                   HWY_ATTR { add_run(s, run.primes, run.orders, run.count); });
    }
    if (last > limit) add_sieved(s, std::max(first, limit + 1), last);
  }

  HWY_NOINLINE void add_sieved(const Cofactor& s, u64 first, u64 last) {
    sieve_.run({first / 2 + 1, (last + 1) / 2 - first / 2}, [&](PrimeBatch batch) HWY_ATTR {
      add_run(s, batch.primes.data(), batch.orders.data(), batch.primes.size());
    });
  }

  template <class Number>
  HWY_INLINE void add_run(const Cofactor& s, const Number* primes, const Number* orders,
                          std::size_t count) {
    DescribedRows& rows = tabulator_.batch();
    for (std::size_t done = 0; done < count;) {
      const std::size_t part = std::min(count - done, DescribedRows::kFull - rows.count);
      fill_rows(s, std::span(primes + done, part), orders + done, rows);
      if (plan_.with_cosets) fill_cosets(s, std::span(primes + done, part), orders + done, rows);
      done += part;
      rows.count += part;
      if (rows.count == DescribedRows::kFull) tabulator_.flush();
    }
  }

  template <class Number>
  HWY_INLINE void fill_rows(const Cofactor s, std::span<const Number> primes, const Number* orders,
                            DescribedRows& rows) const {
    const auto real = [](u64 x) HWY_ATTR {
      return hn::Set(kReals, static_cast<double>(static_cast<i64>(x)));
    };
    const Words one = hn::Set(kWords, 1);
    const u32 halvings = plan_.moduli.of_orbits ? 1 : 0;
    // Subtracting a power of 2 from this, as bit patterns, divides by it.
    const Words even_over =
        hn::Add(hn::BitCast(kWords, real(s.parts.even())), hn::BitCast(kWords, real(1)));
    const std::size_t first = rows.count;
    for (std::size_t i = 0; i < primes.size(); i += hn::Lanes(kWords)) {
      const Words found = load_words(orders + i);
      const auto divides_base = hn::Eq(found, hn::Zero(kWords));
      const Words whole = hn::IfThenElse(divides_base, one, found);
      const Words twos = hn::AndNot(hn::Sub(whole, one), whole);
      const Reals order = to_reals(whole);
      const Words more_twos = hn::Sub(even_over, hn::BitCast(kWords, to_reals(twos)));
      Reals cycle = hn::Mul(order, hn::Max(hn::BitCast(kReals, more_twos), real(1)));
      for (const Step& step : std::span(steps_).first(s.steps)) {
        const auto present =
            is_multiple(order, hn::Set(kReals, step.power), hn::Set(kReals, step.reciprocal));
        cycle = hn::Mul(cycle, hn::IfThenElse(present, real(1), hn::Set(kReals, step.factor)));
      }
      const Words n = to_words(hn::Mul(to_reals(load_words(primes.data() + i)), real(s.value)));
      const Words mark =
          hn::IfThenElse(divides_base, hn::Set(kWords, BaseOrder::kSharesFactor), twos);
      hn::StoreU(n, kWords, &rows.moduli[first + i]);
      hn::StoreU(hn::Shr(hn::Add(n, hn::Set(kWords, halvings)), hn::Set(kWords, halvings)), kWords,
                 &rows.keys[first + i]);
      hn::StoreU(to_words(cycle), kWords, &rows.cycles[first + i]);
      hn::StoreU(hn::Or(mark, hn::Set(kWords, s.parts.twos)), kWords, &rows.twos[first + i]);
    }
    for (std::size_t i = 0; plan_.with_totients && i < primes.size(); ++i) {
      Totients totients = s.totients;
      totients.include_prime(primes[i]);
      rows.phis[first + i] = totients.phi;
      rows.psis[first + i] = totients.psi;
    }
  }

  // Returns the cosets of s.
  HWY_NOINLINE u64 list_divisors(const Cofactor& s) {
    if (std::exchange(listed_cofactor_, s.value) == s.value) return cofactor_cosets_;
    std::array<CosetFactor, CosetFactor::kMostInAWord> factors;  // NOLINT(*-member-init): scratch
    CosetCounter counter(s.value, plan_.moduli.base,
                         [&](u32 i) -> CosetFactor& { return factors[i]; });
    for (const u32 prime : std::span(primes_).first(s.primes))
      counter.add_prime(odd_divisor<u64>(prime), plan_.table.order(prime));
    divisors_.clear();
    weights_.fill({});
    return cofactor_cosets_ = counter.count([&](CosetTerm term) { divisors_.push_back(term); });
  }

  // A divisor d P adds the cosets of d, times the index of P, times the gcd of their orders. The
  // sum over d without that index is a *weight*. It depends only on the gcd of the orders modulo s
  // and modulo P, which takes few values, so the weights are remembered.
  template <class Number>
  HWY_NOINLINE void fill_cosets(const Cofactor& s, std::span<const Number> primes,
                                const Number* orders, DescribedRows& rows) {
    const u64 without_prime = list_divisors(s);
    const u64 cycle = s.parts.finished().cycle;
    for (std::size_t i = 0, row = rows.count; i < primes.size(); ++i, ++row) {
      rows.cosets[row] = without_prime;
      if (orders[i] == 0) continue;
      const u64 common = divide_words(cycle * orders[i], rows.cycles[row]);
      Weight& known = weights_[common % weights_.size()];
      if (known.common != common) {
        known = {.common = common, .weight = 1};
        for (const CosetTerm& term : divisors_)
          known.weight += term.cosets * word_gcd(term.order, common);
      }
      rows.cosets[row] += divide_words(primes[i] - 1, orders[i]) * known.weight;
    }
  }

  const OrderPlan& plan_;
  const PrimePowers& small_;
  ClassSieve& sieve_;
  Tabulator& tabulator_;
  u64 least_;
  u64 largest_;
  std::array<Step, 32> steps_{};  // each is at least a factor 3 of an order below kProductsLimit
  std::array<u32, CosetFactor::kMostInAWord> primes_{};

  // For cosets: the last cofactor that had rows, and its divisors above 1.
  u64 listed_cofactor_ = 0;
  u64 cofactor_cosets_ = 0;
  std::vector<CosetTerm> divisors_;
  std::array<Weight, 61> weights_{};
};

void search_products(Window chunk, const OrderPlan& plan, ClassSieve& sieve, Tabulator& tabulator) {
  Products(chunk, plan, sieve, tabulator).run();
}

}  // namespace nimbit::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace nimbit::cpu {

// A fit to the counts from 10^6 to 10^10.
double count_cofactors(Moduli moduli, u64 largest_modulus) {
  return (moduli.of_orbits ? 0.23 : 0.6) * std::pow(static_cast<double>(largest_modulus), 0.7);
}

void multiply_out(Window chunk, OrderPlan& plan, ClassSieve& sieve, Tabulator& tabulator) {
  plan.table.fill_up_to(plan.moduli.at(chunk.last()), sieve);
  NIMBIT_SIMD(search_products)(chunk, plan, sieve, tabulator);
}

}  // namespace nimbit::cpu
#endif
