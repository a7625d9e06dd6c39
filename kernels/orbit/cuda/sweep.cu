// Sweeps on the device. Each engine has a stream of its own, so that one's copies and waits
// overlap another's kernels.
#include <algorithm>
#include <functional>
#include <mutex>
#include <numeric>
#include <optional>

#include "kernels/device/compiler.cuh"
#include "kernels/numbers/small_primes.hpp"
#include "kernels/orbit/cosets.hpp"
#include "kernels/orbit/cuda/prime_tests.hpp"
#include "kernels/orbit/cuda/query.hpp"
#include "kernels/orbit/cuda/roots.hpp"
#include "kernels/orbit/cuda/singles.hpp"
#include "kernels/orbit/cuda/sums.hpp"
#include "kernels/orbit/engine.hpp"

namespace nimbit::cuda {
namespace {

constexpr u32 kMostSievingBound = 1 << 22;
constexpr u32 kStretch = 1 << 12;

// The device's sieves take no progression. From these steps on, it is less work to factor each
// member by itself than to sieve the whole range: for primes, and for all N.
constexpr u64 kLeastSingleStepOfPrimes = 1024;
constexpr u64 kLeastSingleStep = 32;

// `orders` is empty where the selection implies them, or no statistic needs them.
__global__ void describe_primes(RowNumbers rows, DeviceSpan<const u64> orders, Descriptions out) {
  const u64 i = item_index();
  if (i >= rows.count) return;
  const u64 prime = rows.modulus(i);
  Totients totients;
  if (rows.number(i) == 1) {
    const BaseOrder order = rows.moduli.describe_first_m(totients);
    return out.set(i, order, totients);
  }
  const u64 order = orders.empty() ? rows.moduli.implied_order(prime) : orders[i];
  out.set(i, BaseOrder::of_prime(order), Totients::of_prime(prime));
}

// `descriptions` and `sums` are empty unless a statistic needs them.
__global__ void fill_column(Stat stat, RowNumbers rows, Descriptions descriptions,
                            DeviceSpan<const OrbitSum> sums, DeviceColumn column) {
  const u64 i = item_index();
  if (i >= rows.count) return;
  const u64 n = rows.modulus(i);
  const BaseOrder order = descriptions.orders.empty() ? BaseOrder{} : descriptions.orders[i];
  u128 counted = stat.needs_sum() ? join_words(sums[i].high, sums[i].low) : 0;
  if (stat.kind == StatKind::kCosets) counted = cosets_of_prime(order, n);
  column.set(i, statistic(stat, n, order, descriptions.totients_of(i), counted));
}

// What the engines on one device share.
struct SweepPlan {
  SweepJob job;
  SievingView sieving{};
  OrderTableView table{};
  DeviceSpan<const u64> list{};
  u64 chunk = 0;  // in candidates
  u32 stretch = 0;

  [[nodiscard]] bool describes() const {
    return job.needs_factors() || (job.selects() && job.needs_cosets());
  }
  [[nodiscard]] bool selects_by_order() const {
    return job.selects() && job.moduli.selection != Subset::kPrimes;
  }
  [[nodiscard]] bool tests_primes() const {
    return job.sieves_primes() && (selects_by_order() || job.orders_of_primes());
  }
  [[nodiscard]] bool finds_orders() const {
    return !job.sieves_primes() && (describes() || selects_by_order());
  }
  [[nodiscard]] bool finds_roots() const {
    return std::ranges::count(computed_stats(job), StatKind::kRoot, &Stat::kind) > 0;
  }

