// Turns the orders of a chunk's moduli into its columns. Rows may arrive in any order. All that
// pass the filter go into the totals, and those in the kept parts of the chunk are stored too.
#pragma once

#include <array>

#include "kernels/orbit/cpu/sieving_primes.hpp"
#include "kernels/orbit/cpu/walker.hpp"
#include "kernels/orbit/engine.hpp"
#include "kernels/rows/cpu/evaluator.hpp"

namespace nimbit::cpu {

// Rows whose moduli are described, as an array for each member of BaseOrder and Totients.
struct alignas(64) DescribedRows {
  static constexpr std::size_t kFull = 512;
  using Numbers = std::array<u64, kFull + 8>;  // a last vector may be written past the count

  Numbers keys;
  Numbers moduli;
  Numbers cycles;
  Numbers twos;
  Numbers phis;
  Numbers psis;
  Numbers cosets;
  std::size_t count;
  bool has_cosets;  // whether the method fills that array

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
      : job_(job), sieving_(sieving), walker_(walker) {}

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

  u64 finish();  // returns as SweepEngine::compute() does

  // These three are SweepEngine's.
  [[nodiscard]] RowTotals totals(Window part) const;
  void rows(Window part, Rows& out) const;
  void take_rows(Rows& out) { std::swap(rows_, out); }

 private:
  void drop_filtered();
  void place_kept_rows();
  void tabulate(std::size_t s);
  const u64* narrow_values(Stat stat);  // as NarrowInput; they lie in values_
  void load(Stat stat, std::span<i128> values);
  std::span<const i128> evaluate(const Formula& formula);
  void find_sums();
  [[nodiscard]] u128 counted(Stat stat, std::size_t row) const;
  void count_marks(std::span<const u64> keys, Window part, Histogram& tally) const;
  void keep_passed();
  void sort_rows();

  const SweepJob& job_;
  const SievingPrimes& sieving_;
  Walker& walker_;
  Window chunk_;
  std::vector<Window> kept_;
  DescribedRows batch_{};
  alignas(64) DescribedRows::Numbers values_{};
  Evaluator evaluator_;
  std::vector<u128> sums_;  // of the batch, once they are needed

  // The kept rows of the batch: their places in it, and in rows_.
  u32 moved_ = 0;
  std::array<u32, DescribedRows::kFull> from_{};
  std::array<u64, DescribedRows::kFull> to_{};

  RowTotals totals_;
  u64 seen_ = 0;     // rows, before the filter
  u64 key_sum_ = 0;  // of those, modulo 2^64
  u64 failure_ = 0;
  Rows rows_;
  std::vector<u8> passed_;  // for each of those, if they wait for a filter in their places
};

}  // namespace nimbit::cpu
