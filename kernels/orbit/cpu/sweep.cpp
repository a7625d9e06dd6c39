// Chooses a method for the job. ClassSieve serves selections of primes. The orders modulo all N
// come from products.hpp in a long sweep, and from OrderSieve otherwise. Lists are factored singly.
#include "kernels/orbit/cpu/sweep.hpp"

#include <optional>

#include "kernels/numbers/cpu/large_factors.hpp"
#include "kernels/numbers/small_primes.hpp"
#include "kernels/orbit/cpu/order_sieve.hpp"
#include "kernels/orbit/cpu/products.hpp"

namespace nimbit::cpu {
namespace {

constexpr u32 kMostSievingBound = 1 << 24;
constexpr u32 kFarSievingBound = 1 << 21;  // where large primes take over
constexpr u32 kListBound = 1 << 12;
constexpr u32 kOrderSegment = 1 << 13;

// With a shorter step, products for all N are quicker than factoring those of the progression.
constexpr u64 kLeastFactoredStep = 16;

struct Shared {
  SweepJob job;
  SweepTiling tiling;
  SievingPrimes sieving;
  std::optional<OrderPlan> plan{};
};

class CpuSweepEngine final : public SweepEngine {
 public:
  explicit CpuSweepEngine(Shared& shared)
      : shared_(shared),
        job_(shared.job),
        walker_(shared.tiling.stretch, shared.tiling.walk_threads),
        tabulator_(job_, shared.sieving, walker_) {
    if (job_.sieves_primes())
      classes_.emplace(shared.sieving, job_.moduli, job_.orders_of_primes(), shared.tiling,
                       job_.plan, PrimeFunctions::serves(job_));
    if (!shared.plan) return;
    tabulator_.batch().has_cosets = shared.plan->with_cosets;
    classes_.emplace(shared.plan->make_sieve(shared.tiling));
    if (shared.tiling.method == SweepTiling::Method::kSieve)
      sieve_.emplace(*shared.plan, shared.tiling.segment);
  }

  u64 compute(Window chunk, std::span<const Window> kept) override {
    tabulator_.begin(chunk, kept);
    if (job_.sieves_primes()) {
      select_primes(chunk, kept.size() == 1 && kept[0] == chunk && !PrimeFunctions::serves(job_));
    } else if (sieve_) {
      sieve_->run(chunk, classes_.value(), tabulator_);
    } else if (shared_.plan) {
      multiply_out(chunk, *shared_.plan, classes_.value(), tabulator_);
    } else if (job_.goes_one_by_one()) {
      describe_singly(chunk);
    } else {
      tabulator_.add_undescribed(chunk);
    }
    return tabulator_.finish();
  }

  RowTotals totals(Window part) override { return tabulator_.totals(part); }
  void rows(Window part, Rows& out) override { tabulator_.rows(part, out); }
  void take_rows(Window /*chunk*/, Rows& out) override { tabulator_.take_rows(out); }

  u128 walk(u64 m, u64 start, u64 length) override {
    u128 total = 0;
    walker_.add(modulus_of(m), start, length, &total);
    walker_.finish();
    return total;
  }

 private:
  void describe_singly(Window chunk) {
    const Moduli moduli = job_.moduli;
    const bool factors = job_.selects() || job_.needs_factors();
    const TrialPrimes trial = shared_.sieving.scalar_trial(0);
    const Window ranks = job_.plan.ranks(chunk);
    for (u64 rank = ranks.first; ranks.holds(rank); ++rank) {
      const u64 key = job_.plan.key(rank);
      const u64 n = moduli.at(job_.argument(key));
      Totients totients;
      const BaseOrder order =
          factors ? describe_modulus<ByCurves>(n, moduli.base, trial, totients) : BaseOrder{};
      if (moduli.selects(n, order, totients)) tabulator_.add(key, n, order, totients);
    }
  }