  // How many m the sieve for primes visits in a chunk.
  [[nodiscard]] u64 sieved() const { return job.moduli.of_orbits ? chunk : chunk / 2 + 2; }
  [[nodiscard]] u64 most_rows() const {
    return job.sieves_primes() ? PrimeSieve::most_candidates(sieved()) : chunk;
  }
};

class DeviceSweepEngine final : public SweepEngine {
 public:
  explicit DeviceSweepEngine(const SweepPlan& plan)
      : plan_(plan),
        job_(plan.job),
        steps_(stream_),
        largest_modulus_(job_.largest_modulus()),
        stats_(computed_stats(job_)),
        computed_(stats_, plan.most_rows()) {
    const u64 most_rows = plan.most_rows();
    if (job_.sieves_primes()) {
      primes_.emplace(plan.sieving, job_.moduli, plan.sieved(), largest_modulus_);
    } else if (job_.selects()) {
      selector_.emplace(stream_, most_rows);
    }
    if (plan.tests_primes())
      tests_.emplace(stream_, plan.sieving, Factorer::Start::kSieve, most_rows, largest_modulus_);
    if (job_.plan.one_by_one) candidates_ = DeviceArray<u64>(most_rows);
    if (plan.finds_orders()) finder_.emplace(stream_, plan.sieving, plan.table, job_, most_rows);
    if (plan.finds_roots()) roots_.emplace(stream_, plan.sieving, most_rows, largest_modulus_);
    orders_ = DeviceArray<BaseOrder>(plan.describes() || finder_ ? most_rows : 0);
    totients_ = DeviceArray<Totients>(job_.needs_totients() ? most_rows : 0);
    if (job_.needs_sums()) sums_.emplace(most_rows, plan.stretch);
    const auto alone = std::bind_front(&DeviceSweepEngine::compute_alone, this);
    if (job_.query.evaluates())
      query_.emplace(job_, computed_.all(), alone, plan.sieving, most_rows, stream_);
    if (job_.query.tallies) tally_.emplace(job_, most_rows, stream_);
  }

  u64 compute(Window chunk, std::span<const Window> /*kept*/) override {
    numbers_ = numbers_of(chunk);
    rows_ = {job_.moduli, plan_.list, primes_.has_value(), numbers_.first, numbers_.count};
    if (job_.plan.one_by_one && numbers_.count > 0) upload_candidates();
    const Descriptions descriptions{orders_.all(), totients_.all()};
    if (numbers_.count == 0) return 0;
    if (primes_) {
      find_primes(descriptions);
    } else {
      find_others(descriptions);
    }
    if (rows_.count == 0) return 0;
    DeviceSpan<const OrbitSum> sums;
    if (sums_) {
      sums = sums_->find(stream_, steps_, rows_, descriptions,
                         job_.list ? largest_modulus_ : modulus_of(chunk.last()));
    }
    for (std::size_t s = 0; s < stats_.size(); ++s) {
      const DeviceColumn column = computed_.all()[s];
      if (!job_.computes_alone(stats_[s])) {
        launch(stream_, each_of(rows_.count), NIMBIT_KERNEL(fill_column), stats_[s], rows_,
               descriptions, sums, column);
      } else if (!query_) {
        compute_alone(stats_[s], {.most = rows_.count}, column);
      }
    }
    const u64 failure = query_ ? query_->run(steps_, rows_) : 0;
    stream_.wait();
    return failure;
  }

  RowTotals totals(Window part) override {
    const auto [first, end] = rows_in(part);
    RowTotals totals{end - first, std::vector<StatTotal>(job_.stats.size())};
    for (std::size_t s = 0; first < end && s < job_.stats.size(); ++s) {
      totals.stats[s] = steps_.total(rows_, columns()[s], first, end);
    }
    if (tally_ && first < end) totals.tally = tally_->count(rows_, columns(), part, first, end);
    return totals;
  }

  void rows(Window part, Rows& out) override {
    const auto range = rows_in(part);
    const u64 count = range.second - range.first;
    const auto fetch = [&](auto from, auto& to) {
      to.resize(from.empty() ? 0 : count);
      if (!to.empty()) download(stream_, from.part(range.first, count), to.data());
    };
    out.keys.resize(count);
    if (job_.has_gaps()) {
      fetch(rows_.offsets, offsets_);
      for (u64 i = 0; i < count; ++i) {
        const u64 number = numbers_.first + offsets_[i];
        out.keys[i] = primes_ ? job_.moduli.argument_of(number) : job_.plan.key(number);
      }
    } else {
      std::iota(out.keys.begin(), out.keys.end(), part.first);
    }
    out.columns.resize(job_.stats.size());
    for (std::size_t s = 0; s < job_.stats.size(); ++s) {
      fetch(columns()[s].low, out.columns[s].low);
      fetch(columns()[s].high, out.columns[s].high);
    }
  }

