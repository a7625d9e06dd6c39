// The terms of an entry whose job is `table`: the values of cells, positions of one heap, or rows.
#include <fmt/ranges.h>

#include <cmath>

#include "host/base/machine.hpp"
#include "host/io/text.hpp"
#include "host/oeis/terms.hpp"
#include "kernels/numbers/small_primes.hpp"

namespace nimbit {
namespace {

u64 first_heap(const GameTable& job) {
  return parse_range(job.window.value_or("0"), "a heap", {}).first;
}

// The size that a line of `cells` cells needs. The line is "X,Y:DX,DY", with steps from 0 on.
std::string size_of_line(std::string_view line, u64 cells) {
  const std::vector<std::string_view> numbers = split(line, ",:");
  std::vector<u128> sides;
  for (std::size_t axis = 0, axes = numbers.size() / 2; axis < axes; ++axis)
    sides.push_back(parse_number(numbers[axis], "a start") +
                    u128{parse_number(numbers[axes + axis], "a step")} * (cells - 1) + 1);
  return fmt::to_string(fmt::join(sides, "x"));
}

Report write_values(const GameTable& entry, const TermRequest& request) {
  GameTable job = entry;
  const u64 terms = request.indices().count + request.extent.unwanted;
  const u64 end =
      first_heap(job) + side_for_terms(terms, request.call.parse(job.game).dimensions());
  job.size = job.line ? size_of_line(*job.line, terms) : std::to_string(end);
  if (job.window) job.window = fmt::format("{}..{}", first_heap(job), end - 1);
  return request.call.run_inside(job, Format::kBfile, request.loan());
}

struct Positions {
  std::vector<u64> heaps;
  Report report;
};

// Whether the terms are heaps, in rising order.
bool lists_heaps(const GameTable& job) {
  return !job.makes_rows() || job.statistics == "x" || job.statistics == "n";
}

// The box has the shape of the entry's own, whose other sides are multiples of its first.
std::string box_like(const GameTable& entry, u64 side) {
  const std::vector<std::string_view> given = split(entry.size.value(), "x");
  std::vector<u128> sides(given.size());
  std::ranges::transform(given, sides.begin(), [&](std::string_view one) {
    return u128{side} * (parse_number(one, "a side") / parse_number(given[0], "a side"));
  });
  return fmt::to_string(fmt::join(sides, "x"));
}

// Runs the job on a table whose first side is `side`. It writes whole lines, which begin with a
// heap, or if the job makes rows, are those of a b-file.
// `take` is called with the list whenever that has grown.
Positions list_positions(GameTable job, u64 side, Call& call, double whole_check_seconds,
                         const std::function<void(std::vector<u64>&)>& take = {}) {
  Positions found;
  const SavedState kept(call.journal(), "positions",
                        [&](Archive& archive) { archive.list(found.heaps); });
  const u64 first = first_heap(job);
  const bool makes_rows = job.makes_rows();
  Consumer rows([&](std::string_view lines) {
    for (const char* next = lines.begin(); next < lines.end(); ++next) {
      u64 heap = 0;
      for (; *next >= '0'; ++next) heap = 10 * heap + static_cast<u64>(*next - '0');
      // Grundy values first appear in rising order. After a resume, `first` repeats the known ones.
      u64 value = found.heaps.size();
      if (*next == ' ') next = std::from_chars(next + 1, lines.end(), value).ptr;
      if (makes_rows || (heap >= first && value == found.heaps.size()))
        found.heaps.push_back(makes_rows ? value : heap);
    }
    if (take) take(found.heaps);
  });
  job.size = box_like(job, side);
  job.window = {};
  const Format format = job.keep.first ? Format::kRows : Format::kPositions;
  found.report = call.run_inside(job, makes_rows ? Format::kBfile : format,
                                 {&rows, call.journal(), whole_check_seconds});
  if (job.question.by) found.report.remark.clear();  // it says where this table's terms end
  return found;
}

// Writes the terms that follow `before` earlier ones.
void write_after(u64 before, std::span<const u64> terms, const TermRequest& request) {
  constexpr u64 kPieceTerms = 1 << 16;
  const RowFormat format{.format = Format::kBfile, .offset = request.sequence.offset};
  for (u64 first = 0; first < terms.size(); first += kPieceTerms) {
    Text text;
    format.add({{.low = terms.subspan(first, std::min<u64>(kPieceTerms, terms.size() - first))}},
               before + first, text);
    request.output.write(text.view());
  }
}

// The size of the next table to try, when one of `side` heaps has only the terms `found`. Their
// count grows about as a power of the side, and the counts at side / 4 and at side estimate it.
u64 next_side(const std::vector<u64>& found, u64 side, u64 wanted) {
  const auto count = static_cast<double>(found.size());
  const auto early =
      static_cast<double>(std::ranges::count_if(found, [&](u64 term) { return term < side / 4; }));
  const double power = std::clamp(std::log((count + 1) / (early + 1)) / std::log(4.0), 0.25, 1.0);
  // Where the terms have run dry, short steps would only fill the same heaps again and again.
  const double least = count == early ? 2 : 1.1;
  const double growth = std::clamp(
      1.05 * std::pow(static_cast<double>(wanted) / (count + 1), 1 / power), least, 64.0);
  return static_cast<u64>(
      std::min(static_cast<double>(side) * growth, 2 * static_cast<double>(kMostCells)));
}

// For a number of terms, it fills ever larger tables, and writes the new terms after each.
Report write_positions(const GameTable& job, const TermRequest& request) {
  const Extent& extent = request.extent;
  Call& call = request.call;
  const double whole_check_seconds = request.loan().whole_check_seconds;
  u64 written = 0;
  const bool is_list = lists_heaps(job);
  if (extent.upto && is_list) {
    const SavedState kept(call.journal(), "terms", [&](Archive& archive) { archive(written); });
    const auto write = [&](std::vector<u64>& heaps) {
      write_after(std::exchange(written, written + heaps.size()), heaps, request);
      heaps.clear();
    };
    // The list of `first` is short, and has to stay whole.
    Positions found =
        list_positions(job, std::min(*extent.upto, kMostCells) + 1, call, whole_check_seconds,
                       job.keep.first ? nullptr : std::function(write));
    write(found.heaps);
    return found.report;
  }
  const u64 wanted = request.indices().count + extent.unwanted;
  const u64 bound = is_list ? extent.bound : kMaxU64;
  require_memory(24 * static_cast<double>(wanted), "a list of so many terms", "ask for fewer");
  u64 side = side_for_terms(std::max<u64>(wanted, 256), call.parse(job.game).dimensions());
  const SavedState kept(call.journal(), "side", [&](Archive& archive) {
    archive(side);
    if (!archive.restoring() || archive.words_left() > 0) archive(written);
  });
  while (true) {
    // Trial tables are only sampled. The full check is saved for the one that ends at the last
    // term.
    Positions found = list_positions(job, side, call, 0);
    const double seconds = found.report.seconds;
    if (found.heaps.size() >= wanted) {
      found.heaps.resize(wanted);
      // The reference would not get far in a table that takes the back end much longer.
      if (4 * seconds < whole_check_seconds) {
        if (is_list) side = found.heaps.back() + 1;
        found = list_positions(job, side, call, whole_check_seconds);
        found.heaps.resize(std::min<u64>(found.heaps.size(), wanted));
      }
    }
    write_after(written, std::span(found.heaps).subspan(written), request);
    written = found.heaps.size();
    if (written == wanted || side > bound) return found.report;
    // Only a table that kept the user waiting is worth a line.
    if (seconds >= 1) {
      call.tell(
          fmt::format("{} of the {} terms are below {}; searching further", written, wanted, side));
    }
    side = std::min(next_side(found.heaps, side, wanted) - 1, bound) + 1;
  }
}

}  // namespace

TermSource source_of(const GameTable& job, bool lists_positions) {
  GameTable filled = job;
  if (!job.makes_rows()) filled.method = job.method.value_or("fill");
  const auto write =
      lists_positions || job.keep.first || job.makes_rows() ? write_positions : write_values;
  return {.write = std::bind_front(write, filled), .has_parts = false};
}

u64 side_for_terms(u64 terms, std::size_t dimensions) {
  if (dimensions == 1) return terms;
  const u64 side = integer_sqrt(2 * std::min(terms, kMostCells));
  return side * (side + 1) / 2 < terms ? side + 1 : side;
}

}  // namespace nimbit
