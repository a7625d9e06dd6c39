#include "host/orbit/sweep.hpp"

#include <numeric>

#include "host/orbit/verify.hpp"
#include "host/run/chunked_run.hpp"
#include "host/run/relay.hpp"
#include "kernels/orbit/cpu/sweep.hpp"

namespace nimbit {
namespace {

void keep_picked(Rows& rows, RowFilter& filter) {
  Column& column = rows.columns.at(0);
  std::size_t kept = 0;
  for (std::size_t row = 0; row < rows.keys.size(); ++row) {
    if (!filter.keeps(column[row])) continue;
    rows.keys[kept] = rows.keys[row];
    column.low[kept] = column.low[row];
    if (!column.high.empty()) column.high[kept] = column.high[row];
    ++kept;
  }
  rows.keys.resize(kept);
}

class SweepSubject {
 public:
  using Shared = SweepBackend;
  using Engine = SweepEngine;
  using Checker = SweepChecker;

  struct Rows {
    nimbit::Rows main;
    nimbit::Rows cross;
  };

  struct Chunk {
    Summary summary{0};
    Text text{};
  };

  SweepSubject(const SweepJob& job, const SweepOptions& options, const BackendChoice& choice,
               const RowSink* sink)
      : job_(job),
        whole_(job.window),
        options_(options),
        choice_(choice),
        sink_(sink),
        summary_(job.stats.size()),
        kept_(options.journal, "sweep", [this](Archive& archive) {
          archive(done_);
          Archive::require(done_ < whole_.count);
          summary_.list(archive);
        }) {
    if (sink != nullptr && sink->filter != nullptr) sink->filter->catch_up(options.journal);
  }

  [[nodiscard]] const Summary& summary() const { return summary_; }
  [[nodiscard]] Window rest() const { return {whole_.first + done_, whole_.count - done_}; }

  [[nodiscard]] bool wants_rows() const {
    return sink_ != nullptr || options_.run.verify >= Verify::kCross;
  }

  ChunkPlan plan(Backend main, unsigned workers) {
    job_.window = rest();
    rows_before_ = summary_.count;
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
    return backend == Backend::kCuda ? cuda::make_sweep_backend(job_, tiling, engines)
                                     : cpu::make_sweep_backend(job_, tiling);
  }

  void equip(std::unique_ptr<Engine>& engine, std::optional<Checker>& checker, u64 seed) const {
    if (!engine) return;
    if (options_.intercept) engine = options_.intercept(std::move(engine));
    checker.emplace(job_, *engine, seed, options_.run.whole_check_seconds);
  }

  CheckCounts compute(Engine* engine, std::optional<Checker>& checker, Window window, Rows& rows,
                      Chunk& chunk) const {
    chunk.summary = Summary(job_.stats.size());
    if (engine == nullptr) {
      reference_rows(job_, window, rows.main);
      if (sink_ == nullptr) chunk.summary.add(rows.main, 0, rows.main.keys.size());
      return {window.count};
    }
    const Stopwatch stopwatch;
    std::span<const Window> kept(&window, wants_rows() ? 1 : 0);
    if (!wants_rows() && options_.run.verify == Verify::kSample)
      kept = checker.value().pick_kept(window);
    engine->compute(window, kept);
    if (sink_ != nullptr) engine->take_rows(window, rows.main);
    if (sink_ == nullptr && crosses()) engine->rows(window, rows.main);
    if (sink_ == nullptr) chunk.summary.add(engine->totals(window));
    const nimbit::Rows* written = sink_ != nullptr ? &rows.main : nullptr;
    if (options_.run.verify == Verify::kOff) return {};
    return options_.run.verify == Verify::kFull
               ? checker.value().check_all(window, written, chunk.summary)
               : checker.value().check_sample(window, written, stopwatch.seconds());
  }

  void cross_check(Engine& cross, Window window, Rows& rows, const Chunk& chunk) const {
    cross.compute(window, {&window, 1});
    cross.take_rows(window, rows.cross);
    compare_rows(job_, window, {rows.main, name_of(choice_.main)},
                 {rows.cross, describe_cross_check(choice_).c_str()});
    if (sink_ != nullptr) return;
    Summary totals(job_.stats.size());
    totals.add(cross.totals(window));
    compare_totals(job_, window, chunk.summary, totals);
  }

