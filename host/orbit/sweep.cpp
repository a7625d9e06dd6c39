#include "host/orbit/sweep.hpp"

#include <numeric>

#include "host/orbit/divisor_list.hpp"
#include "host/orbit/question.hpp"
#include "host/orbit/verify.hpp"
#include "host/rows/chunked_run.hpp"
#include "kernels/orbit/cpu/late_factors.hpp"
#include "kernels/orbit/cpu/sweep.hpp"

namespace nimbit {
namespace {

class SweepSubject {
 public:
  using Shared = SweepBackend;
  using Engine = SweepEngine;
  using Checker = SweepChecker;

  struct Work {
    Rows rows;
    Rows cross;
    Window window;  // the chunk, up to any failure
  };

  // `choice` may change between stages.
  SweepSubject(SweepJob job, const SweepOptions& options, const BackendChoice& choice,
               const RowCollector& collector, const RowSink* sink)
      : job_(std::move(job)),
        options_(options),
        choice_(choice),
        collector_(collector),
        sink_(sink) {}

  void follow(const FilterPlan& plan) { job_.plan = plan; }

  [[nodiscard]] bool wants_rows() const {
    return collector_.wants_rows() || options_.run.verify == Verify::kFull;
  }

  ChunkPlan plan(Window keys, Backend main, unsigned workers) {
    job_.window = keys;
    if (std::exchange(has_begun_, true)) whole_checks_ = clock_.seconds();
    // The threads that get no m of their own help to walk the orbits.
    walk_threads_ = workers / static_cast<u32>(lesser<u64>(workers, job_.window.count));
    const auto of = [&](u64 most_keys, ChunkPlan::Pace pace) {
      return ChunkPlan{.most_keys = most_keys,
                       .pace = pace,
                       .first_cost = job_.walks_orbits() && !job_.list ? keys.first : 0,
                       .key_name = job_.list ? nullptr : argument_name(job_.moduli)};
    };
    if (options_.tiling.chunk != 0) return of(options_.tiling.chunk, ChunkPlan::Pace::kFixed);
    u64 most = std::max<u64>(divide_up(job_.window.count, workers), 64);
    if (wants_rows() || main == Backend::kReference)
      most = std::min(most, most_chunk(job_, workers * (crosses() ? 2 : 1)));
    if (job_.plan.skips_keys() && options_.run.verify == Verify::kFull)
      most = std::min<u64>(most, 1 << 18);
    // Each chunk far out passes over the primes up to the root, so shorter chunks would be slower.
    if (main == Backend::kCpu && cpu::takes_large_primes(job_, most))
      return of(std::min(most, most_far_chunk(job_, workers)), ChunkPlan::Pace::kFixed);
    return of(most, ChunkPlan::Pace::kMeasured);
  }

