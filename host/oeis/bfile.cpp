#include "host/oeis/bfile.hpp"

#include <cmath>

#include "host/cells/writers.hpp"
#include "host/games/any_game.hpp"
#include "host/io/counting_text.hpp"
#include "host/oeis/sources.hpp"
#include "host/orbit/sweep_writers.hpp"
#include "host/orbit/terms.hpp"
#include "kernels/orbit/small_primes.hpp"

namespace nimbit {
namespace {

// An m by which every FullOrbits sequence should have `terms` terms. By Artin's density, the
// sparsest holds 0.374 of the primes 2m - 1, of which there are more than 2m / log(2m).
u64 enough_m(u64 terms) {
  const double primes = 3 * static_cast<double>(terms) + 100;
  const double m = primes * (std::log(primes) + std::log(std::log(primes))) / 2;
  return static_cast<u64>(std::min(m, static_cast<double>(kLargestM)));
}

template <class... Sources>
bool comes_from(const Sequence& sequence) {
  return (std::holds_alternative<Sources>(sequence.source) || ...);
}

struct Writer {
  const Sequence& sequence;
  Extent extent;
  const SweepOptions& options;
  Output& output;
  Part part;

  [[nodiscard]] u64 terms() const {
    if (extent.kind == Extent::Kind::kTerms) return extent.limit;
    throw Refusal("`upto` is for sequences that list numbers",
                  fmt::format("give {} `terms` N", sequence.name));
  }

  // The arguments of the wanted terms, if each argument from `first` on gives one term.
  [[nodiscard]] Window wanted(u64 first) const {
    return {first + extent.unwanted, terms() - extent.unwanted};
  }

  [[noreturn]] void refuse_empty() const {
    throw Refusal(fmt::format("{} has no term up to {}", sequence.name, extent.limit),
                  "raise `upto`");
  }

  BfileResult operator()(StatOfM source) const {
    const SweepJob whole{wanted(sequence.offset + source.shift), {{source.stat, 0}}};
    check_limits(whole);
    const SweepJob job = part_of(whole, part);
    if (job.window.count == 0) return {};
    output.require_space(least_text_bytes(job));
    const auto format = [&](const Rows& rows, u64, Text& text) {
      format_rows(rows, ' ', source.shift, text);
    };
    return {job.window.count, stream_sweep(job, options, {format, output}).report};
  }

  BfileResult operator()(OrbitOf source) const {
    const Window indices = part.of(wanted(0));
    return {indices.count, write_terms(source.m, indices, TermStyle::kBfile, options.run, output,
                                       options.journal)};
  }

  BfileResult operator()(Counts source) const {
    const Window whole = wanted(sequence.offset);
    check_limits(source, whole.last());
    return write_counts(source, part.of(whole), options, output);
  }

  BfileResult operator()(GrundyValues source) const {
    const AnyGame game = parse_any_game({std::string(source.game)});
    const auto table = [&](const std::vector<u64>& sizes) {
      return game.table(sizes, true, {.run = options.run, .journal = options.journal});
    };
    return {terms(),
            write_table_terms({game.dimensions(), table}, terms(), options.run.threads, output)};
  }

  BfileResult operator()(Positions source) const {
    constexpr std::size_t kPieceTerms = 1 << 16;
    const bool counted = extent.kind == Extent::Kind::kTerms;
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

  BfileResult operator()(WythoffPairs source) const {
    const bool counted = extent.kind == Extent::Kind::kTerms || source == WythoffPairs::kPartner;
    const BfileResult result = write_wythoff_terms(
        source, sequence.offset, counted ? Extent{Extent::Kind::kTerms, terms()} : extent,
        options.run, output);
    if (result.terms == 0) refuse_empty();
    return result;
  }

  BfileResult operator()(FullOrbits source) const {
    const bool counted = extent.kind == Extent::Kind::kTerms;
    const u128 last =
        counted ? enough_m(extent.limit) : (u128{extent.limit} + source.less) / source.scale;
    if (last > kLargestM) {
      throw Refusal(fmt::format("`upto` {} passes the limit m = 2^63", extent.limit));
    }
    if (counted && part.count > 1) {
      throw Refusal(fmt::format("where the terms of {} end is not known beforehand", sequence.name),
                    "give its shards `upto` M");
    }
    const SweepJob job = part_of({{1, low_word(last)}, {}, {Subset::kFull}}, part);
    if (job.window.count == 0) return {};
    output.require_space(counted ? 2 * digits_in_range(1, extent.limit) : least_text_bytes(job));
    const auto format = [&](const Rows& rows, u64 rows_before, Text& text) {
      char* out = text.room(rows.keys.size() * 2 * kNumberWidth);
      u64 index = sequence.offset + rows_before;
      CountingText put_index;
      CountingText put_term;
      for (const u64 m : rows.keys)
        out = put_term(put_index(out, index++, ' '), source.scale * m - source.less, '\n');
      text.commit(out);
    };
    const SweepResult result =
        stream_sweep(job, options, {format, output, source.keep, counted ? extent.limit : kMaxU64});
    if (counted && result.summary.count < extent.limit) {
      throw Mismatch(fmt::format("{} has only {} terms up to m = {}, far fewer than it should",
                                 sequence.name, result.summary.count, last));
    }
    if (result.summary.count == 0 && part.count == 1) refuse_empty();
    return {result.summary.count, result.report};
  }
};

}  // namespace

const char* unit_of(const Sequence& sequence) {
  if (comes_from<OrbitOf, Counts, WythoffPairs>(sequence)) return "terms";
  return comes_from<StatOfM, FullOrbits>(sequence) ? "values of m" : "cells";
}

bool has_parts(const Sequence& sequence) {
  return !comes_from<GrundyValues, Positions, WythoffPairs>(sequence);
}

bool is_resumable(const Sequence& sequence) {
  const auto* values = std::get_if<GrundyValues>(&sequence.source);
  return has_parts(sequence) ||
         (values != nullptr && parse_any_game({std::string(values->game)}).is_resumable());
}

BfileResult write_bfile(const Sequence& sequence, Extent extent, const SweepOptions& options,
                        Output& output, Part part) {
  if (part.index > 1 && !has_parts(sequence)) return {};
  // With `upto`, the number of terms is a guess: the lists of primes hold about one number in 50.
  const auto limit = static_cast<double>(extent.limit - extent.unwanted);
  SweepOptions checked = options;
  checked.run = options.run.for_bfile(extent.kind == Extent::Kind::kTerms ? limit : limit / 50);
  return std::visit(Writer{sequence, extent, checked, output, part}, sequence.source);
}

Report write_table_terms(const TableMaker& maker, u64 terms, unsigned threads, Output& output) {
  if (maker.dimensions == 1)
    return write_cells(maker.table({terms}), {Format::kBfile}, threads, output);
  if (maker.dimensions > 2) {
    throw Refusal(
        fmt::format("a b-file holds one or two heaps, and the game has {}", maker.dimensions),
        "use npy");
  }
  u64 side = integer_sqrt(2 * std::min(terms, kMostCells));
  if (side * (side + 1) / 2 < terms) ++side;
  return write_antidiagonals(maker.table({side, side}), terms, threads, output);
}

}  // namespace nimbit
