#include "host/oeis/bfile.hpp"

#include "host/base/overloaded.hpp"
#include "host/cells/cut.hpp"
#include "host/cells/writers.hpp"
#include "host/games/any/any_game.hpp"
#include "host/oeis/sources.hpp"
#include "host/orbit/terms.hpp"
#include "kernels/numbers/small_primes.hpp"

namespace nimbit {
namespace {

struct TermByTerm {};

// a(n) is the term b(n) of the orbit of m, which goes on past its first 1.
struct OrbitOf {
  u64 m;
};

// The Grundy values of a game by antidiagonals, from a first heap on, or along a line.
struct GrundyValues {
  std::string game;
  u64 first_heap;
  std::optional<std::string> line;
};

using Source =
    std::variant<SweptTerms, TermByTerm, OrbitOf, GrundyValues, Positions, WythoffPairs, Counts>;

Source source_of_table(const EntryWords& words, std::string_view part) {
  if (part == "y") return WythoffPairs::kPartner;
  if (!part.empty())
    return part == "smaller heap" ? WythoffPairs::kSmallerHeap : WythoffPairs::kLargerHeap;
  const u64 first = parse_range(words.value("window").value_or("0"), "a heap", {}).first;
  if (words.has("first")) return Positions{words.subject, Positions::Kind::kFirstOfEachValue};
  if (words.has("grundy")) return GrundyValues{words.subject, first, words.value("line")};
  if (words.has("misere")) return Positions{words.subject, Positions::Kind::kMisere};
  return Positions{words.subject, first > 0 ? Positions::Kind::kNonzero : Positions::Kind::kAll};
}

// The terms of Wythoff's pairs, `smith` and `noncrossing` come from formulas, which reach further.
Source source_of(const Sequence& sequence) {
  const EntryWords words(sequence);
  const bool has_index = sequence.job.find("{n}") != std::string_view::npos;
  if (words.command == "table") return source_of_table(words, sequence.part);
  if (words.command == "orbit") return OrbitOf{parse_number(words.subject, "m")};
  if (words.command == "noncrossing")
    return Counts{has_index ? Counts::Kind::kGraphs : Counts::Kind::kGraphsByEdges};
  if (words.command == "smith")
    return Counts{Counts::Kind::kPlanePartitions,
                  static_cast<u8>(parse_number(words.value("class").value_or("1"), "the class"))};
  return has_index ? Source(TermByTerm{}) : SweptTerms(words);
}

// The box that a line of so many cells needs. The line is "X,Y:DX,DY", with steps from 0 on.
LongPoint box_of_line(std::string_view line, u64 cells) {
  const std::vector<std::string_view> numbers = split(line, ",:");
  LongPoint box;
  for (std::size_t axis = 0, axes = numbers.size() / 2; axis < axes; ++axis)
    box.emplace_back(parse_long_number(numbers[axis], "a start") +
                     parse_long_number(numbers[axes + axis], "a step") * (cells - 1) + 1);
  return box;
}

struct Writer {
  const Sequence& sequence;
  Extent extent;
  const SweepOptions& options;
  Output& output;
  Part part;

  [[nodiscard]] u64 terms() const {
    if (extent.kind != Extent::Kind::kTerms) refuse_upto(sequence);
    return extent.limit;
  }

  // The indices of the wanted terms.
  [[nodiscard]] Window wanted() const {
    return {sequence.offset + extent.unwanted, terms() - extent.unwanted};
  }

  BfileResult operator()(const SweptTerms& source) const {
    return source.write(sequence, extent, options, output, part);
  }

  BfileResult operator()(TermByTerm /*source*/) const {
    return write_term_by_term(sequence, part.of(wanted()), options, output);
  }

  BfileResult operator()(OrbitOf source) const {
    const Window indices = part.of(wanted());
    return {indices.count, OrbitSource(OrbitSource::Kind::kOne, source.m, indices)
                               .write({options.run, options.journal}, {Format::kBfile}, output)
                               .report};
  }

