// Sweeps over m on the device. Each engine has a stream of its own, so that one's copies and waits
// overlap another's kernels.
#include <algorithm>
#include <numeric>
#include <optional>

#include "kernels/device/compiler.cuh"
#include "kernels/orbit/base_primes.hpp"
#include "kernels/orbit/cuda/full_orbits.cuh"
#include "kernels/orbit/cuda/sums.hpp"
#include "kernels/orbit/engine.hpp"

namespace nimbit::cuda {
namespace {

constexpr u32 kMostBaseBound = 1 << 22;
constexpr u32 kStretch = 1 << 12;

__global__ void describe_full_orbits(RowNumbers rows, Descriptions out) {
  const u64 i = item_index();
  if (i >= rows.count) return;
  OrderParts parts;
  Totients totients;
  describe_full_orbit(rows[i], parts, totients);
  out.set(i, parts, totients);
}

// `descriptions` and `sums` are read only by the statistics that need them.
__global__ void fill_column(Stat stat, RowNumbers rows, Descriptions descriptions,
                            DeviceSpan<const OrbitSum> sums, DeviceColumn column) {
  const u64 i = item_index();
  if (i >= rows.count) return;
  const bool described = stat.kind != StatKind::kTerm;
  const u128 value = statistic(stat, rows[i], described ? descriptions.parts[i] : OrderParts{},
                               descriptions.totients_of(i),
                               stat.wide() ? join_words(sums[i].high, sums[i].low) : 0);
  column.low[i] = low_word(value);
  if (stat.wide()) column.high[i] = high_word(value);
}

class Engine final : public SweepEngine {
 public:
  Engine(const SweepJob& job, const BaseView& base, OrderTableView table, u64 chunk_size,
         u32 stretch)
      : job_(job), steps_(stream_) {
    const u64 most_rows = job.full_only ? PrimeSieve::most_candidates(chunk_size) : chunk_size;
    if (job.full_only) full_.emplace(base, chunk_size, job.window.last());
    if (job.needs_orders()) {
      if (!job.full_only) orders_.emplace(base, table, chunk_size, job.window.last());
      parts_ = DeviceArray<OrderParts>(most_rows);
      totients_ = DeviceArray<Totients>(job.needs_totients() ? most_rows : 0);
    }
    if (job.needs_sums()) sums_.emplace(most_rows, stretch);
    for (const Stat stat : job.stats) {
      low_.emplace_back(most_rows);
      high_.emplace_back(stat.wide() ? most_rows : 0);
    }
  }

  void compute(Window chunk) override {
    chunk_ = chunk;
    rows_ = {chunk.first, chunk.count, {}};
    if (full_) {
      rows_.offsets = full_->find(stream_, steps_, chunk);
      rows_.count = rows_.offsets.size();
    }
    if (rows_.count == 0) return;
    const Descriptions descriptions{parts_.all(), totients_.all()};
    if (orders_) {
      orders_->find(stream_, steps_, chunk, descriptions);
    } else if (job_.needs_orders()) {
      launch(stream_, each_of(rows_.count), describe_full_orbits, rows_, descriptions);
    }
    DeviceSpan<const OrbitSum> sums;
    if (sums_) sums = sums_->find(stream_, steps_, rows_, descriptions);
    for (std::size_t s = 0; s < job_.stats.size(); ++s) {
      launch(stream_, each_of(rows_.count), fill_column, job_.stats[s], rows_, descriptions, sums,
             column(s));
    }
    stream_.wait();
  }

  SweepTotals totals(Window part) override {
    const auto [first, end] = rows_in(part);
    SweepTotals totals{end - first, std::vector<StatTotal>(job_.stats.size())};
    for (std::size_t s = 0; first < end && s < job_.stats.size(); ++s) {
      totals.stats[s] = steps_.total(rows_, column(s), first, end);
    }
    return totals;
  }

  void rows(Window part, Rows& out) override {
    const auto range = rows_in(part);
    const u64 count = range.second - range.first;
    const auto fetch = [&](auto from, auto& to) {
      to.resize(from.empty() ? 0 : count);
      if (!to.empty()) download(stream_, from.part(range.first, count), to.data());
    };
    out.m.resize(count);
    if (full_) {
      fetch(rows_.offsets, offsets_);
      for (u64 i = 0; i < count; ++i) out.m[i] = chunk_.first + offsets_[i];
    } else {
      std::iota(out.m.begin(), out.m.end(), part.first);
    }
    out.columns.resize(job_.stats.size());
    for (std::size_t s = 0; s < job_.stats.size(); ++s) {
      fetch(low_[s].all(), out.columns[s].low);
      fetch(high_[s].all(), out.columns[s].high);
    }
  }

