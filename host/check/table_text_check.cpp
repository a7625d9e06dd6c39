// Checks a game's table in any of the text formats that `table` writes.
//
// Some files could be in several formats: two columns may be a b-file, P-positions or a narrow
// grid. The formats are tried from the strictest form to the loosest. A file that has exactly the
// form of one format, and a wrong value in it, never passes as a later one: it is refused as
// ambiguous. If it is wrong in all, the verdict is that of the one in which it stays right longest.
#include <fmt/ranges.h>

#include "host/base/machine.hpp"
#include "host/check/text_layout.hpp"

namespace nimbit {
namespace {

// Thrown if a list of positions lacks a P-position that lies before the box around the list.
struct StartsLate {
  std::string evidence;
};

class TableTextCheck : Comparison {
 public:
  TableTextCheck(const Claim& claim, const TextLayout& layout)
      : Comparison(claim), layout_(layout), numbers_(claim, layout.origin) {}

  // Each line is a position and its value. Unless the claim has a size, the file may end anywhere.
  Verdict rows() {
    const std::vector<u64> sizes = box_around_positions();
    numbers_.next();
    const u64 first = cell_of(numbers_.point(claim_.heaps), sizes);
    const u64 start = claim_.partial ? first : 0;
    const u64 cells =
        claim_.sizes.empty() ? layout_.rows : std::max(layout_.rows, count_cells(sizes) - start);
    return compare_cells("rows", sizes, {start, cells}, [&](u64 cell) {
      const bool has_row = cell == start || numbers_.next();
      if (has_row && cell_of(numbers_.point(claim_.heaps), sizes) == cell)
        return numbers_.row().back();
      const std::string name = claim_.name_of_cell(cell, sizes);
      if (!has_row) {
        throw BrokenBfile(fmt::format("{} ends before position ({}), after {} of the {} cells",
                                      claim_.name(), name, cell - start, cells));
      }
      throw BrokenBfile(fmt::format("{}: position ({}) should come here{}", place(line()), name,
                                    cell == 0 ? "; `partial` allows a late start" : ""));
    });
  }

  Verdict grid() {
    const std::vector<u64> sizes = grid_sizes();
    Verdict found = compare_cells("a grid", sizes, {0, count_cells(sizes)}, [&](u64 cell) {
      if (cell % layout_.columns == 0) numbers_.next();
      return numbers_.row().at(cell % layout_.columns);
    });
    name_window_as_cause(found, claim_);
    return found;
  }

  // The file has to list all P-positions of the box, in any order.
  Verdict positions() {
    const std::vector<u64> sizes = box_around_positions();
    const std::vector<Listed> listed = read_positions(sizes);
    const u64 start = claim_.partial ? listed.front().cell : 0;
    auto next = listed.begin();
    const auto report = [&](u64 cell, bool is_listed) {
      const Point position = position_of(cell, sizes);
      if (!is_listed && verdict.differences.empty() && !claim_.window &&
          !std::ranges::equal(position, layout_.low_corner, std::greater_equal{})) {
        throw StartsLate{
            fmt::format("{} lists only positions from ({}) on", claim_.name(),
                        fmt::join(std::span(layout_.low_corner).first(claim_.heaps), ","))};
      }
      add_cell(sizes, cell, is_listed ? "1" : "0", is_listed ? 0 : 1,
               (next == listed.end() ? listed.back() : *next).line);
    };
    const auto pass_up_to = [&](u64 cell) {
      for (; next != listed.end() && next->cell < cell; ++next) report(next->cell, true);
    };
    const auto meet_p_position = [&](u64 cell) {
      pass_up_to(cell);
      if (next == listed.end() || next->cell > cell) return report(cell, false);
      ++next;
      ++verdict.checked;
    };
    values = listed.size();
    verdict.text = fmt::format("the {} positions of {} are the P-positions of a box of {}",
                               listed.size(), claim_.name(), fmt::join(sizes, "x"));
    return compare("a list of P-positions", sizes, [&](const CellBlock& block) {
      for (u64 cell = std::max(start, block.first()); cell < block.end(); cell += 64) {
        for (u64 bits = block.bits(0, cell) & low_bits(block.end() - cell); bits != 0;
             bits &= bits - 1) {
          meet_p_position(cell + lowest_bit(bits));
        }
      }
      pass_up_to(block.end());
    });
  }

 private:
  struct Listed {
    u64 cell;
    u64 line;
  };

  [[nodiscard]] u64 line() const { return numbers_.rows().lines().number(); }

