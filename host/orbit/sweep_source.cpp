#include "host/orbit/sweep_source.hpp"

#include <cmath>

#include "host/io/picture.hpp"
#include "host/orbit/column_bounds.hpp"
#include "host/orbit/question.hpp"

namespace nimbit {
namespace {

constexpr u64 kPlotWidth = 1600;
constexpr u64 kPlotHeight = 1000;

// Plots the value against the argument. A first pass finds the largest value, which sets the scale.
RowResult plot(const RowSource& sweep, const RowOptions& options, Output& output) {
  // Few points get coarse pixels, which are then drawn as large dots.
  const u64 dot = sweep.keys.count <= kPlotWidth ? 4 : 1;
  const u64 width = kPlotWidth / dot;
  const u64 height = kPlotHeight / dot;
  const auto place = [](u128 value, u128 most, u64 pixels) {
    const double share = static_cast<double>(value) / static_cast<double>(greater<u128>(most, 1));
    return static_cast<u64>(std::lround(share * static_cast<double>(pixels - 1)));
  };
  std::vector<u64> counts(width * height);
  bool scaled = false;
  u128 largest = 0;
  const SavedState kept(options.journal, "plot", [&](Archive& archive) {
    archive(scaled, largest);
    if (scaled) archive.words(counts);
  });
  if (!scaled)
    largest =
        static_cast<u128>(greater<i128>(sweep.run(options, nullptr).totals.stats[0].max(), 0));
  scaled = true;
  // The pixels are found on all threads, and counted in order.
  const auto find_pixels = [&](const RowView& rows, u64 /*rows_before*/) {
    std::vector<u32> pixels(rows[0].low.size());
    for (std::size_t row = 0; row < pixels.size(); ++row) {
      if (rows[1][row] < 0)
        throw Refusal("a picture cannot show negative values", "use rows or csv");
      const u64 x = place(rows[0].low[row] - sweep.keys.first, sweep.keys.count - 1, width);
      pixels[row] =
          static_cast<u32>(x * height + place(static_cast<u128>(rows[1][row]), largest, height));
    }
    return [&counts, pixels = std::move(pixels)] {
      for (const u32 pixel : pixels) ++counts.at(pixel);
    };
  };
  const RowSink sink{.prepare = find_pixels, .numbers_rows = false};
  RowResult result = sweep.run(options, &sink);
  // A lone point stays plainly visible, and crowded pixels darken with the logarithm.
  const double crowd = std::log(static_cast<double>(*std::ranges::max_element(counts)));
  Picture picture(width, height);
  for (u64 i = 0; i < counts.size(); ++i) {
    if (counts[i] == 0) continue;
    const double share = crowd > 0 ? std::log(static_cast<double>(counts[i])) / crowd : 1;
    picture.set(i / height, i % height, 0.45 + 0.55 * share);
  }
  output.write(picture.png(Palette::kInk, dot, dot));
  return result;
}

// A lower bound on the size of plain rows. For a selection it rests on the density of the primes.
double least_text_bytes(const SweepJob& job) {
  if (job.query.filter) return 0;
  const auto count = static_cast<double>(job.window.count);
  const double digits = job.list ? count : digits_in_range(job.window.first, job.window.last());
  double bytes = digits + count;
  // These statistics are, on average, nearly as long as m. The others may be one digit.
  for (const Stat stat : job.stats) {
    const bool is_long =
        job.moduli.of_orbits &&
        (stat.kind == StatKind::kOrder || stat.kind == StatKind::kPeriod ||
         stat.kind == StatKind::kSteps || stat.needs_sum() || stat.kind == StatKind::kTerm);
    bytes += is_long ? std::max(2 * count, digits - 2 * count) : 2 * count;
  }
  if (!job.selects()) return bytes;
  // About 1.12 / log(N) of all m have a full orbit, and 1 / log(N) of all N are prime.
  return job.list || job.moduli.selection == Subset::kPrimitive
             ? 0
             : bytes / std::log(4 * static_cast<double>(job.window.last()));
}

}  // namespace

SweepSource::SweepSource(SweepJob job, SweepOptions tuning)
    : job_(std::move(job)), tuning_(std::move(tuning)) {
  noun = "sweep";
  names = column_names(job_);
  bounds = column_bounds(job_);
  keys = job_.window;
  has_gaps = job_.has_gaps();
  tallying = job_.query;
}

RowResult SweepSource::run(const RowOptions& options, const RowSink* sink) const {
  SweepJob job = job_.on(keys);
  // A sink groups the rows itself.
  if (sink != nullptr) static_cast<Tallying&>(job.query) = {};
  return run_sweep(job,
                   {.run = options.run,
                    .tiling = tuning_.tiling,
                    .journal = options.journal,
                    .limit = options.limit,
                    .intercept = tuning_.intercept},
                   sink);
}

void SweepSource::check(const RowFormat& format, Picker picker) const {
  if (format.format == Format::kPng && (picker || job_.list || tallying.tallies)) {
    throw Refusal(picker ? "`records` and `first` leave gaps, which png cannot have"
                         : "a picture shows a statistic over a range",
                  "add `axes`, or use rows or csv");
  }
  const bool indexes_by_key = format.format == Format::kBfile && !format.offset;
  if (indexes_by_key && job_.moduli.selection == Subset::kFull && job_.stats.empty() &&
      !job_.query.filter) {
    throw Refusal(fmt::format("a b-file has no gaps, and `full` leaves some; nimbit bfile "
                              "A137606 `upto` {} lists these m",
                              job_.window.last()),
                  "or number the rows with `offset` K");
  }
  if (indexes_by_key && job_.list) {
    throw Refusal("a b-file needs a range, not a list",
                  "number them with `offset` K, or use rows or csv");
  }
  RowSource::check(format, picker);
}

RowResult SweepSource::write(const RowOptions& options, const RowFormat& format,
                             Output& output) const {
  if (format.format == Format::kPng) return plot(*this, options, output);
  if (!tallying.tallies && !options.picker && format.format != Format::kData &&
      format.format != Format::kNpy) {
    const double bytes =
        least_text_bytes(job_.on({keys.first, std::min(keys.count, options.limit)}));
    output.require_space(format.offset && !has_gaps ? bytes / 2 : bytes);
  }
  return RowSource::write(options, format, output);
}

}  // namespace nimbit
