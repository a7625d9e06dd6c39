#include "kernels/orbit/cpu/sweep.hpp"

#include <bit>
#include <future>
#include <numeric>
#include <optional>

#include "kernels/orbit/base_primes.hpp"
#include "kernels/orbit/cpu/order_sieve.hpp"
#include "kernels/orbit/cpu/walker.hpp"
#include "kernels/orbit/cpu/window_primes.hpp"

namespace nimbit::cpu {
namespace {

constexpr u32 kMostBaseBound = 1 << 24;
constexpr u32 kOrderSegment = 1 << 13;

struct Shared {
  SweepJob job;
  SweepTiling tiling;
  std::optional<PrimeBase> base;       // for full orbits
  std::optional<OrderSievePlan> plan;  // for the orders of all m
};

// The kind is a template argument, so that statistic()'s switch is not run for every row.
template <StatKind kKind>
void fill_narrow(Stat stat, std::span<const u64> ms, const OrderParts* parts,
                 const Totients* totients, u64* out) {
  for (std::size_t i = 0; i < ms.size(); ++i) {
    out[i] = low_word(statistic({kKind, stat.index}, ms[i], parts[i], totients[i], 0));
  }
}

StatTotal total_of(const Column& column, std::span<const u64> ms, std::size_t first,
                   std::size_t end) {
  StatTotal total;
  if (!column.high.empty()) {
    for (std::size_t i = first; i < end; ++i) total = total + StatTotal::of(ms[i], column[i]);
  } else if (first < end) {
    u128 sum = 0;
    u64 max = column.low[first];
    std::size_t best = first;
    for (std::size_t i = first; i < end; ++i) {
      sum += column.low[i];
      if (column.low[i] > max) [[unlikely]] {
        max = column.low[i];
        best = i;
      }
    }
    total = {
        .sum_low = low_word(sum), .sum_middle = high_word(sum), .max_low = max, .argmax = ms[best]};
  }
  return total;
}

class Engine final : public SweepEngine {
 public:
  explicit Engine(Shared& shared)
      : shared_(shared), job_(shared.job), walker_(shared.tiling.stretch) {
    if (shared.base) prime_orders_.emplace(*shared.base);
    if (shared.plan) sieve_.emplace(*shared.plan, job_.needs_totients());
    rows_.columns.resize(job_.stats.size());
  }

  void compute(Window chunk) override {
    if (job_.full_only) {
      list_full_orbits(chunk);
    } else {
      rows_.m.resize(chunk.count);
      std::iota(rows_.m.begin(), rows_.m.end(), chunk.first);
    }
    if (job_.stats.empty()) return;
    for (std::size_t s = 0; s < job_.stats.size(); ++s) {
      rows_.columns[s].low.resize(rows_.m.size());
      rows_.columns[s].high.resize(job_.stats[s].wide() ? rows_.m.size() : 0);
    }
    if (sieve_) {
      sieve_->run(chunk, [&](Window segment, auto parts, auto totients) {
        fill_columns(segment.first - chunk.first, parts, totients);
      });
      return;
    }
    parts_.assign(rows_.m.size(), {});
    totients_.assign(rows_.m.size(), {});
    for (std::size_t i = 0; job_.full_only && i < rows_.m.size(); ++i) {
      describe_full_orbit(rows_.m[i], parts_[i], totients_[i]);
    }
    fill_columns(0, parts_, totients_);
  }

  SweepTotals totals(Window part) override {
    const auto [first, end] = rows_.within(part);
    SweepTotals totals{end - first, {}};
    for (const Column& column : rows_.columns) {
      totals.stats.push_back(total_of(column, rows_.m, first, end));
    }
    return totals;
  }

  void rows(Window part, Rows& out) override {
    const auto range = rows_.within(part);
    const auto copy = [range](const std::vector<u64>& from, std::vector<u64>& to) {
      to.clear();
      if (!from.empty()) to.assign(from.data() + range.first, from.data() + range.second);
    };
    copy(rows_.m, out.m);
    out.columns.resize(rows_.columns.size());
    for (std::size_t s = 0; s < rows_.columns.size(); ++s) {
      copy(rows_.columns[s].low, out.columns[s].low);
      copy(rows_.columns[s].high, out.columns[s].high);
    }
  }

  u128 walk(u64 m, u64 start, u64 length) override {
    u128 total = 0;
    add_walk(modulus_of(m), start, length, &total);
    walker_.finish();
    return total;
  }

 private:
  // As Walker::add(), but other threads may take parts of a long walk.
  void add_walk(u64 modulus, u64 first, u64 length, u128* total) {
    constexpr u64 kLeastPart = 1 << 23;
    const u64 parts =
        std::clamp<u64>(length / kLeastPart, 1, std::max(shared_.tiling.walk_threads, 1U));
    const u64 each = length / parts;
    std::vector<std::future<u128>> others;
    for (u64 part = 1; part < parts; ++part, first += each, length -= each) {
      others.push_back(std::async(std::launch::async, [=, stretch = shared_.tiling.stretch] {
        Walker walker(stretch);
        u128 sum = 0;
        walker.add(modulus, first, each, &sum);
        walker.finish();
        return sum;
      }));
    }
    walker_.add(modulus, first, length, total);
    for (auto& other : others) *total += other.get();
  }