  [[nodiscard]] std::vector<u64> box_around_positions() const {
    if (!claim_.sizes.empty()) {
      if (fits_box(layout_.corner, claim_.sizes)) return claim_.sizes;
      throw Refusal(claim_.name() + " has a position outside " +
                    (claim_.window ? "the `window`" : "the box of `size`"));
    }
    std::vector<u64> sizes(claim_.heaps);
    for (std::size_t axis = 0; axis < claim_.heaps; ++axis)
      sizes[axis] = std::min(layout_.corner.at(axis), kMostCells) + 1;
    count_cells(sizes);
    return sizes;
  }

  [[nodiscard]] std::vector<u64> grid_sizes() const {
    std::vector<u64> sizes = claim_.sizes;
    if (sizes.empty() && claim_.heaps == 1) sizes = {layout_.rows};
    if (sizes.empty() && claim_.heaps == 2) sizes = {layout_.rows, layout_.columns};
    if (sizes.empty() && claim_.heaps == 3)
      sizes = {layout_.slices, layout_.rows / layout_.slices, layout_.columns};
    if (!sizes.empty() && count_cells(sizes) == layout_.rows * layout_.columns &&
        (claim_.heaps == 1 || sizes.back() == layout_.columns)) {
      return sizes;
    }
    throw Refusal(fmt::format("{} is a grid of {} lines of {} numbers", claim_.name(), layout_.rows,
                              layout_.columns),
                  "give the `size` that it has");
  }

  std::vector<Listed> read_positions(const std::vector<u64>& sizes) {
    require_memory(sizeof(Listed) * static_cast<double>(layout_.rows), "this list of positions",
                   "check a part of it");
    std::vector<Listed> listed;
    listed.reserve(layout_.rows);
    while (numbers_.next())
      listed.push_back({cell_of(numbers_.point(claim_.heaps), sizes), line()});
    std::ranges::stable_sort(listed, {}, &Listed::cell);
    const auto repeat = std::ranges::adjacent_find(listed, {}, &Listed::cell);
    if (repeat == listed.end()) return listed;
    throw Refusal(fmt::format("{}, line {}: a list of P-positions repeats line {}", claim_.name(),
                              repeat[1].line, repeat->line));
  }

  Verdict compare(const std::string& format, const std::vector<u64>& sizes, const BlockSink& sink) {
    verdict.report.notes.push_back("read as " + format);
    return run([&] { return claim_.table(sizes).run(sink); });
  }

  // Compares `cells` with the file. value_of(cell) is called for each in turn, and reads its value.
  Verdict compare_cells(const std::string& format, const std::vector<u64>& sizes, Window cells,
                        const std::function<u64(u64)>& value_of) {
    if (cells.last() >= count_cells(sizes)) throw Refusal(claim_.name() + " repeats a position");
    values = cells.count;
    verdict.text =
        fmt::format("all {} cells of {} follow from their options", cells.count, claim_.name());
    return compare(format, sizes, [&](const CellBlock& block) {
      const u64 end = std::min(block.end(), cells.last() + 1);
      for (u64 cell = std::max(block.first(), cells.first); cell < end; ++cell) {
        const u64 found = value_of(cell);
        if (found == block.value(cell)) {
          ++verdict.checked;
        } else {
          add_cell(sizes, cell, std::to_string(found), block.value(cell), line());
        }
      }
    });
  }

