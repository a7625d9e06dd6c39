#include "host/orbit/terms.hpp"

#include <numeric>

#include "host/base/machine.hpp"
#include "host/orbit/sweep.hpp"
#include "host/reference/orbit.hpp"
#include "host/run/backend.hpp"
#include "host/run/pipeline.hpp"
#include "kernels/orbit/terms.hpp"

namespace nimbit {
namespace {

constexpr u64 kBatchTerms = 1 << 14;

void compare_term(u64 m, u64 index, u64 found, u64 expected) {
  if (found == expected) return;
  throw Mismatch(fmt::format("b({}) of m = {}: the back end has {}, and the reference has {}",
                             index, m, found, expected));
}

// Consecutive orbits, with their terms numbered through.
struct Orbits {
  u64 first_m;
  std::vector<u64> ends;  // for each orbit, the number of its last term, plus one

  [[nodiscard]] std::vector<OrbitPiece> pieces(Window terms) const {
    std::vector<OrbitPiece> all;
    auto i = static_cast<std::size_t>(std::ranges::upper_bound(ends, terms.first) - ends.begin());
    for (u64 at = terms.first; terms.holds(at); at += all.back().count) {
      if (at == ends[i]) ++i;
      const u64 count = std::min<u64>({OrbitPiece::kLongest, ends[i] - at, terms.last() - at + 1});
      all.push_back({.m = first_m + i,
                     .first = at - (i == 0 ? 0 : ends[i - 1]),
                     .count = static_cast<u32>(count),
                     .place = static_cast<u32>(at - terms.first)});
    }
    return all;
  }
};

class OrbitWalker {
 public:
  OrbitWalker(const RowOptions& options, BackendChoice choice, const RowSink& sink)
      : options_(options), choice_(std::move(choice)), sink_(sink), workers_(options.run.threads) {}

  RowResult walk_one(u64 m, Window indices) {
    indices.count = std::min(indices.count, options_.limit);
    const SavedState kept(options_.journal, "terms", [&](Archive& archive) {
      archive(result_.totals.count);
      Archive::require(result_.totals.count <= indices.count);
    });
    const u64 resumed = result_.totals.count;
    options_.run.expect_work(indices.count - resumed);
    walk({.first_m = m, .ends = {indices.last() + 1}},
         {indices.first + resumed, indices.count - resumed}, [&](u64 next) {
           options_.run.set_work_done(next - indices.first - resumed);
           save_if_due(options_.journal);
         });
    return result_;
  }

  RowResult walk_many(Window ms) {
    // Any `at_once` of these orbits have fewer than 2^64 terms in all.
    const u64 at_once = ms.last() >> 48 == 0 ? 1 << 15 : 1;
    has_many_ = true;
    options_.run.expect_work(ms.count, ms.first);
    for (u64 done = 0; done < ms.count && result_.totals.count < options_.limit; done += at_once) {
      const Orbits orbits = measure({ms.first + done, std::min(at_once, ms.count - done)});
      const u64 terms = std::min(orbits.ends.back(), options_.limit - result_.totals.count);
      walk(orbits, {0, terms}, [&](u64 next) {
        const auto finished = std::ranges::upper_bound(orbits.ends, next) - orbits.ends.begin();
        options_.run.set_work_done(done + static_cast<u64>(finished));
      });
    }
    return result_;
  }

 private:
  struct Worker {
    std::unique_ptr<TermEngine> engine;
    std::vector<u64> ms, indices, terms;
  };

  [[nodiscard]] bool checks() const {
    return options_.run.verify != Verify::kOff || choice_.main == Backend::kReference;
  }

  // The lengths need no check of their own: each orbit has to end at its first 1.
  [[nodiscard]] Orbits measure(Window ms) const {
    Orbits orbits{.first_m = ms.first, .ends = std::vector<u64>(ms.count)};
    const RowSink lengths{.prepare = [&](const RowView& rows, u64 rows_before) {
      for (const u64 steps : rows[1].low) orbits.ends[rows_before++] = steps + 1;
      return RowSink::Delivery();
    }};
    const RunOptions run{
        .backend = choice_.main == Backend::kReference ? choice_.main : Backend::kCpu,
        .threads = options_.run.threads,
        .verify = Verify::kOff,
        .stop = options_.run.stop};
    run_sweep({ms, {{StatKind::kSteps}}}, {run}, &lengths);
    std::partial_sum(orbits.ends.begin(), orbits.ends.end(), orbits.ends.begin());
    return orbits;
  }

