#include "host/orbit/many_orbits.hpp"

#include <numeric>

#include "host/base/machine.hpp"
#include "host/orbit/sweep.hpp"
#include "host/reference/orbit.hpp"
#include "host/run/backend.hpp"
#include "host/run/pipeline.hpp"
#include "kernels/orbit/terms.hpp"

namespace nimbit {
namespace {

constexpr u64 kBatchTerms = 1 << 17;
constexpr std::size_t kTermWidth = 3 * kNumberWidth;

struct TermPlace {
  u64 orbit;   // its m, or its least member
  u64 index;   // in the orbit
  u64 before;  // the terms of all orbits
  bool is_last;
};

char* put_term(char* out, TermStyle style, TermPlace place, u64 term) {
  if (style == TermStyle::kWords) return put_words(out, std::array{place.orbit, place.index, term});
  if (style == TermStyle::kLines) return put(out, term, place.is_last ? '\n' : ' ');
  if (style == TermStyle::kBfile) return put(put(out, place.before + 1, ' '), term, '\n');
  return put(put(put(out, place.orbit, ','), place.index, ','), term, '\n');
}

// Consecutive orbits, with their terms numbered through.
struct Orbits {
  u64 first_m;
  u64 before;             // the terms of earlier orbits
  std::vector<u64> ends;  // of each one's terms

  [[nodiscard]] u64 start(std::size_t i) const { return i == 0 ? 0 : ends[i - 1]; }

  [[nodiscard]] std::vector<OrbitPiece> pieces(Window terms) const {
    std::vector<OrbitPiece> all;
    auto i = static_cast<std::size_t>(std::ranges::upper_bound(ends, terms.first) - ends.begin());
    for (u64 at = terms.first; terms.holds(at); at += all.back().count) {
      if (at == ends[i]) ++i;
      const u64 count = std::min<u64>({OrbitPiece::kLongest, ends[i] - at, terms.last() - at + 1});
      all.push_back({first_m + i, at - start(i), static_cast<u32>(count),
                     static_cast<u32>(at - terms.first)});
    }
    return all;
  }
};

class OrbitsWriter {
 public:
  OrbitsWriter(TermStyle style, const RunOptions& options, BackendChoice choice)
      : style_(style), options_(options), choice_(std::move(choice)), engines_(options.threads) {}

  Report write(Window ms, Output& output) {
    // So many orbits have fewer than 2^64 terms.
    const u64 at_once = ms.last() >> 48 == 0 ? 1 << 15 : 1;
    Report report{.backend = choice_.main};
    options_.expect_work(ms.count, ms.first);
    for (u64 done = 0; done < ms.count; done += at_once) {
      const Orbits orbits =
          measure({ms.first + done, std::min(at_once, ms.count - done)}, report.computed);
      const u64 terms = orbits.ends.back();
      output.require_space(2 * static_cast<double>(report.computed + terms));
      if (done == 0 && style_ == TermStyle::kCsv) output.write("m,n,b\n");
      const auto shape =
          PipelineShape::independent(divide_up(terms, kBatchTerms), options_.threads);
      Pipeline<Text> pipeline(shape, [&](const Task& task) {
        const u64 first = task.index * kBatchTerms;
        return format(orbits, {first, std::min(kBatchTerms, terms - first)}, task.worker);
      });
      for (u64 written = 0; const auto text = pipeline.next();) {
        output.write(text->view());
        const auto next = std::ranges::upper_bound(orbits.ends, written += kBatchTerms);
        options_.set_work_done(done + static_cast<u64>(next - orbits.ends.begin()));
      }
      report.computed += terms;
      report.threads = std::max(report.threads, shape.workers);
    }
    report.verified = checks() ? report.computed : 0;
    return report;
  }

 private:
  [[nodiscard]] bool checks() const {
    return options_.verify != Verify::kOff || choice_.main == Backend::kReference;
  }

