// The interface that the CPU and CUDA back ends implement for sweeps.
#pragma once

#include <algorithm>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "kernels/base/error.hpp"
#include "kernels/base/window.hpp"
#include "kernels/orbit/plan.hpp"
#include "kernels/orbit/statistics.hpp"
#include "kernels/rows/formula.hpp"
#include "kernels/rows/totals.hpp"

namespace nimbit {

// A *mark* is a key up to which rows are counted (`count-at`). Returns how many of the ascending
// marks lie below `key`.
NIMBIT_HD inline u64 marks_below(const u64* marks, u64 count, u64 key) {
  u64 below = 0;
  while (below < count) {
    const u64 middle = (below + count) / 2;
    marks[middle] < key ? below = middle + 1 : count = middle;
  }
  return below;
}

// What is asked of a sweep beyond plain statistics.
struct Query : Tallying {
  std::vector<Stat> inputs;       // the statistics that the formulas read
  std::vector<Formula> formulas;  // for the columns of the kind kFormula
  std::optional<Formula> filter;  // keeps the rows where it is not 0

  // A part of the filter that was asked for may have become a narrower selection. The reference
  // goes by these two instead.
  std::string asked_filter;
  Subset asked_selection = Subset::kAll;

  // Whether the filter leaves so few rows that a back end should factor these one by one, and not
  // sieve for the orders of all. No value depends on it.
  bool factors_late = false;

  [[nodiscard]] bool evaluates() const { return filter || !formulas.empty(); }

  // The places of the marks that separate keys of `part`.
  [[nodiscard]] Window marks_within(Window part) const {
    const u64 first = marks_below(marks.data(), marks.size(), part.first);
    return {first, marks_below(marks.data(), marks.size(), part.last()) - first};
  }
};

// A sweep has a row for each selected argument (moduli.hpp). The row's *key* is that argument, or
// if the arguments are listed, its place in the list, counted from 1.
struct SweepJob {
  Window window;            // of keys
  std::vector<Stat> stats;  // its columns
  Moduli moduli{};
  std::shared_ptr<const std::vector<u64>> list{};
  Query query{};
  FilterPlan plan{};  // only for a range

  [[nodiscard]] SweepJob on(Window keys) const {
    SweepJob part = *this;
    part.window = keys;
    return part;
  }

  [[nodiscard]] u64 argument(u64 key) const { return list ? (*list)[key - 1] : key; }
  [[nodiscard]] std::span<const u64> listed(Window keys) const {
    return std::span(*list).subspan(keys.first - 1, keys.count);
  }
  [[nodiscard]] u64 largest_argument() const {
    return list ? std::ranges::max(listed(window)) : window.last();
  }
  [[nodiscard]] u64 largest_modulus() const { return moduli.at(largest_argument()); }

  [[nodiscard]] bool selects() const { return moduli.selection != Subset::kAll; }
  [[nodiscard]] bool has_gaps() const { return selects() || query.filter; }
  [[nodiscard]] bool skips_keys() const { return selects() || plan.skips_keys(); }
  [[nodiscard]] bool goes_one_by_one() const { return list || plan.one_by_one; }
  [[nodiscard]] bool sieves_primes() const { return selects() && !goes_one_by_one(); }
  [[nodiscard]] u64 candidates() const { return plan.ranks(window).count; }

  // Whether the rows are primes whose orders have to be computed.
  [[nodiscard]] bool orders_of_primes() const {
    return moduli.selection == Subset::kPrimes && (needs_orders() || needs_cosets());
  }

  // Whether each row costs in proportion to its m. The sum of a full orbit has a closed form.
  [[nodiscard]] bool walks_orbits() const {
    return needs_sums() && moduli.selection != Subset::kFull;
  }

  [[nodiscard]] bool needs_orders() const {
    return !query.factors_late && needs(&Stat::needs_order);
  }
  [[nodiscard]] bool needs_sums() const { return needs(&Stat::needs_sum); }
  [[nodiscard]] bool needs_totients() const {
    return !query.factors_late && needs(&Stat::needs_totients);
  }
  [[nodiscard]] bool needs_factors() const { return needs_orders() || needs_totients(); }
  [[nodiscard]] bool needs_cosets() const { return needs(&Stat::needs_cosets); }
  [[nodiscard]] bool sieves_units() const {
    return needs(&Stat::needs_units) && !selects() && !goes_one_by_one();
  }