  // Delivers these terms. After each batch, it calls reached(the number of the next term).
  void walk(const Orbits& orbits, Window terms, const std::function<void(u64)>& reached) {
    const u64 rows_before = result_.totals.count;
    const auto shape =
        PipelineShape::independent(divide_up(terms.count, kBatchTerms), options_.run.threads);
    Pipeline<RowSink::Delivery> pipeline(shape, [&](const Task& task) {
      const u64 skipped = task.index * kBatchTerms;
      const Window batch{terms.first + skipped, std::min(kBatchTerms, terms.count - skipped)};
      return sink_.prepare(compute(orbits, batch, task.worker), rows_before + skipped);
    });
    for (u64 done = 0; const auto delivery = pipeline.next();) {
      if (result_.totals.count == 0) sink_.begin();
      if (*delivery) (*delivery)();
      done = std::min(done + kBatchTerms, terms.count);
      result_.totals.count = rows_before + done;
      reached(terms.first + done);
    }
    Report& report = result_.report;
    report.backend = choice_.main;
    report.threads = std::max(report.threads, shape.workers);
    report.computed += terms.count;
    report.verified = checks() ? report.computed : 0;
  }

  RowView compute(const Orbits& orbits, Window batch, unsigned worker) {
    const std::vector<OrbitPiece> pieces = orbits.pieces(batch);
    Worker& own = workers_[worker];
    for (auto* column : {&own.ms, &own.indices, &own.terms}) column->resize(batch.count);
    on_device_of(choice_, worker, [&] {
      if (!own.engine)
        own.engine = choice_.main == Backend::kCuda ? cuda::make_term_engine(kBatchTerms)
                                                    : std::make_unique<TermEngine>();
      own.engine->fill(pieces, own.terms);
    });
    u64 expected = reference::term(pieces[0].m, pieces[0].first);
    for (const OrbitPiece& piece : pieces) {
      if (piece.first == 0) expected = piece.m;
      if (has_many_) std::fill_n(&own.ms[piece.place], piece.count, piece.m);
      std::iota(&own.indices[piece.place], &own.indices[piece.place] + piece.count, piece.first);
      const u64 last_place = orbits.ends[piece.m - orbits.first_m] - 1 - batch.first;
      if (!checks()) continue;
      for (u64 i = 0, at = piece.place; i < piece.count; ++i, ++at) {
        const u64 term = own.terms[at];
        if (term != expected) compare_term(piece.m, piece.first + i, term, expected);
        if ((term == 1) != (at == last_place) && has_many_)
          throw Mismatch(
              fmt::format("m = {}: the orbit's length disagrees with its terms", piece.m));
        // The term is now known to be right. Stepping from it keeps the steps independent.
        expected = reference::next_term(piece.m, term);
      }
    }
    if (has_many_) return {{.low = own.ms}, {.low = own.indices}, {.low = own.terms}};
    return {{.low = own.indices}, {.low = own.terms}};
  }

