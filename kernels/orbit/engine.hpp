// The interface that the CPU and CUDA back ends implement for sweeps over m.
#pragma once

#include <algorithm>
#include <memory>
#include <vector>

#include "kernels/base/error.hpp"
#include "kernels/base/window.hpp"
#include "kernels/orbit/statistics.hpp"

namespace nimbit {

struct SweepJob {
  Window window;  // of m, which may reach 2^63
  std::vector<Stat> stats;
  bool full_only = false;

  [[nodiscard]] bool needs_orders() const {
    return std::ranges::any_of(stats, [](Stat stat) { return stat.kind != StatKind::kTerm; });
  }
  [[nodiscard]] bool needs_sums() const { return std::ranges::any_of(stats, &Stat::wide); }
  [[nodiscard]] bool needs_totients() const {
    return needs_sums() ||
           std::ranges::any_of(stats, [](Stat stat) { return stat.kind == StatKind::kCoaches; });
  }
};

// How a back end cuts up its work. No value depends on it; tests and cross-checks vary it.
// Zero leaves a choice to the back end.
struct SweepTiling {
  u64 chunk = 0;               // the most values of m in one call of compute()
  u32 segment = 0;             // values of m sieved together, in cache or in shared memory
  u32 base_bound = 0;          // no larger prime is sieved with
  u32 stretch = 0;             // steps of an orbit that one lane walks
  u32 walk_threads = 0;        // the most threads that one CPU engine gives to a long orbit
  bool integers_only = false;  // a device leaves its doubles unused
};

struct Column {
  std::vector<u64> low;
  std::vector<u64> high;  // empty unless the statistic is wide

  [[nodiscard]] u128 operator[](std::size_t row) const {
    return join_words(high.empty() ? 0 : high[row], low[row]);
  }
};

struct Rows {
  std::vector<u64> m;
  std::vector<Column> columns;  // one for each statistic

  // The first row in `part`, and the one after its last.
  [[nodiscard]] std::pair<std::size_t, std::size_t> within(Window part) const {
    return {std::lower_bound(m.begin(), m.end(), part.first) - m.begin(),
            std::upper_bound(m.begin(), m.end(), part.last()) - m.begin()};
  }
};

struct SweepTotals {
  u64 count = 0;
  std::vector<StatTotal> stats;
};

// One thread's workspace. It holds the results of the chunk that it computed last.
class SweepEngine {
 public:
  virtual ~SweepEngine() = default;

  virtual void compute(Window chunk) = 0;

  // Both accept any part of the chunk, so that a sampled check runs the same code as a full read.
  virtual SweepTotals totals(Window part) = 0;
  virtual void rows(Window part, Rows& out) = 0;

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
