#include "host/orbit/sweep.hpp"

#include <numeric>

#include "host/orbit/question.hpp"
#include "host/orbit/verify.hpp"
#include "host/run/chunked_run.hpp"
#include "host/run/relay.hpp"
#include "kernels/orbit/cpu/late_factors.hpp"
#include "kernels/orbit/cpu/sweep.hpp"

namespace nimbit {
namespace {

class SweepSubject {
 public:
  using Shared = SweepBackend;
  using Engine = SweepEngine;
  using Checker = SweepChecker;

  struct Rows {
    nimbit::Rows main;
    nimbit::Rows cross;
    Window window;  // the chunk, up to any failure
  };

  using Chunk = RowChunk;

  // `choice` may change between stages.
  SweepSubject(const SweepJob& job, const SweepOptions& options, const BackendChoice& choice,
               const RowSink* sink)
      : job_(job),
        whole_(job.window),
        options_(options),
        choice_(choice),
        sink_(sink),
        collector_({job.window.count, job.stats.size(), job_.query, options.limit}, sink,
                   options.journal, "sweep") {}

  [[nodiscard]] const Summary& summary() const { return collector_.summary(); }
  [[nodiscard]] Window rest() const {
    return {whole_.first + collector_.keys_done(), stage_end_ - collector_.keys_done()};
  }

  // Returns false if the sweep is complete.
  bool next_stage() {
    constexpr u64 kFirstStage = 1 << 10;
    const u64 done = collector_.keys_done();
    const u64 left = whole_.count - done;
    u128 length = options_.limit - summary().count;
    if (has_gaps())
      length = std::max<u128>({length, 3 * u128{done}, job_.walks_orbits() ? 1 : kFirstStage});
    stage_end_ = done + low_word(lesser<u128>(collector_.is_limited() ? length : left, left));
    return left > 0 && summary().count < options_.limit;
  }

  [[nodiscard]] bool wants_rows() const {
    return collector_.wants_rows() || options_.run.verify >= Verify::kCross;
  }

  ChunkPlan plan(Backend main, unsigned workers) {
    job_.window = rest();
    rows_before_ = summary().count;
    if (std::exchange(has_begun_, true)) whole_checks_ = clock_.seconds();
    // The threads that get no m of their own help to walk the orbits.
    walk_threads_ = workers / static_cast<u32>(lesser<u64>(workers, job_.window.count));
    const u64 first_cost = job_.walks_orbits() && !job_.list ? job_.window.first : 0;
    if (options_.tiling.chunk != 0)
      return {options_.tiling.chunk, ChunkPlan::Pace::kFixed, first_cost};
    u64 most = std::max<u64>(divide_up(job_.window.count, workers), 64);
    if (wants_rows() || main == Backend::kReference)
      most = std::min(most, most_chunk(job_, workers * (crosses() ? 2 : 1)));
    return {most, ChunkPlan::Pace::kMeasured, first_cost};
  }