  BfileResult operator()(Counts source) const {
    check_limits(source, wanted().last());
    return write_counts(source, part.of(wanted()), options, output);
  }

  BfileResult operator()(const GrundyValues& source) const {
    const AnyGame game = parse_any_game({source.game});
    const unsigned threads = options.run.threads;
    const auto table = [&](const std::vector<u64>& sizes) {
      return game.table(sizes, true, {.run = options.run, .journal = options.journal});
    };
    if (!source.line && source.first_heap == 0)
      return {terms(), write_table_terms({game.dimensions(), table}, terms(), threads, output)};
    const u64 end = source.first_heap + terms();
    TableView view(source.line ? box_of_line(*source.line, terms()) : LongPoint{end});
    source.line ? view.line(*source.line)
                : view.window(fmt::format("{}..{}", source.first_heap, end - 1));
    return {terms(),
            write_cells(cut_out(view, table(view.box())), {Format::kBfile}, threads, output)};
  }

  BfileResult operator()(const Positions& source) const {
    const BfileResult result = write_positions(
        source, sequence.offset, extent, {.run = options.run, .journal = options.journal}, output);
    if (result.terms == 0 && extent.kind == Extent::Kind::kUpTo)
      refuse_empty(sequence, extent.limit);
    return result;
  }

  BfileResult operator()(WythoffPairs source) const {
    const bool counted = extent.kind == Extent::Kind::kTerms || source == WythoffPairs::kPartner;
    const BfileResult result = write_wythoff_terms(
        source, sequence.offset, counted ? Extent{Extent::Kind::kTerms, terms()} : extent,
        options.run, output);
    if (result.terms == 0) refuse_empty(sequence, extent.limit);
    return result;
  }
};

}  // namespace

void refuse_upto(const Sequence& sequence) {
  throw Refusal("`upto` is for sequences that list numbers",
                fmt::format("give {} `terms` N", sequence.name));
}

void refuse_empty(const Sequence& sequence, u64 bound) {
  throw Refusal(fmt::format("{} has no term up to {}", sequence.name, bound), "raise `upto`");
}

SequenceTraits traits_of(const Sequence& sequence) {
  const auto in_one_piece = [](const char* unit, bool is_resumable) {
    return SequenceTraits{
        .unit = unit, .has_parts = false, .restarts = false, .is_resumable = is_resumable};
  };
  const auto by_index = [](const char* unit) {
    return SequenceTraits{.unit = unit, .has_parts = true, .restarts = false, .is_resumable = true};
  };
  return std::visit(Overloaded{[](const SweptTerms& source) { return source.traits(); },
                               [&](TermByTerm) {
                                 return by_index(sequence.job.starts_with("census")
                                                     ? "move sets"
                                                     : "values of N");
                               },
                               [&](OrbitOf) { return by_index("terms"); },
                               [&](Counts) {
                                 SequenceTraits traits = by_index("terms");
                                 traits.can_verify_all = false;
                                 return traits;
                               },
                               [&](const GrundyValues&) { return in_one_piece("cells", true); },
                               [&](const Positions&) { return in_one_piece("cells", true); },
                               [&](WythoffPairs) { return in_one_piece("terms", false); }},
                    source_of(sequence));
}

BfileResult write_bfile(const Sequence& sequence, Extent extent, const SweepOptions& options,
                        Output& output, Part part) {
  if (part.index > 1 && !traits_of(sequence).has_parts) return {};
  // With `upto`, the number of terms is a guess: the lists of primes hold about one number in 50.
  const auto limit = static_cast<double>(extent.limit - extent.unwanted);
  SweepOptions checked = options;
  checked.run = options.run.for_bfile(extent.kind == Extent::Kind::kTerms ? limit : limit / 50);
  return std::visit(Writer{sequence, extent, checked, output, part}, source_of(sequence));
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