  void format(Window window, Rows& both, Relay::Leg& leg, Chunk& chunk) {
    if (sink_ == nullptr) return;
    nimbit::Rows& rows = both.main;
    if (job_.list) {
      for (u64& key : rows.keys) key = job_.argument(key);
    }
    if (sink_->keep) std::erase_if(rows.keys, std::not_fn(sink_->keep));
    u64 rows_before = window.first - job_.window.first;
    // Only a filter makes a row's number depend on earlier chunks.
    if (job_.selects() || sink_->filter != nullptr) {
      rows_before = leg.await(0);
      if (sink_->filter != nullptr) keep_picked(rows, *sink_->filter);
      leg.publish(rows_before + rows.keys.size());
    }
    rows_before += rows_before_;
    rows.keys.resize(std::min<u64>(rows.keys.size(), minus_or_zero(sink_->most_rows, rows_before)));
    chunk.summary.count = rows.keys.size();
    chunk.text = texts_.take();
    sink_->format(rows, rows_before, chunk.text);
  }

  bool take(Window window, Chunk& chunk) {
    if (sink_ == nullptr) {
      summary_.add(chunk.summary);
    } else {
      if (done_ == 0) sink_->output.write(sink_->header);
      sink_->output.write(chunk.text.view());
      summary_.count += chunk.summary.count;
      texts_.give_back(std::move(chunk.text));
    }
    done_ += window.count;
    return sink_ == nullptr || summary_.count < sink_->most_rows;
  }

 private:
  [[nodiscard]] bool crosses() const { return options_.run.verify == Verify::kCross; }

  SweepJob job_;  // with the window of the current attempt
  Window whole_;
  const SweepOptions& options_;
  const BackendChoice& choice_;
  const RowSink* sink_;
  Summary summary_;
  u64 done_ = 0;         // keys
  u64 rows_before_ = 0;  // written before the current attempt
  u32 walk_threads_ = 1;
  TextPool texts_;
  SavedState kept_;
};

SweepResult sweep_on(const BackendChoice& choice, const SweepJob& job, const SweepOptions& options,
                     const RowSink* sink) {
  SweepSubject subject(job, options, choice, sink);
  Report report = ChunkedRun<SweepSubject>::run(subject, choice, options.run, options.journal);
  return {subject.summary(), std::move(report)};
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
  const double each = seconds_for_each(
      job.walks_orbits() ? 2 : 256, shortened ? first / 2 : job.window.last() - middle + 1,
      [&](u64 count) {
        sweep_on(choice, job.on({first, count}), {{.threads = threads, .verify = Verify::kOff}},
                 sink != nullptr ? &formatter : nullptr);
      });
  return each * static_cast<double>(job.window.count) * static_cast<double>(middle) /
         static_cast<double>(first);
}

SweepResult run_sweep(const SweepJob& job, const SweepOptions& options, const RowSink* sink) {
  check_limits(job);
  const unsigned threads = options.run.threads;
  const BackendChoice choice = choose_backend(
      options.run,
      {.may_gain = device_gains(job, sink != nullptr, threads),
       .self_test = [&] { self_test_sweep(job, Backend::kCuda); },
       .estimate = [&](const BackendChoice& on) { return estimate_sweep(on, job, threads, sink); },
       .use = DeviceUse::kAll});
  return sweep_on(choice, job, options, sink);
}

}  // namespace

SweepResult summarise_sweep(const SweepJob& job, const SweepOptions& options) {
  return run_sweep(job, options, nullptr);
}

SweepResult stream_sweep(const SweepJob& job, const SweepOptions& options, const RowSink& sink) {
  return run_sweep(job, options, &sink);
}

void self_test_sweep(const SweepJob& job, Backend backend) {
  const SweepOptions options{.run = {.verify = Verify::kFull}};
  const auto test = [&](Window window, const std::vector<Stat>& stats) {
    SweepJob small{window, stats, job.moduli};
    if (job.list) {
      std::vector<u64> list(window.count);
      std::iota(list.begin(), list.end(), window.first);
      small = {{1, window.count}, stats, job.moduli, std::make_shared<std::vector<u64>>(list)};
    }
    sweep_on({backend, backend}, small, options, nullptr);
  };
  test({1, 1500}, job.stats);
  if (job.largest_modulus() <= kMaxU32) return;
  const auto unwalked = job.needs_sums() ? std::vector<Stat>{{StatKind::kCoaches, 0}} : job.stats;
  test({(u64{1} << (job.moduli.of_orbits ? 31 : 32)) - 100, 300}, unwalked);
  test({(u64{1} << 45) + 1, 300}, unwalked);
  if (!FloatingRing::serves(job.largest_modulus(), job.moduli.base))
    test({(u64{1} << 50) + 1, 300}, unwalked);
  // This orbit is large but quick to walk: its N = 2^33 + 2^22 + 2^11 + 1 divides 2^44 - 1.
  if (job.needs_sums()) test({(u64{1} << 32) + (1 << 21) + (1 << 10) + 1, 1}, job.stats);
}

}  // namespace nimbit
