#include "kernels/orbit/cpu/class_orders.hpp"

#include <algorithm>
#include <limits>
#include <numeric>
#include <utility>

#include "kernels/numbers/cpu/large_factors.hpp"
#include "kernels/numbers/cpu/powers.hpp"
#include "kernels/numbers/rings.hpp"
#include "kernels/numbers/small_primes.hpp"

#define HWY_TARGET_INCLUDE "kernels/orbit/cpu/class_orders.cpp"
#include "kernels/base/simd-inl.hpp"
#include "kernels/orbit/cpu/multiples-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace nimbit::cpu::HWY_NAMESPACE {

constexpr hn::Rebind<float, decltype(kInts)> kFloats;
constexpr hn::RebindToSigned<decltype(kInts)> kSigned;

// Up to here, it is quicker to test every listed cell than to visit a prime power's multiples.
constexpr u32 kLargestScanned = 71;

// Up to here, it is quicker to read every word of the bitmap than to gather a prime's multiples.
constexpr u32 kLargestByWords = 128;
static_assert(kLargestByWords <= kLeastSievingBound);

// Factoring one n by itself takes as long as sieving this many cells.
constexpr u64 kCellsForAFactoring = 4096;

// The product of a prime that has failed a test.
constexpr float kFailed = std::numeric_limits<float>::infinity();

// A number for each cell: first + step * cell, or the odd part of that.
struct Linear {
  u64 first;
  u64 step;
  bool takes_odd_part = false;

  // Lanes multiply half words several times as fast as whole ones.
  HWY_INLINE void fill(std::span<const u32> cells, u64* HWY_RESTRICT out) const {
    if (step <= kMaxU32 / ResidueClass::kMostCells) {
      for (std::size_t i = 0; i < cells.size(); ++i)
        out[i] = first + u32{static_cast<u32>(step) * cells[i]};
    } else {
      for (std::size_t i = 0; i < cells.size(); ++i) out[i] = first + step * cells[i];
    }
    for (std::size_t i = 0; takes_odd_part && i < cells.size(); ++i) out[i] = odd_part(out[i]);
  }
};

class ClassTests {
 public:
  ClassTests(SievedClass& sieved, ClassGoal goal, ClassWork& work)
      : cls_(sieved.cls),
        goal_(goal),
        work_(work),
        bits_(sieved.bits),
        large_factors_(sieved.factors),
        known_(std::gcd(cls_.first, cls_.wheel)) {}

  PrimeBatch run(const Strides& strides) {
    cells_ = bits_.list(work_.cells);
    if (work_.plan.bounds_order()) drop_by_plan();
    const u64 largest = cls_.modulus(cls_.cells - 1);
    if (work_.sieved_to < integer_sqrt(largest)) drop_composites();
    if ((goal_ == ClassGoal::kList && !work_.tests) || cells_.empty()) return {list_primes(), {}};
    if (goal_ == ClassGoal::kOrders) start_orders();
    if (goal_ == ClassGoal::kPrimitive) drop_squares();
    for (const u64 q : work_.wheel_primes) {
      if (known_ % q == 0 && goal_ != ClassGoal::kList) test_all(q, Units::kOneOrMinusOne);
    }
    if (work_.tests) start_exponents();
    // The few primes that a plan leaves do not repay the second sieve.
    const bool sieves = cells_.size() * kCellsForAFactoring > cls_.cells + strides.count;
    keeps_products_ = sieves && largest <= work_.sieving.surely_prime();
    start_products();
    if (sieves) test_sieving_primes(strides);
    if (keeps_products_) {
      test_last_primes();
    } else {
      const auto bound = static_cast<u32>(work_.sieved_to);
      test_rests(sieves ? TrialPrimes{nullptr, nullptr, bound} : work_.sieving.scalar_trial(0));
    }
    work_.queue.finish();
    if (goal_ != ClassGoal::kOrders) drop_failures();
    PrimeBatch batch{.primes = list_primes(), .orders{}};
    if (goal_ == ClassGoal::kOrders) batch.orders = std::span(work_.orders).first(cells_.size());
    if (!work_.tests) return batch;
    for (u32& cell : cells_) cell = bits_.rank(cell);
    batch.tests = &*work_.tests;
    batch.ranks = cells_;
    return batch;
  }

 private:
  void start_exponents() {
    PrimeExponents& tests = work_.tests.value();
    tests.reset(cells_.size(), cls_.wheel);
    for (const u64 q : work_.wheel_primes) {
      if (known_ % q == 0) fraction_of_n(1, q).fill(cells_, tests.add_to_all());
    }
  }

