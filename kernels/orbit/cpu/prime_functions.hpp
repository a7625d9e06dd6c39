// Least primitive roots, and the orders of further bases, for primes N = 2n + 1 whose n a sieve has
// factored. An odd prime q of n is missing from the order of g exactly when g^(n/q) = 1 or -1.
#pragma once

#include <optional>

#include "kernels/orbit/engine.hpp"
#include "kernels/rows/cpu/values.hpp"

namespace nimbit::cpu {

// For each of many primes, by its *rank*, the exponents n/q. That of the largest q should be last.
class PrimeExponents {
 public:
  void reset(std::size_t primes) {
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
  [[nodiscard]] u64 at(u64 rank, u32 place) const { return exponents_[place * stride_ + rank]; }

 private:
  std::size_t stride_ = 0;
  std::vector<u16> counts_;
  Buffer<u64> exponents_;
};

// The rows of a batch, whose primes are above 3.
struct TestedPrimes {
  // A row on which a base is to be tried.
  struct Trial {
    u64 prime;
    u32 rank;
    u32 place;  // in a list of rows
  };

  const u64* primes;
  const u64* ranks;
  const PrimeExponents& tests;

  [[nodiscard]] Trial trial(RowList rows, u32 place) const {
    return {
        .prime = primes[rows[place]], .rank = static_cast<u32>(ranks[rows[place]]), .place = place};
  }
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
  using Trial = TestedPrimes::Trial;

  void find_orders(Base base, const PrimeExponents& tests, u64* orders);

  // Sorts trials_ into the primitive roots, which stay, and the others, which go to failed_. No
  // base is a square. With `bases`, a trial's base is bases[its place].
  void keep_primitive(Base base, const i64* bases, const PrimeExponents& tests);

  std::vector<Trial> trials_;
  std::vector<Trial> last_trials_;
  std::vector<Trial> failed_;
  std::vector<u32> nonsquares_;
  Buffer<u64> moduli_;
  Buffer<u64> exponents_;
  Buffer<i64> bases_;
  Buffer<u32> found_;
};

}  // namespace nimbit::cpu