  const RowOptions& options_;
  BackendChoice choice_;
  const RowSink& sink_;
  std::vector<Worker> workers_;
  bool has_many_ = false;
  RowResult result_;
};

RowResult walk_cycles(u64 m, const RowOptions& options, const RowSink& sink) {
  const bool checks = options.run.verify != Verify::kOff;
  const u64 count = std::min(m - 1, options.limit);
  Report report = host_report(options.run, "cycles are walked on the host");
  options.run.expect_work(count);
  sink.begin();
  std::vector<bool> seen(m);
  std::vector<u64> leasts(kBatchTerms);
  std::vector<u64> indices(kBatchTerms);
  std::vector<u64> terms(kBatchTerms);
  for (u64 least = 1, term = 1, index = 0; report.computed < count;) {
    const u64 rows = std::min(kBatchTerms, count - report.computed);
    for (auto* column : {&leasts, &indices, &terms}) column->resize(rows);
    for (u64 row = 0; row < rows; ++row) {
      for (; seen[term]; index = 0) term = ++least;
      seen[term] = true;
      leasts[row] = least;
      indices[row] = index++;
      terms[row] = std::exchange(term, orbit_step(m, term));
      if (checks) compare_term(m, index, term, reference::next_term(m, terms[row]));
    }
    sink.prepare({{.low = leasts}, {.low = indices}, {.low = terms}}, report.computed)();
    report.computed += rows;
    options.run.count_work(rows);
  }
  report.verified = checks ? count : 0;
  return {.totals = {.count = count, .stats = {}}, .report = report};
}

}  // namespace

OrbitSource::OrbitSource(Kind kind, u64 m, Window window) : kind_(kind), m_(m) {
  noun = "orbit";
  keys = window;
  names = {"n", "term"};
  bounds = {{.low = 0, .high = m - 1}, {.low = 0, .high = m}};
  if (kind == Kind::kOne) return;
  names.insert(names.begin(), kind == Kind::kMany ? "m" : "least");
  bounds.insert(bounds.begin(), Interval{.low = 0, .high = m});
  if (kind == Kind::kCycles)
    require_memory(static_cast<double>(m) / 8, "a bit for each number below m",
                   "choose a smaller m");
}

RowResult OrbitSource::run(const RowOptions& options, const RowSink* sink) const {
  NIMBIT_ASSERT(sink != nullptr);
  if (kind_ == Kind::kCycles) return walk_cycles(m_, options, *sink);
  if (kind_ == Kind::kMany) {
    // Printing takes most of the time, so `auto` gains nothing from a device.
    const DeviceOffer offer{.self_test = [] { self_test_terms(Backend::kCuda); },
                            .use = DeviceUse::kAll};
    return OrbitWalker(options, choose_backend(options.run, offer), *sink).walk_many(keys);
  }
  const Report on_host = host_report(options.run, "one orbit is walked on the host");
  RowResult result =
      OrbitWalker(options, {on_host.backend, on_host.backend}, *sink).walk_one(m_, keys);
  result.report.remark = on_host.remark;
  return result;
}

RowResult OrbitSource::write(const RowOptions& options, const RowFormat& format,
                             Output& output) const {
  // Each orbit has a term, and a typical term is nearly as long as its m.
  const u64 terms = std::min(kind_ == Kind::kCycles ? m_ - 1 : keys.count, options.limit);
  const double digits = kind_ == Kind::kMany ? 1 : std::max(digits_in_range(m_, m_) - 2, 1.0);
  output.require_space(static_cast<double>(terms) * (digits + 1));
  if (format.format != Format::kRows && format.format != Format::kJson)
    return RowSource::write(options, format, output);
  const bool is_json = format.format == Format::kJson;
  const auto add_terms = [&](const RowView& rows, u64 before, Text& text) {
    const std::span<const u64> indices = rows[rows.size() - 2].low;
    const std::span<const u64> values = rows.back().low;
    // Stores through `out` would make the compiler read captured flags again for each term.
    const std::size_t quotes = is_json ? 1 : 0;
    const char first_gap = is_json ? ',' : '\n';
    const char gap = kind_ == Kind::kOne ? first_gap : ' ';
    char* out = text.room(indices.size() * (kNumberWidth + 2));
    for (std::size_t row = 0; row < indices.size(); ++row) {
      if (before + row > 0) *out++ = indices[row] == 0 ? first_gap : gap;
      *out = '"';
      out = put(out + quotes, values[row], '"') - 1 + quotes;
    }
    text.commit(out);
  };
  const RowSink sink = text_sink(add_terms, output);
  RowResult result = run(options, &sink);
  result.report.rows = result.totals.count;
  if (!is_json && result.totals.count > 0) output.write("\n");
  return result;
}

void self_test_terms(Backend backend) {
  const RowSink nowhere{.prepare = [](const RowView&, u64) { return RowSink::Delivery(); }};
  for (const Window ms : {Window{1, 70}, Window{1000, 2}, Window{kLargestM, 1}})
    OrbitWalker({}, {backend, backend}, nowhere).walk_many(ms);
}

}  // namespace nimbit