  std::span<const u64> list_primes() {
    fill_moduli(cells_, room_for(work_.primes, cells_.size()));
    return std::span(work_.primes).first(cells_.size());
  }

  void fill_moduli(std::span<const u32> cells, u64* out) const {
    Linear{.first = cls_.modulus(0), .step = 2 * cls_.wheel}.fill(cells, out);
  }

  // Calls visit(rank) for each prime of the base.
  template <class Visit>
  void for_each_prime_of_base(Visit visit) {
    const Base base = work_.base;
    const u64 size = base.numerator == 0 ? kMaxU64 : std::max(base.size(), base.denominator);
    for (u32 rank = 0; rank < cells_.size() && cls_.modulus(cells_[rank]) <= size; ++rank) {
      if (base.has_factor(cls_.modulus(cells_[rank]))) visit(rank);
    }
  }

  // Also queues the tests of the factor 2. The class may say how the first of them ends.
  void start_orders() {
    u64* orders = room_for(work_.orders, cells_.size());
    work_.queue.begin(orders);
    const int symbol =
        symbol_period(cls_.wheel, work_.base) == 1 ? jacobi(work_.base, cls_.modulus(0)) : 0;
    const u32 halvings = symbol == 1 ? 1 : 0;
    fill_moduli(cells_, orders);
    for (u64& order : std::span(orders, cells_.size())) order = (order - 1) >> halvings;
    for_each_prime_of_base([&](u32 rank) { orders[rank] = 0; });
    if (symbol == -1 || (symbol == 1 && cls_.first % 2 == 1)) return;
    for (u32 rank = 0; rank < cells_.size(); ++rank)
      work_.queue.add(rank, cls_.modulus(cells_[rank]), 2, cls_.n(cells_[rank]) >> halvings);
  }

  void drop_squares() {
    for_each_prime_of_base([&](u32 rank) { bits_.clear(cells_[rank]); });
    test_all(1, Units::kOne);
  }

  // Runs the first `count` tests of moduli_ and exponents_. Calls visit(test) where one finds a
  // unit.
  template <class Visit>
  HWY_INLINE void run_tests(Base base, std::size_t count, Units units, Visit visit) {
    const std::size_t found = find_unit_powers(base, units, std::span(moduli_).first(count),
                                               exponents_.data(), found_.data());
    for (const u32 test : std::span(found_).first(found)) visit(test);
  }

  // The test has shown that the order lacks a factor q.
  HWY_INLINE void lower_order(u32 rank, u32 test, OddDivisor<u64> q) {
    work_.orders[rank] = q.quotient(work_.orders[rank]);
    const u64 exponent = exponents_[test];
    work_.queue.add_if(q.divides(exponent), rank, moduli_[test], q.value, 2 * q.quotient(exponent));
  }

  void run_hit_tests() {
    const std::size_t count = std::exchange(hits_.count, 0);
    if (work_.tests) {
      for (std::size_t i = 0; i < count; ++i)
        work_.tests->add(bits_.rank(hits_.cells[i]), exponents_[i]);
    }
    if (goal_ == ClassGoal::kList) return;
    run_tests(work_.base, count, Units::kOneOrMinusOne, [&](u32 test) HWY_ATTR {
      const u32 rank = bits_.rank(hits_.cells[test]);
      if (goal_ == ClassGoal::kOrders)
        return lower_order(rank, test,
                           odd_divisor(divide_words(moduli_[test] / 2, exponents_[test])));
      work_.products[rank] = kFailed;
    });
  }

  // Tests base^exponent in every cell, and calls visit(rank, test) where that is a unit.
  template <class Visit>
  HWY_INLINE void run_on_all(Base base, Linear exponent, Units units, Visit visit) {
    for (u32 first = 0; first < cells_.size(); first += Hits::kFull) {
      const auto cells =
          cells_.subspan(first, lesser<std::size_t>(Hits::kFull, cells_.size() - first));
      fill_moduli(cells, moduli_.data());
      exponent.fill(cells, exponents_.data());
      run_tests(base, cells.size(), units, [&](u32 test) HWY_ATTR { visit(first + test, test); });
    }
  }

  // multiple * n / divisor, which has to be whole in every cell.
  [[nodiscard]] Linear fraction_of_n(u64 multiple, u64 divisor) const {
    return {.first = multiple * cls_.first / divisor, .step = multiple * cls_.wheel / divisor};
  }

  void keep_units(Base base, Linear exponent, Units units) {
    bits_.reset(cls_.cells, false);
    run_on_all(base, exponent, units, [&](u32 rank, u32) { bits_.set(cells_[rank]); });
    cells_ = bits_.list(work_.cells);
  }