  [[nodiscard]] std::unique_ptr<Shared> make_shared(Backend backend, u64 chunk, unsigned engines,
                                                    bool for_cross_check) const {
    // The cross-check's edges differ from those of any default tiling, so a bug at an edge shows.
    // It also factors each N, where a long sweep builds them from their primes.
    const SweepTiling cross{.segment = job_.selects() ? 50'021U : 5003U,
                            .stretch = 1531,
                            .method = SweepTiling::Method::kSieve,
                            .wheel = 12};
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

  CheckCounts compute(Engine* engine, std::optional<Checker>& checker, Window window, Rows& rows,
                      Chunk& chunk) const {
    chunk.summary = Summary(job_.stats.size());
    rows.window = window;
    if (engine == nullptr) {
      chunk.failure = reference_rows(job_, window, rows.main).message;
      if (sink_ == nullptr) chunk.summary.add(job_.query, rows.main, 0, rows.main.keys.size());
      return {window.count};
    }
    const Stopwatch stopwatch;
    const bool samples_totals = !wants_rows() && options_.run.verify == Verify::kSample;
    const auto try_to_compute = [&] {
      const std::span<const Window> all(&window, wants_rows() ? 1 : 0);
      return engine->compute(window, samples_totals ? checker.value().pick_kept(window) : all);
    };
    for (u64 failed = 0; window.count > 0 && (failed = try_to_compute()) != 0;) {
      chunk.failure = explain_failure(failed);
      rows.window = window = {window.first, failed - window.first};
    }
    if (window.count == 0) {
      rows.main.keep_first(0);
      return {};
    }
    if (sink_ != nullptr) engine->take_rows(window, rows.main);
    if (sink_ == nullptr && (crosses() || collector_.is_limited())) engine->rows(window, rows.main);
    if (sink_ == nullptr) chunk.summary.add(engine->totals(window));
    if (options_.run.verify == Verify::kOff) return {};
    const nimbit::Rows* written = sink_ != nullptr ? &rows.main : nullptr;
    if (options_.run.verify == Verify::kFull)
      return checker.value().check_all(window, written, chunk.summary);
    return checker.value().check_sample(window, written, stopwatch.seconds());
  }

  void cross_check(Engine& cross, Window /*chunk*/, Rows& rows, const Chunk& chunk) const {
    const Window window = rows.window;
    if (window.count == 0) return;
    if (const u64 failed = cross.compute(window, {&window, 1}); failed != 0)
      throw Mismatch(name_row(job_, failed) + ": an expression fails only in the cross-check");
    cross.take_rows(window, rows.cross);
    compare_rows(job_, window, {rows.main, name_of(choice_.main)},
                 {rows.cross, describe_cross_check(choice_).c_str()});
    if (sink_ != nullptr) return;
    Summary totals(job_.stats.size());
    totals.add(cross.totals(window));
    compare_totals(job_, window, chunk.summary, totals);
  }

  void format(Window window, Rows& both, Relay::Leg& leg, Chunk& chunk) {
    if (!collector_.wants_rows()) return;
    nimbit::Rows& rows = both.main;
    u64 rows_before = window.first - job_.window.first;
    // Only gaps make a row's number depend on earlier chunks.
    if (has_gaps()) {
      rows_before = leg.await(0);
      collector_.pick(rows);
      leg.publish(rows_before + rows.keys.size());
    }
    if (job_.list && sink_ != nullptr) {
      for (u64& key : rows.keys) key = job_.argument(key);
    }
    collector_.format(rows, rows_before_ + rows_before, chunk);
  }

  bool take(Window window, Chunk& chunk) { return collector_.take(window.count, chunk); }

 private:
  [[nodiscard]] bool crosses() const { return options_.run.verify == Verify::kCross; }
  [[nodiscard]] bool has_gaps() const { return job_.has_gaps() || collector_.picks(); }

  [[nodiscard]] std::string explain_failure(u64 key) const {
    nimbit::Rows rows;
    RowFailure failure = reference_rows(job_, {key, 1}, rows);
    if (failure.key != key)
      throw Mismatch(name_row(job_, key) +
                     ": an expression fails on the back end, and not in the reference");
    return std::move(failure.message);
  }

  SweepJob job_;  // with the window of the current attempt
  Window whole_;
  const SweepOptions& options_;
  const BackendChoice& choice_;
  const RowSink* sink_;
  u64 stage_end_ = 0;    // in keys
  u64 rows_before_ = 0;  // written before the current attempt
  u32 walk_threads_ = 1;
  Stopwatch clock_;
  bool has_begun_ = false;
  double whole_checks_ = 0;  // the seconds of earlier stages
  RowCollector collector_;
};

// choose(stage, choice) may change the back end before each stage.
template <class Choose>
RowResult in_stages(const SweepJob& job, const SweepOptions& options, const RowSink* sink,
                    Choose choose) {
  BackendChoice choice{Backend::kCpu, Backend::kCpu};
  SweepSubject subject(job, options, choice, sink);
  Report report;
  while (subject.next_stage()) {
    choose(subject.rest(), choice);
    report = followed_by(
        report, ChunkedRun<SweepSubject>::run(subject, choice, options.run, options.journal));
  }
  return {subject.summary(), std::move(report)};
}

RowResult sweep_on(const BackendChoice& given, const SweepJob& job, const SweepOptions& options,
                   const RowSink* sink) {
  return in_stages(job, options, sink, [&](Window, BackendChoice& choice) { choice = given; });
}

// Estimates the sweep's seconds by timing pieces from the middle of its window. Walking an orbit of
// large m takes too long, so smaller m are timed instead, and the time is scaled up.
double estimate_sweep(const BackendChoice& choice, const SweepJob& job, unsigned threads,
                      const RowSink* sink) {
  constexpr u64 kLargestTimedWalk = 1 << 20;
  const u64 middle = job.window.first + job.window.count / 2;
  const bool shortened = job.walks_orbits() && !job.list && middle > kLargestTimedWalk;
  const u64 first = shortened ? kLargestTimedWalk : middle;
  Consumer nowhere([](std::string_view) {});
  const RowSink formatter{sink != nullptr ? sink->format : nullptr, nowhere};
  const auto run_piece = [&](u64 count) {
    try {
      sweep_on(choice, job.on({first, count}), {{.threads = threads, .verify = Verify::kOff}},
               sink != nullptr ? &formatter : nullptr);
    } catch (const Refusal&) {
      return;  // the sweep reports it if it gets there
    }
  };
  const double each =
      seconds_for_each(job.walks_orbits() ? 2 : 256,
                       shortened ? first / 2 : job.window.last() - middle + 1, run_piece);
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

RowResult run_sweep(const SweepJob& job, const SweepOptions& options, const RowSink* sink) {
  check_limits(job);
  const unsigned threads = options.run.threads;
  bool chosen = false;
  return in_stages(job, options, sink, [&](Window window, BackendChoice& choice) {
    // A later stage may be long enough for a device.
    const SweepJob stage = job.on(window);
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

}  // namespace

RowResult summarise_sweep(const SweepJob& job, const SweepOptions& options) {
  return run_sweep(job, options, nullptr);
}

RowResult stream_sweep(const SweepJob& job, const SweepOptions& options, const RowSink& sink) {
  return run_sweep(job, options, &sink);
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