  void select_primes(Window chunk, bool in_order) {
    const Moduli moduli = job_.moduli;
    const Window ms = moduli.prime_window(chunk);
    if (ms.count == 0) return;
    if (ms.first == 1 && moduli.selects_first_m()) {
      Totients totients;
      const BaseOrder order = moduli.describe_first_m(totients);
      tabulator_.add(moduli.argument_of(1), moduli.at(moduli.argument_of(1)), order, totients);
    }
    ClassSieve& classes = classes_.value();
    if (!in_order) return classes.run(ms, [&](PrimeBatch batch) { add_primes(batch); });
    const ClassSieve::Sorted sorted = classes.in_order(ms, marks_);
    const auto orders = sorted.orders;
    std::array<u64, DescribedRows::kFull> primes{};
    for (std::size_t first = 0; first < sorted.places.size(); first += primes.size()) {
      const std::size_t count = std::min(primes.size(), sorted.places.size() - first);
      for (std::size_t i = 0; i < count; ++i) primes[i] = sorted.prime(first + i);
      add_primes({{primes.data(), count}, orders.empty() ? orders : orders.subspan(first, count)});
    }
  }

  void add_primes(PrimeBatch batch) {
    const Moduli moduli = job_.moduli;
    const u32 halvings = moduli.of_orbits ? 1 : 0;
    const bool describes = job_.needs_factors() || job_.needs_cosets();
    DescribedRows& rows = tabulator_.batch();
    // The exponents last only as long as their batch, so its rows mix with no others.
    if (batch.tests != nullptr) tabulator_.flush();
    rows.tests = batch.tests;
    const std::size_t full = batch.tests != nullptr ? DescribedRows::kMost : DescribedRows::kFull;
    for (std::size_t done = 0; done < batch.primes.size();) {
      const std::size_t first = rows.count;
      const auto primes =
          batch.primes.subspan(done, std::min(batch.primes.size() - done, full - first));
      std::ranges::transform(primes, &rows.keys[first],
                             [=](u64 prime) { return (prime >> halvings) + halvings; });
      std::ranges::copy(primes, &rows.moduli[first]);
      if (batch.tests != nullptr)
        std::ranges::copy(batch.ranks.subspan(done, primes.size()), &rows.ranks[first]);
      for (std::size_t i = 0; describes && i < primes.size(); ++i) {
        const u64 order =
            batch.orders.empty() ? moduli.implied_order(primes[i]) : batch.orders[done + i];
        rows.describe(first + i, BaseOrder::of_prime(order), Totients::of_prime(primes[i]));
      }
      done += primes.size();
      rows.count += primes.size();
      if (rows.count == full || batch.tests != nullptr) tabulator_.flush();
    }
    rows.tests = nullptr;
  }

  Shared& shared_;
  const SweepJob& job_;
  Walker walker_;
  Tabulator tabulator_;
  std::optional<ClassSieve> classes_;
  std::optional<OrderSieve> sieve_;
  RankedBits marks_;
};

bool sieves_orders(const SweepJob& job) {
  return !job.goes_one_by_one() && !job.selects() && (job.needs_factors() || sieves_cosets(job));
}

u32 choose_bound(const SweepJob& job, SweepTiling tiling) {
  const bool sieves = job.sieves_primes() || sieves_orders(job) || job.sieves_units();
  u32 most = sieves ? kMostSievingBound : kListBound;
  if (takes_large_primes(job, tiling.chunk)) most = kFarSievingBound;
  return sieving_bound(job.largest_modulus(), sieves ? job.candidates() : most,
                       tiling.sieving_bound != 0 ? tiling.sieving_bound : most);
}

// Chunks take some tens of milliseconds, and are long enough to repay a pass over the sieving
// primes.
class CpuSweepBackend final : public SweepBackend {
 public:
  CpuSweepBackend(const SweepJob& job, SweepTiling tiling)
      : shared_{job, tiling, SievingPrimes(choose_bound(job, tiling))},
        largest_(job.largest_modulus()),
        reaches_root_(shared_.sieving.surely_prime() >= largest_) {
    if (tiling.stretch == 0) shared_.tiling.stretch = Walker::kLongestStretch;
    if (job.walks_orbits())
      limit_chunk(std::clamp<u64>((u64{1} << 30) / job.largest_argument(), 1, 1 << 13));
    if (job.goes_one_by_one() || (job.needs_cosets() && !job.selects() && !sieves_cosets(job)))
      limit_chunk(largest_ <= kMaxU32 ? 1 << 14 : 1 << 10);
    if (job.sieves_units() && !job.query.filter) limit_chunk(UnitSieve::kLongestChunk);
    if (job.sieves_primes()) {
      plan_primes(job, takes_large_primes(job, tiling.chunk));
    } else if (sieves_orders(job)) {
      plan_orders(job);
    } else {
      limit_chunk(1 << 16);
    }
  }

  [[nodiscard]] u64 chunk_size() const override { return shared_.tiling.chunk; }

