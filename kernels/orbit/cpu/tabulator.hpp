// Turns the orders of a chunk's moduli into its columns. Rows may arrive in any order. All that
// pass the filter go into the totals, and those in the kept parts of the chunk are stored too.
#pragma once

#include <array>

#include "kernels/orbit/cpu/prime_functions.hpp"
#include "kernels/orbit/cpu/unit_sieve.hpp"
#include "kernels/orbit/cpu/walker.hpp"
#include "kernels/orbit/engine.hpp"
#include "kernels/rows/cpu/evaluator.hpp"

namespace nimbit::cpu {

// Rows whose moduli are described, as an array for each member of BaseOrder and Totients.
struct alignas(64) DescribedRows {
  static constexpr std::size_t kFull = 512;
  static constexpr std::size_t kMost = PrimeFunctions::kMostRows;  // if they have `tests`
  using Numbers = std::array<u64, kMost + 8>;  // a last vector may be written past the count

  Numbers keys;
  Numbers moduli;
  Numbers cycles;
  Numbers twos;
  Numbers phis;
  Numbers psis;
  Numbers cosets;
  std::size_t count;
  bool has_cosets;  // whether the method fills that array

  // If it is set, the moduli are odd primes with these ranks in it.
  const PrimeExponents* tests;
  Numbers ranks;

  [[nodiscard]] TestedPrimes tested_primes() const {
    return {.primes = moduli.data(), .ranks = ranks.data(), .tests = *tests};
  }

  [[nodiscard]] BaseOrder order(std::size_t row) const { return {cycles[row], twos[row]}; }
  [[nodiscard]] Totients totients(std::size_t row) const { return {phis[row], psis[row]}; }

  void describe(std::size_t row, BaseOrder order, Totients totients) {
    cycles[row] = order.cycle;
    twos[row] = order.twos;
    phis[row] = totients.phi;
    psis[row] = totients.psi;
  }
};

class Tabulator {
 public:
  Tabulator(const SweepJob& job, const SievingPrimes& sieving, Walker& walker)
      : job_(job),
        walker_(walker),
        units_(job, sieving),
        primes_(PrimeFunctions::serves(job) ? std::make_unique<PrimeFunctions>() : nullptr) {}

  void begin(Window chunk, std::span<const Window> kept);

  // A method writes rows here, and calls flush() once there are kFull.
  DescribedRows& batch() { return batch_; }
  void flush();

  void add(u64 key, u64 modulus, BaseOrder order, Totients totients) {
    batch_.keys[batch_.count] = key;
    batch_.moduli[batch_.count] = modulus;
    batch_.describe(batch_.count, order, totients);
    if (++batch_.count >= DescribedRows::kFull) flush();
  }

  // Adds a row for each of the arguments in the plan's progression, for a job that needs no orders.
  void add_undescribed(Window arguments);

  u64 finish();  // returns as SweepEngine::compute() does

  // These three are SweepEngine's.
  [[nodiscard]] RowTotals totals(Window part) const;
  void rows(Window part, Rows& out) const;
  void take_rows(Rows& out) { std::swap(rows_, out); }

 private:
  void drop_filtered();
  void place_kept_rows();
  void tabulate(std::size_t s);
  const u64* plain_values(Stat stat);  // of the whole batch; null unless they are quick and narrow
  void load(Stat stat, RowList rows, Values& out);
  const Values& evaluate(FormulaView formula);
  void find_sums(RowList rows);
  i128 value_of(Stat stat, std::size_t row);
  void count_marks(std::span<const u64> keys, Window part, Histogram& tally) const;
  void sort_rows();

  const SweepJob& job_;
  Walker& walker_;
  UnitSieve units_;
  bool sieves_units_ = job_.sieves_units();
  Window chunk_;
  std::vector<Window> kept_;
  DescribedRows batch_{};
  alignas(64) DescribedRows::Numbers values_{};
  Evaluator evaluator_;
  std::unique_ptr<PrimeFunctions> primes_;  // for the jobs that it serves
  Buffer<u32> passing_;
  std::vector<u128> sums_;  // of the batch, once they are needed

  // The kept rows of the batch: their places in it, and in rows_.
  u32 moved_ = 0;
  std::array<u32, DescribedRows::kMost> from_{};
  std::array<u64, DescribedRows::kMost> to_{};

  RowTotals totals_;
  u64 seen_ = 0;     // rows, before the filter
  u64 key_sum_ = 0;  // of the rows seen, modulo 2^64
  u64 failure_ = 0;
  Rows rows_;
  std::vector<u8> passed_;  // for each of rows_, if the rows wait for a filter in their places
};

}  // namespace nimbit::cpu
