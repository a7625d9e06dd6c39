#include "host/orbit/sweep_writers.hpp"

#include <cmath>

#include "host/io/picture.hpp"
#include "host/orbit/question.hpp"

namespace nimbit {
namespace {

constexpr u64 kPlotWidth = 1600;
constexpr u64 kPlotHeight = 1000;

// Plots the value against the argument. A first pass finds the largest value, which sets the scale.
Report plot(const SweepJob& job, const SweepOptions& options, Output& output) {
  // Few points get coarse pixels, which are then drawn as large dots.
  const u64 dot = job.window.count <= kPlotWidth ? 4 : 1;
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
  if (!scaled) largest = static_cast<u128>(summarise_sweep(job, options).summary.totals[0].max);
  scaled = true;
  // The pixels are found on all threads, and counted in order.
  const auto find_pixels = [&](const Rows& rows, u64, Text& text) {
    char* out = text.room(rows.keys.size() * sizeof(u32));
    for (std::size_t row = 0; row < rows.keys.size(); ++row, out += sizeof(u32)) {
      if (rows.columns[0][row] < 0)
        throw Refusal("a picture cannot show negative values", "use rows or csv");
      const u64 x = place(rows.keys[row] - job.window.first, job.window.count - 1, width);
      const auto pixel = static_cast<u32>(
          x * height + place(static_cast<u128>(rows.columns[0][row]), largest, height));
      std::memcpy(out, &pixel, sizeof pixel);
    }
    text.commit(out);
  };
  Consumer counter([&](std::string_view pixels) {
    for (u32 pixel = 0; !pixels.empty(); pixels.remove_prefix(sizeof pixel)) {
      std::memcpy(&pixel, pixels.data(), sizeof pixel);
      ++counts.at(pixel);
    }
  });
  Report report = stream_sweep(job, options, {find_pixels, counter}).report;
  // A lone point stays plainly visible, and crowded pixels darken with the logarithm.
  const double crowd = std::log(static_cast<double>(*std::ranges::max_element(counts)));
  Picture picture(width, height);
  for (u64 i = 0; i < counts.size(); ++i) {
    if (counts[i] == 0) continue;
    const double share = crowd > 0 ? std::log(static_cast<double>(counts[i])) / crowd : 1;
    picture.set(i / height, i % height, 0.45 + 0.55 * share);
  }
  output.write(picture.png(Palette::kInk, dot, dot));
  return report;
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

void check_bfile(const SweepJob& job) {
  if (job.moduli.selection == Subset::kFull && job.stats.empty() && !job.query.filter) {
    throw Refusal(fmt::format("a b-file has no gaps, and `full` leaves some; nimbit bfile "
                              "A137606 `upto` {} lists these m",
                              job.window.last()),
                  "or number the rows with `offset` K");
  }
  if (job.list) {
    throw Refusal("a b-file needs a range, not a list",
                  "number them with `offset` K, or use rows or csv");
  }
}

}  // namespace

RowSource rows_of(const SweepJob& job, const SweepOptions& options) {
  return {"sweep",
          column_names(job),
          job.query,
          job.has_gaps() ? std::nullopt : std::optional(std::min(job.window.count, options.limit)),
          options.journal,
          [&](const RowSink* sink, Journal* journal) {
            SweepOptions chosen = options;
            chosen.journal = journal;
            return sink != nullptr ? stream_sweep(job, chosen, *sink)
                                   : summarise_sweep(job, chosen);
          }};
}

void check_format(const SweepJob& job, const RowFormat& format, Picker picker) {
  if (format.format == Format::kPng && (picker || job.list || job.query.tallies)) {
    throw Refusal(picker ? "`records` and `first` leave gaps, which png cannot have"
                         : "a picture shows a statistic over a range",
                  "add `axes`, or use rows or csv");
  }
  if (format.format == Format::kBfile && !format.offset) check_bfile(job);
  check_format(rows_of(job, {}), format, picker);
}

RowResult write_sweep(const SweepJob& job, const SweepOptions& options, const RowFormat& format,
                      Output& output, Picker picker) {
  if (format.format == Format::kPng) return {{}, plot(job, options, output)};
  if (!job.query.tallies && !picker && format.format != Format::kData &&
      format.format != Format::kNpy) {
    const SweepJob least = job.on({job.window.first, std::min(job.window.count, options.limit)});
    output.require_space(format.offset && !job.has_gaps() ? least_text_bytes(least) / 2
                                                          : least_text_bytes(least));
  }
  return write_rows(rows_of(job, options), format, output, picker);
}

}  // namespace nimbit