  [[nodiscard]] std::unique_ptr<SweepEngine> make_engine() override {
    return std::make_unique<CpuSweepEngine>(shared_);
  }

 private:
  void limit_chunk(u64 candidates) {
    shared_.tiling.chunk = std::min(shared_.tiling.chunk, shared_.job.plan.keys_for(candidates));
  }

  // Rows are sorted through a bitmap of the chunk, which is faster while that is small.
  void plan_primes(const SweepJob& job, bool with_large_primes) {
    const u64 wheel = shared_.tiling.few_rows ? 420 : 60;
    u64 ms = wheel * ClassSieve::best_cells(shared_.sieving.primes.size());
    if (!reaches_root_) ms = largest_ >> 56 == 0 ? 1 << 22 : 1 << 20;
    if (with_large_primes) ms = std::clamp<u64>(integer_sqrt(largest_) / 8, 1 << 24, 420 << 18);
    limit_chunk(job.moduli.of_orbits ? ms : 2 * ms);
  }

  void plan_orders(const SweepJob& job) {
    constexpr u32 kSmallPrimeBound = 1 << 13;
    SweepTiling& tiling = shared_.tiling;
    // The table repays its cost for primes up to about four times the window's length.
    const auto table_limit = [&](u64 count) -> u64 {
      return tiling.table_limit != 0 ? tiling.table_limit
                                     : std::min<u64>(count, OrderTable::kMostLimit / 4) * 4;
    };
    const u64 limit = table_limit(job.window.count);
    const auto cofactors = static_cast<u64>(count_cofactors(job.moduli, largest_));
    const u64 products_chunk = std::min(
        tiling.chunk, tiling.few_rows ? std::clamp<u64>(512 * cofactors, 1 << 22, 1 << 26)
                                      : std::clamp<u64>((job.needs_cosets() ? 96 : 12) * cofactors,
                                                        1 << 18, 1 << 22));
    // Each cofactor whose primes lie above the table starts a sieve, and costs as much as many.
    const bool pays = 2 * (cofactors + largest_ / limit * 1000) <= products_chunk &&
                      job.plan.progression.step < kLeastFactoredStep;
    if (tiling.method == SweepTiling::Method::kFaster)
      tiling.method = pays ? SweepTiling::Method::kProducts : SweepTiling::Method::kSieve;
    if (largest_ >= kProductsLimit || !reaches_root_) tiling.method = SweepTiling::Method::kSieve;

    if (tiling.method == SweepTiling::Method::kProducts) {
      shared_.job.plan = {};
      limit_chunk(products_chunk);
      // Only the cofactor 1 needs larger primes, and it needs each just once.
      const u64 shared_primes = largest_ / (job.moduli.of_orbits ? 3 : 2);
      shared_.plan.emplace(job, shared_.sieving, std::min(limit, shared_primes), kMaxU32);
      return;
    }
    limit_chunk(reaches_root_ ? std::clamp<u64>(shared_.sieving.bound / 8, 1 << 16, 1 << 19)
                              : 1 << 15);
    tiling.segment = static_cast<u32>(std::min<u64>(
        tiling.segment != 0 ? tiling.segment : kOrderSegment, std::max<u64>(job.candidates(), 1)));
    shared_.plan.emplace(job, shared_.sieving, std::min(table_limit(job.candidates()), largest_),
                         std::min(kSmallPrimeBound, tiling.segment));
  }

  Shared shared_;
  u64 largest_;
  bool reaches_root_;
};

}  // namespace

bool takes_large_primes(const SweepJob& job, u64 chunk) {
  const u64 keys = std::min(job.window.count, chunk);
  const u64 ms = keys / job.plan.progression.step / (job.moduli.of_orbits ? 1 : 2);
  const bool factors = job.orders_of_primes() || job.moduli.selection != Subset::kPrimes ||
                       PrimeFunctions::serves(job);
  return job.sieves_primes() && integer_sqrt(job.largest_modulus()) > kMostSievingBound &&
         ClassSieve::repays_large_primes(ms, job.largest_modulus(), factors, job.plan);
}

std::unique_ptr<SweepBackend> make_sweep_backend(const SweepJob& job, SweepTiling tiling) {
  tiling.chunk = std::min(tiling.chunk != 0 ? tiling.chunk : kMaxU64, job.window.count);
  return std::make_unique<CpuSweepBackend>(job, tiling);
}

}  // namespace nimbit::cpu