  u128 walk(u64 m, u64 start, u64 length) override {
    return sums_.value().walk(stream_, steps_, {modulus_of(m), start, length});
  }

 private:
  [[nodiscard]] DeviceColumn column(std::size_t s) const { return {low_[s].all(), high_[s].all()}; }

  std::pair<u64, u64> rows_in(Window part) {
    const auto rows_before = [&](u64 offset) -> u64 {
      if (!full_ || offset == 0) return offset;
      if (offset == chunk_.count || rows_.count == 0) return rows_.count;
      return steps_.count_below(rows_.offsets, static_cast<u32>(offset));
    };
    const u64 start = part.first - chunk_.first;
    return {rows_before(start), rows_before(start + part.count)};
  }

  const SweepJob& job_;
  Stream stream_;
  Steps steps_;
  std::optional<FullOrbitFinder> full_;
  std::optional<OrderFinder> orders_;
  std::optional<SumFinder> sums_;
  DeviceArray<OrderParts> parts_;
  DeviceArray<Totients> totients_;
  std::vector<DeviceArray<u64>> low_;
  std::vector<DeviceArray<u64>> high_;
  Window chunk_;
  RowNumbers rows_;
  std::vector<u32> offsets_;
};

// Large enough to fill a device, and small enough that no launch lasts long.
u64 default_chunk(const SweepJob& job, bool whole_sieve) {
  if (job.full_only) return whole_sieve ? 1 << 26 : 1 << 22;
  if (job.needs_sums()) return std::clamp<u64>((u64{1} << 38) / job.window.last(), 1, 1 << 20);
  return whole_sieve ? 1 << 23 : 1 << 17;
}

// An upper bound on what an engine allocates for chunks of this size.
u64 engine_bytes(const SweepJob& job, u64 chunk) {
  constexpr u64 kFixed = 4 << 20;
  const u64 rows = job.full_only ? PrimeSieve::most_candidates(chunk) : chunk;
  const u64 each = FactorLists::bytes_each(modulus_of(job.window.last())) + 13 +
                   (job.needs_orders() ? 32 : 0) + (job.needs_sums() ? 48 : 0) +
                   16 * job.stats.size();
  return kFixed + chunk / 4 + rows * each;
}

class Backend final : public SweepBackend {
 public:
  Backend(const SweepJob& job, SweepTiling tiling, unsigned engines)
      : job_(job), stretch_(tiling.stretch != 0 ? tiling.stretch : kStretch) {
    const u64 largest = modulus_of(job.window.last());
    const u32 bound = base_bound(largest, job.window.count,
                                 tiling.base_bound != 0 ? tiling.base_bound : kMostBaseBound);
    const auto tile_up_to = [&](u32 most) {
      return tiling.segment == 0 ? most
                                 : std::min(most, static_cast<u32>(round_up(tiling.segment, 32)));
    };
    const u32 tile =
        tile_up_to(job.full_only ? PrimeSieve::kLargestTile : OrderFinder::kLargestTile);
    const bool all_orders = !job.full_only && job.needs_orders();
    base_.emplace(bound, all_orders, !tiling.integers_only && has_fast_doubles());
    view_ = base_->view(tile);
    if (all_orders) table_.emplace(base_->view(tile_up_to(PrimeSieve::kLargestTile)), job.window);
    chunk_ = std::min(default_chunk(job, u64{bound} * bound >= largest), job.window.count);
    if (tiling.chunk != 0) chunk_ = std::min(chunk_, tiling.chunk);
    const u64 share = free_device_memory() / 4 * 3 / engines;
    while (chunk_ > tile && engine_bytes(job, chunk_) > share) chunk_ /= 2;
  }

  [[nodiscard]] u64 chunk_size() const override { return chunk_; }

  [[nodiscard]] std::unique_ptr<SweepEngine> make_engine() override {
    return std::make_unique<Engine>(job_, view_, table_ ? table_->view() : OrderTableView{}, chunk_,
                                    stretch_);
  }

 private:
  SweepJob job_;
  u32 stretch_;
  std::optional<DeviceBase> base_;
  BaseView view_;
  std::optional<OrderTable> table_;
  u64 chunk_ = 0;
};

}  // namespace

std::unique_ptr<SweepBackend> make_sweep_backend(const SweepJob& job, SweepTiling tiling,
                                                 unsigned engines) {
  return std::make_unique<Backend>(job, tiling, engines);
}

}  // namespace nimbit::cuda