  void drop_by_plan() {
    const FilterPlan& plan = work_.plan;
    Linear exponent = fraction_of_n(2, plan.index_divisor);
    if (plan.order_multiple != 0) exponent = {.first = plan.order_multiple, .step = 0};
    exponent.takes_odd_part = plan.has_odd_order;
    keep_units(plan.base, exponent, Units::kOne);
  }

  // For a q that divides every n of the class. Failures are dropped at once, which saves the search
  // for their other factors.
  void test_all(u64 q, Units units) {
    const auto divisor = odd_divisor(q);
    run_on_all(work_.base, fraction_of_n(1, q), units, [&](u32 rank, u32 test) HWY_ATTR {
      if (goal_ == ClassGoal::kOrders) return lower_order(rank, test, divisor);
      bits_.clear(cells_[rank]);
    });
    if (goal_ != ClassGoal::kOrders) cells_ = bits_.list(work_.cells);
  }

  // A product leaves out known_, and starts with the higher powers of its primes.
  void start_products() {
    std::fill_n(room_for(work_.products, cells_.size()), cells_.size(), 1.0F);
    if (!keeps_products_) return start_rests();
    multiply_by_powers(2);
    for (const u64 q : work_.wheel_primes) {
      if (known_ % q == 0) multiply_by_powers(q);
    }
  }

  // Visits the cells where a power of q divides n / known_. There are none if q divides their step.
  void multiply_by_powers(u64 q) {
    const ResidueClass reduced{cls_.first / known_, cls_.wheel / known_, cls_.cells};
    for (u64 power = q, left = reduced.n(cls_.cells - 1) / q; left > 0; power *= q, left /= q) {
      const auto multiples = solve_congruence(reduced.wheel, reduced.first, power);
      if (!multiples || multiples->residue >= cls_.cells) return;
      const u64 cell = multiples->residue;
      if (power > kLargestScanned) {
        for (u64 at = cell; at < cls_.cells; at += power) {
          const auto bit = static_cast<u32>(at);
          work_.products[bits_.rank(bit)] *=
              static_cast<float>(1 + (q - 1) * static_cast<u32>(bits_.test(bit)));
        }
        continue;
      }
      scan(static_cast<u32>(cell), static_cast<u32>(power), static_cast<u32>(q));
    }
  }

  // Multiplies the products of the cells first + j * stride by the factor. The stride is odd, or a
  // power of 2.
  void scan(u32 first, u32 stride, u32 factor) {
    const bool odd = stride % 2 == 1;
    const u32 inverse = odd ? word_inverse(stride) : static_cast<u32>(kMaxU32 / stride) + 1;
    const Ints limit = hn::Set(kInts, odd ? static_cast<u32>(kMaxU32 / stride) : 0);
    const Ints shift = hn::Set(kInts, stride - first);
    const u32* cells = cells_.data();
    float* products = work_.products.data();
    for (std::size_t i = 0, count = cells_.size(); i < count; i += hn::Lanes(kInts)) {
      const Ints cell = hn::LoadU(kInts, cells + i);
      const Ints quotient = hn::Mul(hn::Add(cell, shift), hn::Set(kInts, inverse));
      const auto hit = hn::Eq(hn::Min(quotient, limit), quotient);
      const auto old = hn::LoadU(kFloats, products + i);
      const auto raised = hn::Mul(old, hn::Set(kFloats, static_cast<float>(factor)));
      hn::StoreU(hn::IfThenElse(hn::RebindMask(kFloats, hit), raised, old), kFloats, products + i);
    }
  }

  HWY_FLATTEN void test_sieving_primes(const Strides& strides) {
    const std::size_t small = strides.count_up_to(kLargestByWords);
    for (std::size_t i = 0; i < small; ++i) test_by_words(strides.primes[i], strides.offsets[i]);
    const u64 root = integer_sqrt(cls_.n(cls_.cells - 1) / known_);
    const auto primes = std::span(strides.primes)
                            .first(strides.count_up_to(std::max<u64>(root, kLeastSievingBound)));
    Hits multiples;
    multiples.collect([&]() HWY_ATTR { keep_on_primes(multiples); },
                      [&](auto add) HWY_ATTR {
                        for_each_multiple(primes.subspan(small), &strides.offsets[small],
                                          cls_.cells, add);
                      });
    for (const auto [cell, prime] : large_factors_) {
      multiples.cells[multiples.count] = cell;
      multiples.primes[multiples.count] = prime;
      if (++multiples.count >= Hits::kFull) keep_on_primes(multiples);
    }
    keep_on_primes(multiples);
    multiply_and_test_hits();
  }

