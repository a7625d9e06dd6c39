#include "host/oeis/bfile.hpp"

#include <cmath>

#include "host/games/table_writers.hpp"
#include "host/oeis/game_terms.hpp"
#include "host/orbit/sweep_writers.hpp"
#include "host/orbit/terms.hpp"
#include "host/run/errors.hpp"

namespace nimbit {
namespace {

// An m below which there are surely `terms` of any of the lists. By Artin's density, the thinnest
// holds 0.374 of the primes 2m - 1, of which there are more than 2m / log(2m).
u64 enough_m(u64 terms) {
  const double primes = 3 * static_cast<double>(terms) + 100;
  const double m = primes * (std::log(primes) + std::log(std::log(primes))) / 2;
  return static_cast<u64>(std::min(m, static_cast<double>(kLargestM)));
}

struct Writer {
  const Sequence& sequence;
  Extent extent;
  const SweepOptions& options;
  Output& output;

  [[nodiscard]] u64 terms() const {
    if (extent.kind == Extent::Kind::kTerms) return extent.limit;
    throw Refusal(
        fmt::format("--upto is for sequences that list numbers; give {} --terms N", sequence.name));
  }

  [[noreturn]] void refuse_empty() const {
    throw Refusal(
        fmt::format("{} has no term up to {}; raise --upto", sequence.name, extent.limit));
  }

  BfileResult operator()(StatOfM source) const {
    const SweepJob job{{sequence.offset + source.shift, terms()}, {{source.stat, 0}}, false};
    check_limits(job);
    output.require_space(least_text_bytes(job));
    const auto format = [&](const Rows& rows, u64, Text& text) {
      format_rows(rows, ' ', source.shift, text);
    };
    return {terms(), stream_sweep(job, options, {format, &output}).report};
  }

  BfileResult operator()(OrbitOf source) const {
    return {terms(), write_terms(source.m, terms(), TermStyle::kBfile, options.run, output)};
  }

  BfileResult operator()(GrundyValues source) const {
    const CellStream table = grundy_table(source, terms(), {options.run});
    const unsigned threads = options.run.threads;
    return {terms(), table.shape.sizes.size() == 1
                         ? write_cells(table, {Format::kBfile}, threads, output)
                         : write_antidiagonals(table, terms(), threads, output)};
  }

  BfileResult operator()(Positions source) const {
    constexpr std::size_t kPieceTerms = 1 << 16;
    const bool counted =
        extent.kind == Extent::Kind::kTerms || source.kind == Positions::Kind::kPartner;
    const auto [list, report] = counted ? first_positions(source, terms(), {options.run})
                                        : positions_up_to(source, extent.limit, {options.run});
    if (list.empty()) refuse_empty();
    for (std::size_t first = 0; first < list.size(); first += kPieceTerms) {
      Text text;
      char* out = text.room(2 * kNumberWidth * kPieceTerms);
      for (std::size_t i = first; i < std::min(first + kPieceTerms, list.size()); ++i) {
        out = put(put(out, sequence.offset + i, ' '), list[i], '\n');
      }
      text.commit(out);
      output.write(text.view());
    }
    return {list.size(), report};
  }

  BfileResult operator()(FullOrbits source) const {
    const bool counted = extent.kind == Extent::Kind::kTerms;
    const u128 last =
        counted ? enough_m(extent.limit) : (u128{extent.limit} + source.less) / source.scale;
    if (last > kLargestM) {
      throw Refusal(fmt::format("--upto {} passes the limit m = 2^63", extent.limit));
    }
    const SweepJob job{{1, low_word(last)}, {}, true};
    output.require_space(counted ? 2 * digits_in_range(1, extent.limit) : least_text_bytes(job));
    const auto format = [&](const Rows& rows, u64 rows_before, Text& text) {
      char* out = text.room(rows.m.size() * 2 * kNumberWidth);
      u64 index = sequence.offset + rows_before;
      for (const u64 m : rows.m)
        out = put(put(out, index++, ' '), source.scale * m - source.less, '\n');
      text.commit(out);
    };
    const SweepResult result = stream_sweep(
        job, options, {format, &output, source.keep, counted ? extent.limit : kMaxU64});
    if (counted && result.summary.count < extent.limit) {
      throw Mismatch(fmt::format("{} has only {} terms up to m = {}, far fewer than it should",
                                 sequence.name, result.summary.count, last));
    }
    if (result.summary.count == 0) refuse_empty();
    return {result.summary.count, result.report};
  }
};

}  // namespace

const char* unit_of(const Sequence& sequence) {
  if (std::holds_alternative<OrbitOf>(sequence.source)) return "terms";
  const bool swept = std::holds_alternative<StatOfM>(sequence.source) ||
                     std::holds_alternative<FullOrbits>(sequence.source);
  return swept ? "values of m" : "cells";
}

BfileResult write_bfile(const Sequence& sequence, Extent extent, const SweepOptions& options,
                        Output& output) {
  return std::visit(Writer{sequence, extent, options, output}, sequence.source);
}

}  // namespace nimbit