  // Whether a statistic is computed from N alone, and only for the rows that reach it.
  [[nodiscard]] bool computes_alone(Stat stat) const {
    return stat.needs_own_factors() || (stat.needs_cosets() && !selects()) ||
           (query.factors_late && (stat.needs_order() || stat.needs_totients()));
  }

  // How many steps of its columns and its filter test, factor or take a power for a single row.
  [[nodiscard]] u64 costly_steps() const {
    const auto count = [&](const Formula& formula) {
      return std::ranges::count_if(formula.steps, [&](const FormulaStep& step) {
        return step.operation == Operation::kName ? computes_alone(query.inputs[step.input])
                                                  : is_costly(step.operation);
      });
    };
    auto steps = query.filter ? count(*query.filter) : 0;
    for (const Formula& formula : query.formulas) steps += count(formula);
    steps += std::ranges::count_if(stats, [&](Stat stat) { return computes_alone(stat); });
    return static_cast<u64>(steps);
  }

  // Gives the rows a value for each key in each column.
  void fit_columns(Rows& rows) const {
    rows.columns.resize(stats.size());
    for (std::size_t s = 0; s < stats.size(); ++s) {
      rows.columns[s].low.resize(rows.keys.size());
      rows.columns[s].high.resize(stats[s].wide() ? rows.keys.size() : 0);
    }
  }

 private:
  [[nodiscard]] bool needs(bool (Stat::*what)() const) const {
    return std::ranges::any_of(stats, what) || std::ranges::any_of(query.inputs, what);
  }
};

// How a back end cuts up its work. No value depends on it; tests and cross-checks vary it.
// Zero leaves a choice to the back end.
struct SweepTiling {
  // How the CPU finds the orders of all N: by factoring them, or by building them from primes.
  enum class Method : u8 { kFaster, kSieve, kProducts };

  u64 chunk = 0;               // the most keys in one call of compute()
  u32 segment = 0;             // arguments sieved together, in cache or in shared memory
  u32 sieving_bound = 0;       // no larger prime is sieved with
  u32 stretch = 0;             // steps of an orbit that one lane walks
  u32 walk_threads = 0;        // the most threads that one CPU engine gives to a long orbit
  bool integers_only = false;  // a device leaves its doubles unused
  bool few_rows = false;       // only short parts of a chunk will be read as rows
  Method method = Method::kFaster;
  u32 wheel = 0;        // the CPU sieves primes in classes modulo this: 4, 12, 60 or 420
  u32 table_limit = 0;  // the CPU remembers the orders modulo the primes up to here
};

// One thread's workspace. It holds the results of the chunk that it computed last.
class SweepEngine {
 public:
  virtual ~SweepEngine() = default;

  // `kept` lists up to three parts of the chunk, ascending and apart. Of the rows outside them, an
  // engine may remember only the totals. Returns 0, or the first key for which a formula fails.
  // In that case the engine has no results.
  virtual u64 compute(Window chunk, std::span<const Window> kept) = 0;

  // Both accept any piece of a kept part, so that a sampled check sees the values that were
  // computed. totals() also accepts the whole chunk.
  virtual RowTotals totals(Window part) = 0;
  virtual void rows(Window part, Rows& out) = 0;

  // rows() of a whole chunk that was kept. Afterwards only the chunk's totals remain.
  virtual void take_rows(Window chunk, Rows& out) { rows(chunk, out); }

  // The sum of |2^j mod 2m-1| for j in [start, start + length), by the walk that `sum` uses.
  virtual u128 walk(u64 m, u64 start, u64 length) = 0;
};

// What the threads of one sweep share.
class SweepBackend {
 public:
  virtual ~SweepBackend() = default;

  [[nodiscard]] virtual u64 chunk_size() const = 0;
  [[nodiscard]] virtual std::unique_ptr<SweepEngine> make_engine() = 0;
};

namespace cuda {

// `engines` is the number of engines that will share the device's memory.
std::unique_ptr<SweepBackend> make_sweep_backend(const SweepJob& job, SweepTiling tiling,
                                                 unsigned engines);

}  // namespace cuda
}  // namespace nimbit