  const TextLayout& layout_;
  NumberRows numbers_;
};

// One format that the file may be in.
struct FormatGuess {
  const char* name;
  bool fits_exactly;  // the file has this format's form, and only such numbers as its cells can be
  std::function<Verdict(const Claim&)> check;
};

// The formats that fit exactly come first, each before any whose form is looser.
std::vector<FormatGuess> guess_formats(const Claim& claim, const TextLayout& layout, bool is_list) {
  const std::size_t dimensions = claim.heaps;
  const bool may_be_sequence = dimensions <= 2 && claim.sizes.empty();
  const bool has_only_cells = claim.grundy || layout.largest_number <= 1;
  // Away from the origin, a file either has positions in its window, or has no positions.
  const bool may_have_positions = layout.origin == claim.origin;
  const bool may_lack_positions = layout.origin.empty();
  std::vector<FormatGuess> guesses;
  const auto add_cells = [&](const char* name, bool fits, Verdict (TableTextCheck::*check)()) {
    if (!layout.problem.empty() || layout.rows == 0) return;
    guesses.push_back({name, fits, [&, check](const Claim& how) {
                         return (TableTextCheck(how, layout).*check)();
                       }});
  };
  const bool indexed =
      dimensions == 1 || !layout.problem.empty() || layout.mostly(layout.counting_up);
  if (!may_have_positions || layout.is_window(claim)) {
    // Only a narrow grid could look like this too.
  } else if (may_be_sequence &&
             (layout.columns == 0 || (layout.columns == 2 && indexed && !is_list))) {
    guesses.push_back({"a b-file", claim.grundy || layout.corner[1] <= 1, check_bfile});
  } else if (layout.columns == dimensions + 1 && layout.mostly(layout.ascending)) {
    add_cells("rows", layout.is_run_of_cells(claim), &TableTextCheck::rows);
  }
  if (layout.names_values) return guesses;
  if (may_be_sequence && (is_list || (layout.columns == 1 && dimensions == 2)))
    guesses.push_back({"a list of terms", has_only_cells, check_list});
  if ((dimensions > 1 || layout.columns == 1) && !claim.partial && may_lack_positions)
    add_cells("a grid", has_only_cells, &TableTextCheck::grid);
  if (dimensions == 2 && !claim.sizes.empty() && layout.columns == 2 && may_lack_positions) {
    // The b-file of a box has its whole antidiagonals.
    const u128 side = std::ranges::min(claim.sizes);
    if (layout.first[0] == 0 && layout.rows == side * (side + 1) / 2 &&
        layout.counting_up + 1 == layout.rows)
      guesses.push_back({"a b-file", claim.grundy || layout.corner[1] <= 1, check_bfile});
  }
  if (layout.columns == dimensions && !claim.grundy && may_have_positions)
    add_cells("a list of P-positions", true, &TableTextCheck::positions);
  std::ranges::stable_sort(guesses, std::greater(), &FormatGuess::fits_exactly);
  return guesses;
}

// The line at which a wrong file stops being right, to rank the formats by. A file that only breaks
// the form of rows or of a b-file is likely in that form, unless column 2 cannot be outcomes.
u64 first_wrong_line(const Verdict& verdict, const Claim& claim, const TextLayout& layout) {
  if (!verdict.differences.empty()) return verdict.differences[0].line.value_or(0);
  return layout.columns == 2 && layout.corner[1] > 1 && !claim.grundy ? 0 : kMaxU64;
}

}  // namespace

Verdict check_table_text(const Claim& claim, bool is_list) {
  TextLayout layout = layout_of(claim, claim.origin);
  std::string problem = layout.problem;
  if (!claim.origin.empty() && (!problem.empty() || layout.columns > claim.heaps + 1))
    layout = layout_of(claim, {});
  Claim up_to_first = claim;
  up_to_first.all = false;
  std::optional<Verdict> best;
  const FormatGuess* best_guess = nullptr;
  const FormatGuess* contradicted = nullptr;  // the first exact fit that has a wrong value
  std::string window = layout.origin == claim.origin && layout.is_window(claim)
                           ? claim.name() + " has the rows of a part of a table"
                           : "";
  const std::vector<FormatGuess> guesses = guess_formats(claim, layout, is_list);
  for (const FormatGuess& guess : guesses) {
    std::optional<Verdict> verdict;
    try {
      verdict = guess.check(up_to_first);
    } catch (const Refusal& refusal) {
      if (problem.empty()) problem = refusal.what();
    } catch (const StartsLate& late) {
      if (contradicted == nullptr) window = late.evidence;
    }
    if (!verdict) continue;
    if (verdict->kind != Verdict::Kind::kWrong) {
      if (contradicted == nullptr) return *std::move(verdict);
      throw Refusal(fmt::format("{} could be {}, which is wrong, or {}, which is right",
                                claim.name(), contradicted->name, guess.name),
                    claim.sizes.empty() ? "give its `size`, or save it as csv" : "save it as csv");
    }
    if (contradicted == nullptr && guess.fits_exactly && !verdict->differences.empty())
      contradicted = &guess;
    if (best && first_wrong_line(*verdict, claim, layout) <= first_wrong_line(*best, claim, layout))
      continue;
    best = std::move(verdict);
    best_guess = &guess;
  }
  if (!window.empty()) refuse_window(window);
  if (best) return claim.all ? best_guess->check(claim) : *std::move(best);
  throw Refusal(
      !problem.empty()
          ? problem
          : fmt::format("{} has {} lines of {} numbers, as no such table of this game has",
                        claim.name(), layout.rows, layout.columns));
}

}  // namespace nimbit