  // The multiples of a prime below 32 are split into progressions with a longer stride.
  HWY_INLINE void test_by_words(u32 q, u32 offset) {
    const u32 stride = q * (31 / q + 1);
    const auto fill = [&](auto add) HWY_ATTR {
      for (u32 first = offset; first < stride; first += q) {
        for_each_set_multiple(bits_, first, stride, [&](Ints cells, u32 chosen) HWY_ATTR {
          add(cells, hn::Set(kInts, q), chosen);
        });
      }
    };
    hits_.collect([this]() HWY_ATTR { multiply_and_test_hits(); }, fill);
  }

  // Moves the multiples that fall on a prime N to hits_.
  HWY_NOINLINE void keep_on_primes(Hits& multiples) {
    multiples.pad(cls_.cells);
    const u32* words = bits_.words();
    const std::size_t count = std::exchange(multiples.count, 0);
    hits_.collect([this]() HWY_ATTR { multiply_and_test_hits(); },
                  [&](auto add) HWY_ATTR {
                    for (std::size_t i = 0; i < count; i += hn::Lanes(kInts)) {
                      const Ints cells = hn::LoadU(kInts, &multiples.cells[i]);
                      const auto places = hn::BitCast(kSigned, hn::ShiftRight<5>(cells));
                      const Ints bit =
                          hn::Shl(hn::Set(kInts, 1), hn::And(cells, hn::Set(kInts, 31)));
                      add(cells, hn::LoadU(kInts, &multiples.primes[i]),
                          bits_of(kInts, hn::TestBit(hn::GatherIndex(kInts, words, places), bit)));
                    }
                  });
  }

  // Multiplies each hit's prime q into its product, and tests it. The exponent n / q also shows
  // whether q divides n again.
  HWY_NOINLINE void multiply_and_test_hits() {
    fill_moduli(std::span(hits_.cells).first(hits_.count), moduli_.data());
    if (!keeps_products_) return divide_and_test_hits();
    float* products = work_.products.data();
    for (std::size_t i = 0; i < hits_.count; ++i)
      products[bits_.rank(hits_.cells[i])] *= static_cast<float>(static_cast<i32>(hits_.primes[i]));
    std::size_t repeats = 0;
    hits_.pad(0);
    for (std::size_t i = 0, count = hits_.count; i < count; i += hn::Lanes(kReals)) {
      const Reals q = to_reals(load_words(&hits_.primes[i]));
      const Reals reciprocal = hn::Div(hn::Set(kReals, 1.0), q);
      const Reals n = to_reals(hn::ShiftRight<1>(load_words(&moduli_[i])));
      const Reals exponent = rounded_product(n, reciprocal);
      hn::StoreU(to_words(exponent), kWords, &exponents_[i]);
      repeats += store_chosen(count_from(i), bits_of(kReals, is_multiple(exponent, q, reciprocal)),
                              &found_[repeats]);
    }
    for (const u32 test : std::span(found_).first(repeats)) {
      if (test >= hits_.count) break;
      const u64 q = hits_.primes[test];
      u64 power = q;
      for (u64 rest = divide_words(exponents_[test], q); rest % q == 0; rest /= q) power *= q;
      products[bits_.rank(hits_.cells[test])] *= static_cast<float>(power);
    }
    run_hit_tests();
  }

  // A product that is not all of n / known_ is below its root, and so below 2^24 and exact. A power
  // of a small base is no unit while it is smaller than N - 1, which spares the shortest tests.
  void test_last_primes() {
    const auto real = [](auto x) HWY_ATTR { return hn::Set(kFloats, static_cast<float>(x)); };
    const u32 harmless =
        work_.base.is_small() && !work_.tests
            ? highest_bit(2 * cls_.first - 1) / highest_bit(2 * work_.base.size() - 1)
            : 0;
    const auto test = [&]() HWY_ATTR {
      fill_moduli(std::span(hits_.cells).first(hits_.count), moduli_.data());
      for (std::size_t i = 0; i < hits_.count; ++i) exponents_[i] = u64{hits_.primes[i]} * known_;
      run_hit_tests();
    };
    const auto first = real(cls_.first / known_);
    const auto wheel = real(cls_.wheel / known_);
    const auto least = real(harmless / known_);
    hits_.collect(test, [&, listed = cells_, products = work_.products.data()](auto add) HWY_ATTR {
      for (std::size_t i = 0; i < listed.size(); i += hn::Lanes(kInts)) {
        const Ints cells = hn::LoadU(kInts, listed.data() + i);
        const auto product = hn::Min(hn::LoadU(kFloats, products + i), real(1 << 30));
        const auto whole =
            hn::MulAdd(hn::ConvertTo(kFloats, hn::BitCast(kSigned, cells)), wheel, first);
        const auto falls_short = hn::Lt(product, hn::Min(hn::Mul(whole, real(0.5)), real(1 << 30)));
        add(cells, hn::BitCast(kInts, hn::ConvertTo(kSigned, product)),
            bits_of(kFloats, hn::And(falls_short, hn::Gt(product, least))) &
                static_cast<u32>(low_bits(listed.size() - i)));
      }
    });
    test();
  }