  u128 walk(u64 m, u64 start, u64 length) override {
    return sums_.value().walk(stream_, steps_, {modulus_of(m), start, length});
  }

 private:
  [[nodiscard]] std::span<const DeviceColumn> columns() const {
    return query_ ? query_->columns() : computed_.all();
  }

  [[nodiscard]] Window numbers_of(Window keys) const {
    return primes_ ? job_.moduli.prime_window(keys) : job_.plan.ranks(keys);
  }

  void upload_candidates() {
    candidate_keys_.resize(numbers_.count);
    for (u64 i = 0; i < numbers_.count; ++i) candidate_keys_[i] = job_.plan.key(numbers_.first + i);
    rows_.candidates = upload(stream_, candidate_keys_, candidates_.all());
  }

  void compute_alone(Stat stat, DeviceRows rows, DeviceColumn out) {
    if (stat.kind == StatKind::kRoot) return roots_.value().find(rows_, rows, out);
    compute_singly(stream_, plan_.sieving, stat, rows_, rows, out);
  }

  void find_primes(Descriptions out) {
    const Candidates found = primes_.value().find(stream_, steps_, numbers_);
    rows_.offsets =
        plan_.selects_by_order() ? tests_.value().keep_passing(steps_, found) : found.offsets;
    rows_.count = rows_.offsets.size();
    DeviceSpan<const u64> orders;
    if (job_.orders_of_primes()) orders = tests_.value().orders(found);
    if (plan_.describes())
      launch(stream_, each_of(rows_.count), NIMBIT_KERNEL(describe_primes), rows_, orders, out);
  }

  void find_others(Descriptions out) {
    if (selector_) selector_->keep_primes(steps_, rows_);
    if (plan_.selects_by_order()) {
      finder_.value().find(rows_, out);
      selector_.value().keep_selected(steps_, rows_, out);
    }
    if (plan_.describes()) finder_.value().find(rows_, out);
  }

  std::pair<u64, u64> rows_in(Window part) {
    const auto rows_before = [&](u64 offset) -> u64 {
      if (!job_.has_gaps() || offset == 0) return offset;
      if (offset == numbers_.count || rows_.count == 0) return rows_.count;
      return steps_.count_below(rows_.offsets, static_cast<u32>(offset));
    };
    const Window numbers = numbers_of(part);
    const u64 start = numbers.first - numbers_.first;
    return {rows_before(start), rows_before(start + numbers.count)};
  }

