#include "host/orbit/sweep_writers.hpp"

#include <cmath>

#include "host/io/counting_text.hpp"
#include "host/io/picture.hpp"
#include "host/orbit/stat_names.hpp"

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

}  // namespace

void check_format(const SweepJob& job, Format format, bool filtered) {
  // Faults that no other option can fix are tested first, so that no hint leads to another refusal.
  const bool has_rows = format == Format::kRows || format == Format::kCsv;
  if (!has_rows && format != Format::kPng && format != Format::kBfile) {
    throw Refusal(fmt::format("a sweep cannot be written as {}", name_of(format)),
                  fmt::format("use {}", filtered || job.stats.size() != 1 ? "rows or csv"
                                                                          : "rows, csv or png"));
  }
  if (!has_rows && filtered) {
    throw Refusal(
        fmt::format("`records` and `first` leave gaps, which {} cannot have", name_of(format)),
        "use rows or csv");
  }
  if (!has_rows && job.list)
    throw Refusal(fmt::format("{} needs a range, not a list", name_of(format)), "use rows or csv");
  if (format == Format::kPng && std::ranges::count(job.stats, Stat{StatKind::kSign}) > 0)
    throw Refusal("a picture cannot show negative values, as sign has", "use rows or csv");
  if (format == Format::kBfile && job.moduli.selection == Subset::kPrimes)
    throw Refusal("a b-file has no gaps, and `primes` leaves some", "use rows or csv");
  if (format == Format::kBfile && job.selects()) {
    throw Refusal(
        fmt::format("a b-file has no gaps, and `full` leaves some; nimbit bfile A137606 `upto` {} "
                    "lists these m",
                    job.window.last()));
  }
  if (job.stats.size() == 1 || (has_rows && !filtered)) return;
  throw Refusal(filtered ? "`records` and `first` follow one statistic; name one with `stat`"
                         : fmt::format("a sweep's {} shows one statistic; name one with `stat`",
                                       name_of(format)));
}

Report write_sweep(const SweepJob& job, const SweepOptions& options, Format format, Output& output,
                   std::optional<RowFilter::Kind> filter) {
  check_format(job, format, filter.has_value());
  if (format == Format::kPng) return plot(job, options, output);
  if (!filter) output.require_space(least_text_bytes(job));
  const char separator = format == Format::kCsv ? ',' : ' ';
  const auto format_text = [&](const Rows& rows, u64, Text& text) {
    format_rows(rows, separator, 0, text);
  };
  RowSink sink{format_text, output};
  RowFilter picker(filter.value_or(RowFilter::Kind::kFirst));
  if (filter) sink.filter = &picker;
  if (format == Format::kCsv) sink.header = csv_header(job);
  return stream_sweep(job, options, sink).report;
}

std::string csv_header(const SweepJob& job) {
  std::string header = argument_name(job.moduli);
  for (const Stat stat : job.stats) header += ',' + name_of(stat);
  return header + '\n';
}

void format_rows(const Rows& rows, char separator, u64 shift, Text& text) {
  std::size_t width = kNumberWidth;
  for (const Column& column : rows.columns) {
    width += column.high.empty() ? kNumberWidth : kWideNumberWidth;
  }
  char* out = text.room(rows.keys.size() * width);
  CountingText put_index;
  if (rows.columns.size() == 1 && rows.columns[0].high.empty()) {
    // The fast path for one 64-bit column, as in a b-file.
    const u64* value = rows.columns[0].low.data();
    for (const u64 m : rows.keys) out = put(put_index(out, m - shift, separator), *value++, '\n');
  } else {
    for (std::size_t row = 0; row < rows.keys.size(); ++row) {
      out = put_index(out, rows.keys[row] - shift, separator);
      for (const Column& column : rows.columns) out = put(out, column[row], separator);
      out[-1] = '\n';
    }
  }
  text.commit(out);
}

double least_text_bytes(const SweepJob& job) {
  const auto count = static_cast<double>(job.window.count);
  const double digits = job.list ? count : digits_in_range(job.window.first, job.window.last());
  double bytes = digits + count;
  // These statistics are, on average, nearly as long as m. The others may be one digit.
  for (const Stat stat : job.stats) {
    const bool is_long =
        job.moduli.of_orbits && (stat.kind == StatKind::kOrder || stat.kind == StatKind::kPeriod ||
                                 stat.kind == StatKind::kSteps || stat.kind >= StatKind::kSum);
    bytes += is_long ? std::max(2 * count, digits - 2 * count) : 2 * count;
  }
  if (!job.selects()) return bytes;
  // About 1.12 / log(N) of all m have a full orbit, and 1 / log(N) of all N are prime.
  return job.list ? 0 : bytes / std::log(4 * static_cast<double>(job.window.last()));
}

}  // namespace nimbit