  // The lengths need no check of their own: each orbit has to end at its first 1.
  [[nodiscard]] Orbits measure(Window ms, u64 before) const {
    Orbits orbits{ms.first, before, std::vector<u64>(ms.count)};
    Consumer nowhere([](std::string_view) {});
    const auto note_lengths = [&](const Rows& rows, u64 rows_before, Text&) {
      for (const u64 steps : rows.columns[0].low) orbits.ends[rows_before++] = steps + 1;
    };
    const Backend backend = choice_.main == Backend::kReference ? choice_.main : Backend::kCpu;
    stream_sweep({ms, {{StatKind::kSteps}}},
                 {{.backend = backend,
                   .threads = options_.threads,
                   .verify = Verify::kOff,
                   .stop = options_.stop}},
                 {note_lengths, nowhere});
    std::partial_sum(orbits.ends.begin(), orbits.ends.end(), orbits.ends.begin());
    return orbits;
  }

  Text format(const Orbits& orbits, Window batch, unsigned worker) {
    const std::vector<OrbitPiece> pieces = orbits.pieces(batch);
    std::vector<u64> terms(batch.count);
    on_device_of(choice_, worker, [&] {
      auto& engine = engines_[worker];
      if (!engine)
        engine = choice_.main == Backend::kCuda ? cuda::make_term_engine(kBatchTerms)
                                                : std::make_unique<TermEngine>();
      engine->fill(pieces, terms);
    });
    Text text;
    char* out = text.room(terms.size() * kTermWidth);
    u64 expected = reference::term(pieces[0].m, pieces[0].first);
    for (const OrbitPiece& piece : pieces) {
      if (piece.first == 0) expected = piece.m;
      for (u64 i = 0; i < piece.count; ++i, expected = reference::next_term(piece.m, expected)) {
        const u64 at = batch.first + piece.place + i;
        const TermPlace place{piece.m, piece.first + i, orbits.before + at,
                              at + 1 == orbits.ends[piece.m - orbits.first_m]};
        const u64 term = terms[piece.place + i];
        if (checks()) compare_term(piece.m, place.index, term, expected);
        if (checks() && (term == 1) != place.is_last)
          throw Mismatch(
              fmt::format("m = {}: the orbit's length disagrees with its terms", piece.m));
        out = put_term(out, style_, place, term);
      }
    }
    text.commit(out);
    return text;
  }

  TermStyle style_;
  const RunOptions& options_;
  BackendChoice choice_;
  std::vector<std::unique_ptr<TermEngine>> engines_;  // one for each worker
};

}  // namespace

// Printing takes most of the time, so `auto` gains nothing from a device.
Report write_orbits(Window ms, TermStyle style, const RunOptions& options, Output& output) {
  const DeviceOffer offer{.self_test = [] { self_test_terms(Backend::kCuda); },
                          .use = DeviceUse::kAll};
  return OrbitsWriter(style, options, choose_backend(options, offer)).write(ms, output);
}

Report write_cycles(u64 m, TermStyle style, const RunOptions& options, Output& output) {
  require_memory(static_cast<double>(m) / 8, "a bit for each number below m", "choose a smaller m");
  output.require_space(digits_in_range(1, m) + static_cast<double>(m) - kTermWidth);
  Report report = host_report(options, "cycles are walked on the host");
  options.expect_work(m - 1);
  if (style == TermStyle::kCsv) output.write("least,n,b\n");
  std::vector<bool> seen(m);
  Text text;
  for (u64 least = 1; least < m; ++least) {
    for (u64 term = least, index = 0; !seen[term]; ++index) {
      seen[term] = true;
      const u64 next = orbit_step(m, term);
      if (options.verify != Verify::kOff)
        compare_term(m, index + 1, next, reference::next_term(m, term));
      text.commit(put_term(text.room(kTermWidth), style,
                           {least, index, report.computed, next == least}, term));
      term = next;
      if (++report.computed % kBatchTerms != 0) continue;
      output.write(std::exchange(text, {}).view());
      options.count_work(kBatchTerms);
    }
  }
  output.write(text.view());
  report.verified = options.verify != Verify::kOff ? report.computed : 0;
  return report;
}

void self_test_terms(Backend backend) {
  const RunOptions options;
  Consumer nowhere([](std::string_view) {});
  for (const Window ms : {Window{1, 70}, Window{1000, 2}, Window{kLargestM, 1}})
    OrbitsWriter(TermStyle::kWords, options, {backend, backend}).write(ms, nowhere);
}

}  // namespace nimbit