  void drop_failures() {
    u32* out = cells_.data();
    for (std::size_t i = 0; i < cells_.size(); i += hn::Lanes(kInts)) {
      const auto passed = hn::Lt(hn::LoadU(kFloats, &work_.products[i]), hn::Set(kFloats, kFailed));
      out += store_chosen(hn::LoadU(kInts, cells_.data() + i),
                          bits_of(kFloats, passed) & static_cast<u32>(low_bits(cells_.size() - i)),
                          out);
    }
    cells_ = {cells_.data(), out};
  }

  // The rest serves where the sieving primes stop short of the root. There the factors are divided
  // out of n. Unless large primes have been sieved too, elliptic curves split what is left.

  // A search for primitive roots needs only one power here. If g^n = -1 for g = base or -base, and
  // N goes on to pass every test, then g has the order N - 1, which proves N prime (Lucas).
  void drop_composites() {
    if (goal_ != ClassGoal::kList && goal_ != ClassGoal::kOrders) {
      return keep_units(work_.base, fraction_of_n(1, 1),
                        cls_.first % 2 == 1 ? Units::kOneOrMinusOne : Units::kMinusOne);
    }
    for (const u32 cell : cells_) {
      if (!is_prime_word(cls_.modulus(cell))) bits_.clear(cell);
    }
    cells_ = bits_.list(work_.cells);
  }

  void start_rests() {
    u64* rests = room_for(work_.rests, cells_.size());
    for (const u32 cell : cells_) *rests++ = odd_part(cls_.n(cell));
    for (const u64 q : work_.wheel_primes) {
      if (known_ % q != 0) continue;
      const auto divisor = odd_divisor(q);
      for (u64& rest : std::span(work_.rests).first(cells_.size())) rest = divisor.strip(rest);
    }
  }

  void divide_and_test_hits() {
    for (std::size_t i = 0; i < hits_.count; ++i) {
      const auto q = odd_divisor<u64>(hits_.primes[i]);
      u64& rest = work_.rests[bits_.rank(hits_.cells[i])];
      rest = q.strip(rest);
      exponents_[i] = q.quotient(moduli_[i] / 2);
    }
    run_hit_tests();
  }

  void test_rests(TrialPrimes trial) {
    for (u32 rank = 0; rank < cells_.size(); ++rank) {
      if (work_.products[rank] == kFailed) continue;
      for_each_prime_factor<ByCurves>(work_.rests[rank], trial, [&](OddDivisor<u64> q) {
        hits_.cells[hits_.count] = cells_[rank];
        moduli_[hits_.count] = cls_.modulus(cells_[rank]);
        exponents_[hits_.count++] = q.quotient(cls_.n(cells_[rank]));
      });
      if (hits_.count >= Hits::kFull) run_hit_tests();
    }
    run_hit_tests();
  }

  ResidueClass cls_;
  ClassGoal goal_;
  ClassWork& work_;
  RankedBits& bits_;
  std::span<const LargeFactor> large_factors_;
  u64 known_;                    // the divisor of the wheel that divides every n
  bool keeps_products_ = false;  // or else what is left of each n
  std::span<u32> cells_;
  Hits hits_;
  alignas(kCacheLine) std::array<u64, Hits::kRoom> moduli_{};
  alignas(kCacheLine) std::array<u64, Hits::kRoom> exponents_{};
  std::array<u32, Hits::kRoom> found_{};
};

PrimeBatch test_class(SievedClass& sieved, const Strides& strides, ClassGoal goal,
                      ClassWork& work) {
  return ClassTests(sieved, goal, work).run(strides);
}

}  // namespace nimbit::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace nimbit::cpu {

PrimeBatch find_class_orders(SievedClass& sieved, const Strides& strides, ClassGoal goal,
                             ClassWork& work) {
  return NIMBIT_SIMD(test_class)(sieved, strides, goal, work);
}

}  // namespace nimbit::cpu
#endif