  [[nodiscard]] std::unique_ptr<Shared> make_shared(Backend backend, u64 chunk, unsigned engines,
                                                    bool for_cross_check) const {
    // The cross-check's edges differ from those of any default tiling, so a bug at an edge shows.
    const SweepTiling cross{
        .segment = job_.selects() ? 50'021U : 5003U, .stretch = 1531, .wheel = 12};
    SweepTiling tiling = for_cross_check ? cross : options_.tiling;
    tiling.chunk = chunk;
    tiling.walk_threads = walk_threads_;
    tiling.few_rows = !wants_rows();
    SweepJob job = job_;
    job.query.factors_late = cpu::few_rows_need_factors(job);
    return backend == Backend::kCuda ? cuda::make_sweep_backend(job, tiling, engines)
                                     : cpu::make_sweep_backend(job, tiling);
  }

  void equip(std::unique_ptr<Engine>& engine, std::optional<Checker>& checker, u64 seed) const {
    if (!engine) return;
    if (options_.intercept) engine = options_.intercept(std::move(engine));
    // The stages share the time for checking every value.
    checker.emplace(job_, *engine, seed,
                    std::max(options_.run.whole_check_seconds - whole_checks_, 0.0));
  }

  CheckCounts compute(Engine* engine, std::optional<Checker>& checker, Window window, Work& work,
                      RowChunk& chunk) const {
    work.window = window;
    if (engine == nullptr) {
      chunk.failure = reference_rows(job_, window, work.rows).message;
      if (sink_ == nullptr) chunk.totals = RowTotals::of(work.rows, job_.query);
      return {window.count};
    }
    const Stopwatch stopwatch;
    const bool samples_totals = !wants_rows() && options_.run.verify != Verify::kOff;
    const auto try_to_compute = [&] {
      const std::span<const Window> all(&window, wants_rows() ? 1 : 0);
      return engine->compute(window, samples_totals ? checker.value().pick_kept(window) : all);
    };
    for (u64 failed = 0; window.count > 0 && (failed = try_to_compute()) != 0;) {
      chunk.failure = explain_failure(failed);
      work.window = window = {window.first, failed - window.first};
    }
    if (window.count == 0) {
      work.rows.keep_first(0);
      return {};
    }
    if (sink_ != nullptr) engine->take_rows(window, work.rows);
    if (sink_ == nullptr && collector_.is_limited()) engine->rows(window, work.rows);
    if (sink_ == nullptr) chunk.totals = engine->totals(window);
    if (options_.run.verify == Verify::kOff) return {};
    const Rows* written = sink_ != nullptr ? &work.rows : nullptr;
    if (options_.run.verify == Verify::kFull)
      return checker.value().check_all(window, written, chunk.totals);
    return checker.value().check_sample(window, written, stopwatch.seconds());
  }

  // Where the result is only totals, each chunk's totals are compared, and no row is put in order.
  // The rows of all N are found in two parts, so that they come in other batches.
  void cross_check(Engine& cross, Window /*chunk*/, Work& work, const RowChunk& chunk) {
    const Window window = work.window;
    const u64 cut = job_.selects() ? 0 : window.count / 7;
    RowTotals totals{};
    for (const Window part :
         {Window{window.first, cut}, {window.first + cut, window.count - cut}}) {
      if (part.count == 0) continue;
      if (const u64 failed = cross.compute(part, {&part, wants_rows() ? 1U : 0U}); failed != 0)
        throw Mismatch(name_row(job_, failed) + ": an expression fails only in the cross-check");
      if (sink_ == nullptr) totals.add(cross.totals(part));
      if (!wants_rows()) continue;
      cross.take_rows(part, work.cross);
      compare_rows(job_, part, {work.rows, name_of(choice_.main)},
                   {work.cross, describe_cross_check(choice_).c_str()});
    }
    if (sink_ != nullptr || totals == chunk.totals) return;
    std::call_once(has_suspect_, [&] { suspect = window; });
    compare_totals(job_, window, chunk.totals, totals);
  }

  Rows& rows_of(Work& work) const {
    if (job_.list && sink_ != nullptr) {
      for (u64& key : work.rows.keys) key = job_.argument(key);
    }
    return work.rows;
  }

  Window suspect{};  // a chunk whose totals the cross-check contradicts, if any

 private:
  [[nodiscard]] bool crosses() const { return options_.run.verify == Verify::kCross; }

  [[nodiscard]] std::string explain_failure(u64 key) const {
    Rows rows;
    RowFailure failure = reference_rows(job_, {key, 1}, rows);
    if (failure.key != key)
      throw Mismatch(name_row(job_, key) +
                     ": an expression fails on the back end, and not in the reference");
    return std::move(failure.message);
  }

  SweepJob job_;  // with the window of the current attempt
  const SweepOptions& options_;
  const BackendChoice& choice_;
  const RowCollector& collector_;
  const RowSink* sink_;
  u32 walk_threads_ = 1;
  Stopwatch clock_;
  std::once_flag has_suspect_;
  bool has_begun_ = false;
  double whole_checks_ = 0;  // the seconds of earlier stages
};

// Moves the job's window to its next stage. Without a limit on the rows, there is only one, unless
// the plan has a long list. A longer stage may repay the work for a list, which then serves them
// all.
void next_stage(SweepJob& job, u64 limit, const RowCollector& collector, u64 candidates_done) {
  constexpr u64 kFirstStage = 1 << 10;
  constexpr u64 kMostListed = 1 << 16;
  job.window = collector.rest();
  u128 length = limit - collector.totals().count;
  if (collector.has_gaps()) {
    length =
        std::max<u128>({length, 3 * u128{candidates_done}, job.walks_orbits() ? 1 : kFirstStage});
  }
  u64 candidates =
      low_word(lesser<u128>(collector.is_limited() ? length : kMaxU64, job.candidates()));
  list_divisors(job, candidates);
  if (job.plan.listed) candidates = std::min(candidates, kMostListed);
  job.window = job.plan.part(job.window, {0, candidates});
}

// Computes the rows of a job twice, and throws a Mismatch at the first that differs.
void find_wrong_row(SweepJob job, SweepOptions options, const BackendChoice& choice) {
  static_cast<Tallying&>(job.query) = {};
  options.run.progress = nullptr;
  const RowSink dropper{.prepare = [](const RowView&, u64) { return RowSink::Delivery(); }};
  RowCollector collector({.keys = job.window,
                          .columns = job.stats.size(),
                          .tallying = job.query,
                          .has_gaps = job.has_gaps(),
                          .limit = kMaxU64},
                         &dropper, nullptr);
  SweepSubject subject(job, options, choice, collector, &dropper);
  try {
    ChunkedRun<SweepSubject>::run(subject, collector, job.window.last(), choice, options.run,
                                  nullptr);
  } catch (const KernelError& error) {
    options.run.warn(std::string("the wrong row was not found: ") + error.what());
  }
}

// choose(stage, choice) may change the back end before each stage.
template <class Choose>
RowResult in_stages(const SweepJob& job, const SweepOptions& options, const RowSink* sink,
                    Choose choose) {
  BackendChoice choice{Backend::kCpu, Backend::kCpu};
  RowCollector collector({.keys = job.window,
                          .columns = job.stats.size(),
                          .tallying = job.query,
                          .has_gaps = job.has_gaps(),
                          .limit = options.limit},
                         sink, options.journal);
  SweepSubject subject(job, options, choice, collector, sink);
  Report report;
  for (SweepJob stage = job;
       collector.rest().count > 0 && collector.totals().count < options.limit;) {
    next_stage(stage, options.limit, collector,
               stage.plan.ranks({job.window.first, collector.keys_done()}).count);
    choose(stage, choice);
    subject.follow(stage.plan);
    try {
      report =
          followed_by(report, ChunkedRun<SweepSubject>::run(subject, collector, stage.window.last(),
                                                            choice, options.run, options.journal));
    } catch (const Mismatch&) {
      // If the fault does not come again, the message names the chunk and both of its totals.
      if (subject.suspect.count > 0) find_wrong_row(stage.on(subject.suspect), options, choice);
      throw;
    }
  }
  return {collector.totals(), std::move(report)};
}

RowResult sweep_on(const BackendChoice& given, const SweepJob& job, const SweepOptions& options,
                   const RowSink* sink) {
  return in_stages(job, options, sink,
                   [&](const SweepJob&, BackendChoice& choice) { choice = given; });
}

// Estimates the sweep's seconds by timing pieces from the middle of its window. Walking an orbit of
// large m takes too long, so smaller m are timed instead, and the time is scaled up.
double estimate_sweep(const BackendChoice& choice, const SweepJob& job, unsigned threads,
                      const RowSink* sink) {
  constexpr u64 kLargestTimedWalk = 1 << 20;
  const u64 middle = job.window.first + job.window.count / 2;
  const bool shortened = job.walks_orbits() && !job.list && middle > kLargestTimedWalk;
  const u64 first = shortened ? kLargestTimedWalk : middle;
  const auto run_piece = [&](u64 count, const RowSink* dropper) {
    sweep_on(choice, job.on({first, count}), {{.threads = threads, .verify = Verify::kOff}},
             dropper);
  };
  const double each =
      seconds_for_each_key(job.walks_orbits() ? 2 : 256,
                           shortened ? first / 2 : job.window.last() - middle + 1, sink, run_piece);
  return each * static_cast<double>(job.window.count) * static_cast<double>(middle) /
         static_cast<double>(first);
}

// The job's own formulas might fail on these rows, so this one has every operation instead.
void self_test_query(Backend backend) {
  SweepJob job{{1, 400}, {}};
  ask(job, "lcm(m,6)^9//(-m-3)%(2^70+1)+isqrt(m^14)-abs(sign*gcd(m,order))+min(m,9)*max(m,99)",
      "!isprime(m)&&(m%4!=1||m<50||m>=300)&&1<=m&&(m>2||m==1)&&m*(m+1)/2%3!=2/(7-2m)");
  job.query.tallies = true;
  for (const std::vector<u64>& marks : {std::vector<u64>{}, {10, 200}}) {
    job.query.marks = marks;
    if (!marks.empty()) job.stats.clear();
    sweep_on({backend, backend}, job, {.run = {.verify = Verify::kFull}}, nullptr);
  }
}

// Takes each function through each kind of arithmetic that it has.
void self_test_functions(Backend backend) {
  SweepJob job{{1, 200}, {}};
  ask(job,
      "powmod(2,N-1,N^2),powmod(47,m,(2^60+m)^2),powmod(-3,N,2^40+m),powmod(m,N,2^63+m),"
      "powmod(m/3,-N,2^127-1),if(m%3,order(m/3,2^33+m),index(10)),phi(m)+omega(2^45+m)+lambda,"
      "kronecker(-m,N+7)+valuation(m,3)+issquare(m)+xor(m,-77)",
      "m%8!=0");
  sweep_on({backend, backend}, job, {.run = {.verify = Verify::kFull}}, nullptr);
}

}  // namespace

RowResult run_sweep(const SweepJob& job, const SweepOptions& options, const RowSink* sink) {
  check_limits(job);
  const unsigned threads = options.run.threads;
  bool chosen = false;
  return in_stages(job, options, sink, [&](const SweepJob& stage, BackendChoice& choice) {
    // A later stage may be long enough for a device.
    if (std::exchange(chosen, true) &&
        (options.run.backend != Backend::kAuto || choice.main == Backend::kCuda))
      return;
    choice = choose_backend(
        options.run,
        {.may_gain = device_gains(stage, sink != nullptr, threads),
         .self_test = [&] { self_test_sweep(job, Backend::kCuda); },
         .estimate =
             [&](const BackendChoice& on) { return estimate_sweep(on, stage, threads, sink); },
         .use = DeviceUse::kAll});
  });
}

void self_test_sweep(const SweepJob& job, Backend backend) {
  const SweepOptions options{.run = {.verify = Verify::kFull}};
  const auto test = [&](Window window, const std::vector<Stat>& columns) {
    SweepJob small{window, columns, job.moduli};
    if (job.list) {
      std::vector<u64> list(window.count);
      std::iota(list.begin(), list.end(), window.first);
      small = {{1, window.count}, columns, job.moduli, std::make_shared<std::vector<u64>>(list)};
    }
    sweep_on({backend, backend}, small, options, nullptr);
  };
  if (job.query.evaluates() || job.query.tallies) self_test_query(backend);
  if (job.query.evaluates()) self_test_functions(backend);
  std::vector<Stat> stats = job.query.inputs;
  std::ranges::copy_if(job.stats, std::back_inserter(stats),
                       [](Stat stat) { return stat.kind != StatKind::kFormula; });
  test({1, 1500}, stats);
  if (job.plan.skips_keys() || job.plan.order_multiple != 0) {
    SweepJob planned{.window = {1, 13'000}, .stats = {}, .moduli = job.moduli};
    ask(planned, "period", "N%2048==1");
    sweep_on({backend, backend}, planned, options, nullptr);
  }
  if (job.largest_modulus() <= kMaxU32) return;
  const auto unwalked = job.needs_sums() ? std::vector<Stat>{{StatKind::kCoaches, 0}} : stats;
  test({(u64{1} << (job.moduli.of_orbits ? 31 : 32)) - 100, 300}, unwalked);
  test({(u64{1} << 45) + 1, 300}, unwalked);
  if (!FloatingRing::serves(job.largest_modulus(), job.moduli.base))
    test({(u64{1} << 50) + 1, 300}, unwalked);
  // This orbit is large but quick to walk: its N = 2^33 + 2^22 + 2^11 + 1 divides 2^44 - 1.
  if (job.needs_sums()) test({(u64{1} << 32) + (1 << 21) + (1 << 10) + 1, 1}, stats);
}

}  // namespace nimbit