  const SweepPlan& plan_;
  const SweepJob& job_;
  Stream stream_;
  Steps steps_;
  u64 largest_modulus_;
  std::vector<Stat> stats_;
  ColumnArrays computed_;  // of stats_
  std::optional<PrimeSieve> primes_;
  std::optional<PrimeTests> tests_;
  std::optional<OrderFinder> finder_;
  std::optional<SumFinder> sums_;
  std::optional<ListSelector> selector_;
  std::optional<RootFinder> roots_;
  std::vector<u64> candidate_keys_;
  DeviceArray<u64> candidates_;
  DeviceArray<BaseOrder> orders_;
  DeviceArray<Totients> totients_;
  std::optional<QueryRunner> query_;
  std::optional<Tally> tally_;
  Window numbers_;  // of the chunk, as in RowNumbers
  RowNumbers rows_;
  std::vector<u32> offsets_;
};

// Large enough to fill a device, and small enough that no launch lasts long.
u64 default_chunk(const SweepJob& job, bool reaches_root) {
  u64 chunk = reaches_root && !job.goes_one_by_one() ? 1 << 23 : Factorer::kBatch;
  if (job.needs_cosets() && !job.selects()) chunk = 1 << 17;
  if (job.sieves_primes())
    chunk = u64{reaches_root ? 1U << 26 : 1U << 22} << (job.moduli.of_orbits ? 0 : 1);
  if (job.costly_steps() > 0 && chunk > 1 << 17)
    chunk /= job.largest_modulus() <= kMaxU32 ? 2U : 8U;
  if (!job.walks_orbits()) return chunk;
  return std::clamp<u64>((u64{1} << 38) / job.largest_argument(), 1, std::min<u64>(chunk, 1 << 20));
}

// The job with as much of its plan as a device uses.
SweepJob for_device(SweepJob job) {
  if (job.plan.progression.step >= (job.selects() ? kLeastSingleStepOfPrimes : kLeastSingleStep))
    job.plan.one_by_one = true;
  if (!job.plan.one_by_one) job.plan = {};
  return job;
}

class DeviceSweepBackend final : public SweepBackend {
 public:
  DeviceSweepBackend(const SweepJob& job, SweepTiling tiling, unsigned engines)
      : plan_{.job = job, .stretch = tiling.stretch != 0 ? tiling.stretch : kStretch} {
    const u64 largest = job.largest_modulus();
    const u32 bound =
        sieving_bound(largest, job.candidates(),
                      tiling.sieving_bound != 0 ? tiling.sieving_bound : kMostSievingBound);
    const auto tile_up_to = [&](u32 most) {
      return tiling.segment == 0 ? most
                                 : std::min(most, static_cast<u32>(round_up(tiling.segment, 32)));
    };
    const u32 tile =
        tile_up_to(job.selects() ? PrimeSieve::kLargestTile : OrderFinder::kLargestTile);
    sieving_.emplace(bound, job.moduli.base, plan_.finds_orders(),
                     !tiling.integers_only && has_fast_doubles());
    plan_.sieving = sieving_->view(tile);
    if (plan_.finds_orders() && !job.goes_one_by_one())
      plan_.table =
          table_.emplace(sieving_->view(tile_up_to(PrimeSieve::kLargestTile)), job).view();
    if (job.list) {
      Stream stream;
      plan_.list = upload(stream, *job.list, list_);
    }
    plan_.chunk = std::max<u64>(job.candidates(), 1);
    if (job.plan.listed) return;  // any chunk may hold all of a list
    plan_.chunk = std::min(plan_.chunk, default_chunk(job, plan_.sieving.reaches_root(largest)));
    if (tiling.chunk != 0)
      plan_.chunk = std::min(plan_.chunk, divide_up(tiling.chunk, job.plan.progression.step));
    const u64 share = spare_device_memory() / engines;
    while (plan_.chunk > tile && !try_engine(share)) plan_.chunk /= 2;
  }

  [[nodiscard]] u64 chunk_size() const override { return plan_.job.plan.keys_for(plan_.chunk); }

  [[nodiscard]] std::unique_ptr<SweepEngine> make_engine() override {
    const std::lock_guard lock(mutex_);
    return tried_ ? std::move(tried_) : std::make_unique<DeviceSweepEngine>(plan_);
  }

 private:
  // Makes an engine, and keeps it if it took at most `bytes` bytes.
  bool try_engine(u64 bytes) try {
    const u64 before = free_device_memory();
    tried_ = std::make_unique<DeviceSweepEngine>(plan_);
    if (before > free_device_memory() + bytes) tried_.reset();
    return tried_ != nullptr;
  } catch (const KernelError& error) {
    if (error.kind() != KernelError::kOutOfMemory) throw;
    return false;
  }

  SweepPlan plan_;
  std::optional<SievingPrimes> sieving_;
  std::optional<OrderTable> table_;
  DeviceArray<u64> list_;
  std::mutex mutex_;
  std::unique_ptr<DeviceSweepEngine> tried_;
};

}  // namespace

std::unique_ptr<SweepBackend> make_sweep_backend(const SweepJob& job, SweepTiling tiling,
                                                 unsigned engines) {
  return std::make_unique<DeviceSweepBackend>(for_device(job), tiling, engines);
}

}  // namespace nimbit::cuda