  void list_full_orbits(Window chunk) {
    list_window_primes(chunk, *shared_.base, primes_);
    // Primes 8k + 1 are dropped: both 2 and -2 are squares, so neither is a primitive root.
    std::size_t candidates = 0;
    for (const u64 prime : primes_) {
      primes_[candidates] = prime;
      candidates += prime % 8 != 1 ? 1U : 0U;
    }
    rows_.m.resize(candidates + 2);
    rows_.m[0] = 1;
    std::size_t count = chunk.first == 1 ? 1 : 0;
    for (std::span<const u64> left(primes_.data(), candidates); !left.empty();) {
      const auto in_segment = [&](u64 p) { return (p - left[0]) / 2 < shared_.tiling.segment; };
      const std::span batch(left.begin(), std::ranges::partition_point(left, in_segment));
      const auto orders =
          prime_orders_->compute(batch, PrimeOrders::Layout::kDense, PrimeOrders::Goal::kOddFactor);
      for (std::size_t i = 0; i < batch.size(); ++i) {
        rows_.m[count] = batch[i] / 2 + 1;
        count += orders[i] == batch[i] - 1 ? 1U : 0U;
      }
      left = left.subspan(batch.size());
    }
    rows_.m.resize(count);
  }

  void find_sums(std::span<const u64> ms, std::span<const OrderParts> parts,
                 std::span<const Totients> totients) {
    sums_.resize(ms.size());
    for (std::size_t i = 0; i < ms.size(); ++i) {
      sums_[i] = closed_sum(ms[i], parts[i], totients[i]);
      if (sums_[i] == 0) add_walk(modulus_of(ms[i]), 0, parts[i].period(), &sums_[i]);
    }
    walker_.finish();
  }

  void fill_columns(std::size_t first_row, std::span<const OrderParts> parts,
                    std::span<const Totients> totients) {
    const auto ms = std::span<const u64>(rows_.m).subspan(first_row, parts.size());
    if (job_.needs_sums()) find_sums(ms, parts, totients);
    for (std::size_t s = 0; s < job_.stats.size(); ++s) {
      const Stat stat = job_.stats[s];
      Column& column = rows_.columns[s];
      if (!stat.wide()) {
        narrow_filler(stat.kind)(stat, ms, parts.data(), totients.data(),
                                 column.low.data() + first_row);
        continue;
      }
      for (std::size_t i = 0; i < ms.size(); ++i) {
        const u128 value = statistic(stat, ms[i], parts[i], totients[i], sums_[i]);
        column.low[first_row + i] = low_word(value);
        column.high[first_row + i] = high_word(value);
      }
    }
  }

  static auto narrow_filler(StatKind kind) -> decltype(&fill_narrow<StatKind::kTerm>) {
    switch (kind) {
      case StatKind::kSteps:
        return fill_narrow<StatKind::kSteps>;
      case StatKind::kPeriod:
        return fill_narrow<StatKind::kPeriod>;
      case StatKind::kOrder:
        return fill_narrow<StatKind::kOrder>;
      case StatKind::kCoaches:
        return fill_narrow<StatKind::kCoaches>;
      default:
        return fill_narrow<StatKind::kTerm>;
    }
  }

  Shared& shared_;
  const SweepJob& job_;
  Walker walker_;
  std::optional<PrimeOrders> prime_orders_;
  std::optional<OrderSieve> sieve_;
  Rows rows_;
  std::vector<u64> primes_;
  std::vector<OrderParts> parts_;
  std::vector<Totients> totients_;
  std::vector<u128> sums_;
};

// Chunks take some tens of milliseconds, and are long enough to repay a pass over the base primes.
u64 default_chunk(const SweepJob& job, u32 bound, bool whole_sieve) {
  if (job.full_only && whole_sieve) return std::clamp<u64>(u64{bound} * 16, 1 << 21, 1 << 24);
  if (job.full_only) return job.window.last() >> 55 == 0 ? 1 << 22 : 1 << 20;
  if (job.needs_sums()) return std::clamp<u64>((u64{1} << 30) / job.window.last(), 1, 1 << 13);
  if (!whole_sieve) return 1 << 15;
  return std::clamp<u64>(bound / 8, 1 << 16, 1 << 19);
}

class Backend final : public SweepBackend {
 public:
  Backend(const SweepJob& job, SweepTiling tiling) : shared_{job, tiling, {}, {}} {
    const u64 largest = modulus_of(job.window.last());
    const u32 bound = base_bound(largest, job.window.count,
                                 tiling.base_bound != 0 ? tiling.base_bound : kMostBaseBound);
    SweepTiling& chosen = shared_.tiling;
    chosen.chunk = default_chunk(job, bound, u64{bound} * bound >= largest);
    if (tiling.chunk != 0) chosen.chunk = std::min(chosen.chunk, tiling.chunk);
    if (chosen.stretch == 0) chosen.stretch = Walker::kLongestStretch;
    if (job.full_only) {
      if (chosen.segment == 0) chosen.segment = std::clamp<u32>(bound * 4, 1 << 17, 1 << 21);
      shared_.base.emplace(bound);
    } else if (job.needs_orders()) {
      if (chosen.segment == 0) chosen.segment = kOrderSegment;
      const auto segment = static_cast<u32>(std::min<u64>(chosen.segment, job.window.count));
      shared_.plan.emplace(job.window, bound, segment);
    }
  }

  [[nodiscard]] u64 chunk_size() const override { return shared_.tiling.chunk; }

  [[nodiscard]] std::unique_ptr<SweepEngine> make_engine() override {
    return std::make_unique<Engine>(shared_);
  }

 private:
  Shared shared_;
};

}  // namespace

std::unique_ptr<SweepBackend> make_sweep_backend(const SweepJob& job, SweepTiling tiling) {
  return std::make_unique<Backend>(job, tiling);
}

}  // namespace nimbit::cpu
