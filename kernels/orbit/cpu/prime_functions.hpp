// Least primitive roots, and the orders of further bases, for primes N = 2n + 1 whose n a sieve has
// factored. An odd prime q of n is missing from the order of g exactly when g^(n/q) = 1 or -1.
#pragma once

#include <array>
#include <optional>

#include "kernels/numbers/cpu/powers.hpp"
#include "kernels/orbit/engine.hpp"
#include "kernels/rows/cpu/values.hpp"

namespace nimbit::cpu {

// For each of many primes, by its *rank*, the exponents n/q. That of the largest q should be last.
class PrimeExponents {
 public:
  // The n of the primes are congruent modulo the wheel.
  void reset(std::size_t primes, u64 wheel) {
    wheel_ = wheel;
    stride_ = primes;
    counts_.assign(primes, 0);
    room_for(exponents_, kMostOddPrimesInAWord * primes);
  }

  void add(u32 rank, u64 exponent) { exponents_[counts_[rank]++ * stride_ + rank] = exponent; }

  // Adds an exponent for each prime, and returns where to write them. It comes before any add().
  u64* add_to_all() {
    const std::size_t place = counts_.empty() ? 0 : counts_[0];
    std::ranges::fill(counts_, place + 1);
    return &exponents_[place * stride_];
  }

  [[nodiscard]] u32 count(u64 rank) const { return counts_[rank]; }
  [[nodiscard]] const u64* column(u32 place) const { return &exponents_[place * stride_]; }
  [[nodiscard]] u64 wheel() const { return wheel_; }

 private:
  u64 wheel_ = 1;
  std::size_t stride_ = 0;
  std::vector<u16> counts_;
  Buffer<u64> exponents_;
};

// A batch of primes N > 3. A *row* is an index into `primes` and `ranks`.
struct TestedPrimes {
  const u64* primes;
  const u64* ranks;
  const PrimeExponents& tests;
};

// order(b), index(b) or index(b)==1, for a constant b.
struct PrimeCall {
  Operation operation;  // kOrder, kIndex or kEqual
  Base base;

  // `inputs` are what the formula's names stand for.
  static std::optional<PrimeCall> of(FormulaView part, std::span<const Stat> inputs);
  static bool is_in(FormulaView formula, std::span<const Stat> inputs);
};

class PrimeFunctions {
 public:
  // Enough rows to fill the lanes even after most have dropped out.
  static constexpr std::size_t kMostRows = 4096;

  // Whether the job's sieve should list the exponents.
  static bool serves(const SweepJob& job);

  // Both give the values for the listed rows.
  void find_roots(TestedPrimes batch, RowList rows, Values& out);
  void answer(PrimeCall call, TestedPrimes batch, RowList rows, Values& out);

 private:
  template <class T>
  using Column = std::array<T, kMostRows + kVectorSlack>;

  void find_orders(Base base, TestedPrimes batch, RowList rows, u64* orders);

  // Takes a list in open_, and leaves there the rows whose base is no primitive root. No base is a
  // square. If each row has its own, they are indexed by row.
  RowList drop_primitive(Bases bases, TestedPrimes batch, RowList rows);

  // Lists the rows with from `least` to `most` tests.
  RowList keep(RowList rows, u32 least, u32 most, Column<u32>& out) const;

  // These are indexed by row.
  Column<u32> test_counts_{};  // 0 once a test has failed
  Column<u32> candidates_{};   // for a root, a bit for each
  Column<i64> roots_{};

  Column<u32> open_{};

  // These are indexed by the tests of one pass.
  Column<u32> tested_{};
  Column<u64> moduli_{};
  Column<u64> exponents_{};
  Column<i64> bases_{};
  Column<u32> units_{};
};

}  // namespace nimbit::cpu
