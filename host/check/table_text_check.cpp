// Checks a game's table in any of the text formats that `table` writes.
//
// Some files fit several formats: two columns may be a b-file, P-positions or a narrow grid. Each
// format that fits is tried, and the file is right if it is right in one of them. Otherwise the
// verdict is that of the format in which it stays right for longest.
#include "host/check/forms.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <charconv>

#include "host/base/machine.hpp"
#include "host/base/numbers.hpp"
#include "host/io/bfile_reader.hpp"
#include "kernels/base/window.hpp"

namespace nimbit {
namespace {

// The rows of a file, as numbers that are not negative.
class Numbers {
 public:
  Numbers(const File& file, const Claim& claim) : rows_(file.own_path(), claim.path) {}

  // Throws BrokenBfile for a field that is no such number.
  bool next() {
    if (!rows_.next()) return false;
    row_.clear();
    for (const std::string_view field : rows_.fields()) {
      const std::string_view digits = integers_.read(rows_, field, "the entry");
      if (std::from_chars(digits.begin(), digits.end(), row_.emplace_back()).ec == std::errc())
        continue;
      throw BrokenBfile(
          fmt::format("{}: no table has the entry {}", rows_.lines().place(), in_quotes(field)));
    }
    return true;
  }

  [[nodiscard]] const std::vector<u64>& row() const { return row_; }
  [[nodiscard]] const RowReader& rows() const { return rows_; }

  // The first `count` numbers of the row.
  [[nodiscard]] Point point(std::size_t count) const {
    Point point{};
    std::copy_n(row_.begin(), std::min(count, row_.size()), point.begin());
    return point;
  }

 private:
  RowReader rows_;
  IntegerReader integers_;
  std::vector<u64> row_;
};

// What a first pass shows of the file's format.
struct Layout {
  u64 rows = 0;
  std::size_t columns = 0;
  u64 slices = 1;             // groups of rows between blank lines
  u64 counting_up = 0;        // rows whose first number is one more than that of the row before
  u64 ascending = 0;          // rows whose first numbers, as a position, come after those before
  Point corner{};             // the largest number in each of those columns
  bool names_values = false;  // a header ends in "outcome" or "grundy"
  std::string problem{};      // why the file is not a rectangle of numbers, or empty

  [[nodiscard]] bool mostly(u64 count) const { return 2 * count + 1 >= rows; }
};

// Whether the header names a column of values. Throws a Refusal if it is another kind of table's.
bool names_values(const RowReader& rows, const Claim& claim) {
  if (rows.headings().empty()) return false;
  const auto& [place, text, names] = rows.headings().back();
  if (names.size() < 2 || (names.back() != "outcome" && names.back() != "grundy")) return false;
  if ((names.back() == "grundy") != claim.grundy) {
    throw Refusal(
        fmt::format("{}: the table holds {}", place,
                    claim.grundy ? "outcomes; leave out `grundy`" : "Grundy values; add `grundy`"));
  }
  if (names.size() - 1 != claim.game.value().dimensions || names[0] == "k") {
    throw Refusal(fmt::format("{}: {} heads a slice, a line or another game, not this game's table",
                              place, in_quotes(text)));
  }
  return true;
}

Layout survey(const File& file, const Claim& claim) {
  const std::size_t dimensions = claim.game.value().dimensions;
  Layout layout;
  Numbers numbers(file, claim);
  const RowReader& rows = numbers.rows();
  Point last{};
  u64 blank_lines = 0;
  try {
    for (; numbers.next(); ++layout.rows) {
      const Point point = numbers.point(dimensions);
      if (layout.rows == 0) {
        layout.columns = numbers.row().size();
      } else if (numbers.row().size() != layout.columns) {
        throw BrokenBfile(fmt::format("{} has {} numbers, and the lines before it {}",
                                      rows.lines().place(), numbers.row().size(), layout.columns));
      } else {
        layout.slices += rows.skipped().blank_lines > blank_lines ? 1U : 0U;
        layout.counting_up += point[0] == last[0] + 1 ? 1U : 0U;
        layout.ascending += point > last ? 1U : 0U;
      }
      blank_lines = rows.skipped().blank_lines;
      std::ranges::transform(layout.corner, point, layout.corner.begin(), std::ranges::max);
      last = point;
    }
  } catch (const BrokenBfile& broken) {
    layout.problem = broken.what();
    if (layout.rows == 0) layout.columns = rows.fields().size();
  }
  layout.names_values = names_values(rows, claim);
  return layout;
}

class TableTextCheck {
 public:
  TableTextCheck(const File& file, const Claim& claim, const Layout& layout)
      : file_(file),
        claim_(claim),
        layout_(layout),
        dimensions_(claim.game.value().dimensions),
        numbers_(file, claim) {}

  // Each line is a position and its value. The file may end anywhere.
  Verdict rows() {
    const std::vector<u64> sizes = box_around_positions();
    numbers_.next();
    const u64 first = cell_of(numbers_.point(dimensions_), sizes);
    const u64 start = claim_.partial ? first : 0;
    return compare_cells("rows", sizes, {start, layout_.rows}, [&](u64 cell) {
      if (cell > start) numbers_.next();
      if (cell_of(numbers_.point(dimensions_), sizes) == cell) return numbers_.row().back();
      const Point missing = position_of(cell, sizes);
      throw BrokenBfile(fmt::format("{}: position ({}) should come here{}", place(),
                                    fmt::join(std::span(missing).first(dimensions_), ","),
                                    cell == 0 ? "; `partial` allows a late start" : ""));
    });
  }

  Verdict grid() {
    const std::vector<u64> sizes = grid_sizes();
    return compare_cells("a grid", sizes, {0, count_cells(sizes)}, [&](u64 cell) {
      if (cell % layout_.columns == 0) numbers_.next();
      return numbers_.row().at(cell % layout_.columns);
    });
  }

  // The file has to list all P-positions of the box, in any order.
  Verdict positions() {
    const std::vector<u64> sizes = box_around_positions();
    const std::vector<Listed> listed = read_positions(sizes);
    const u64 start = claim_.partial ? listed.front().cell : 0;
    auto next = listed.begin();
    const auto report = [&](u64 cell, bool is_listed) {
      const u64 line = (next == listed.end() ? listed.back() : *next).line;
      add_cell(verdict_, claim_, fmt::format("{}, line {}", file_.name(), line), sizes, cell,
               {"", is_listed ? "1" : "0", is_listed ? "0" : "1", line});
    };
    const auto pass_up_to = [&](u64 cell) {
      for (; next != listed.end() && next->cell < cell; ++next) report(next->cell, true);
    };
    const auto meet_p_position = [&](u64 cell) {
      pass_up_to(cell);
      if (next == listed.end() || next->cell > cell) return report(cell, false);
      ++next;
      ++verdict_.checked;
    };
    verdict_.text = fmt::format("the {} positions of {} are the P-positions of a box of {}",
                                listed.size(), file_.name(), fmt::join(sizes, "x"));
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

  [[nodiscard]] std::string place() const { return numbers_.rows().lines().place(); }

  [[nodiscard]] std::vector<u64> box_around_positions() const {
    if (!claim_.sizes.empty()) {
      if (fits_box(layout_.corner, claim_.sizes)) return claim_.sizes;
      throw Refusal(file_.name() + " has a position outside the box of `size`");
    }
    std::vector<u64> sizes(dimensions_);
    for (std::size_t axis = 0; axis < dimensions_; ++axis)
      sizes[axis] = std::min(layout_.corner.at(axis), kMostCells) + 1;
    count_cells(sizes);
    return sizes;
  }

  [[nodiscard]] std::vector<u64> grid_sizes() const {
    std::vector<u64> sizes = claim_.sizes;
    if (sizes.empty() && dimensions_ == 1) sizes = {layout_.rows};
    if (sizes.empty() && dimensions_ == 2) sizes = {layout_.rows, layout_.columns};
    if (sizes.empty() && dimensions_ == 3)
      sizes = {layout_.slices, layout_.rows / layout_.slices, layout_.columns};
    if (!sizes.empty() && count_cells(sizes) == layout_.rows * layout_.columns &&
        (dimensions_ == 1 || sizes.back() == layout_.columns)) {
      return sizes;
    }
    throw Refusal(fmt::format("{} is a grid of {} lines of {} numbers", file_.name(), layout_.rows,
                              layout_.columns),
                  "give the `size` that it has");
  }

  std::vector<Listed> read_positions(const std::vector<u64>& sizes) {
    require_memory(sizeof(Listed) * static_cast<double>(layout_.rows), "this list of positions",
                   "check a part of it");
    std::vector<Listed> listed;
    listed.reserve(layout_.rows);
    while (numbers_.next()) {
      listed.push_back(
          {cell_of(numbers_.point(dimensions_), sizes), numbers_.rows().lines().number()});
    }
    std::ranges::stable_sort(listed, {}, &Listed::cell);
    const auto repeat = std::ranges::adjacent_find(listed, {}, &Listed::cell);
    if (repeat == listed.end()) return listed;
    throw Refusal(fmt::format("{}, line {}: a list of P-positions repeats line {}", file_.name(),
                              repeat[1].line, repeat->line));
  }

  Verdict compare(const std::string& format, const std::vector<u64>& sizes, const BlockSink& sink) {
    verdict_.report.notes.push_back("read as " + format);
    try {
      run_comparison(verdict_, [&] { return claim_.game.value().table(sizes).run(sink); });
    } catch (const BrokenBfile& broken) {
      verdict_.kind = Verdict::Kind::kWrong;
      verdict_.text = broken.what();
    }
    return std::move(verdict_);
  }

  // Compares `cells` with the file. value_of(cell) is called for each in turn, and reads its value.
  Verdict compare_cells(const std::string& format, const std::vector<u64>& sizes, Window cells,
                        const std::function<u64(u64)>& value_of) {
    if (cells.last() >= count_cells(sizes)) throw Refusal(file_.name() + " repeats a position");
    verdict_.text =
        fmt::format("all {} cells of {} follow from their options", cells.count, file_.name());
    return compare(format, sizes, [&](const CellBlock& block) {
      const u64 end = std::min(block.end(), cells.last() + 1);
      for (u64 cell = std::max(block.first(), cells.first); cell < end; ++cell) {
        const u64 found = value_of(cell);
        if (found == block.value(cell)) {
          ++verdict_.checked;
          continue;
        }
        add_cell(verdict_, claim_, place(), sizes, cell,
                 {"", std::to_string(found), std::to_string(block.value(cell)),
                  numbers_.rows().lines().number()});
      }
    });
  }

  const File& file_;
  const Claim& claim_;
  const Layout& layout_;
  std::size_t dimensions_;
  Numbers numbers_;
  Verdict verdict_;
};

using FormCheck = std::function<Verdict(const Claim&)>;

// The formats that the file may be in, the likeliest first.
std::vector<FormCheck> readings_of(const File& file, const Claim& claim, const RunOptions& options,
                                   const Layout& layout, bool is_list) {
  const std::size_t dimensions = claim.game.value().dimensions;
  const bool may_be_sequence = dimensions <= 2 && claim.sizes.empty();
  std::vector<FormCheck> readings;
  const auto add_terms = [&](auto check) {
    readings.emplace_back([&, check](const Claim& how) { return check(file, how, options); });
  };
  const auto add_cells = [&](Verdict (TableTextCheck::*check)()) {
    if (!layout.problem.empty() || layout.rows == 0) return;
    readings.emplace_back(
        [&, check](const Claim& how) { return (TableTextCheck(file, how, layout).*check)(); });
  };
  const bool indexed =
      dimensions == 1 || !layout.problem.empty() || layout.mostly(layout.counting_up);
  if (may_be_sequence && (layout.columns == 0 || (layout.columns == 2 && indexed && !is_list))) {
    add_terms(check_bfile);
  } else if (layout.columns == dimensions + 1 && layout.mostly(layout.ascending)) {
    add_cells(&TableTextCheck::rows);
  }
  if (layout.names_values) return readings;
  if (layout.columns == dimensions && !claim.grundy) add_cells(&TableTextCheck::positions);
  if ((dimensions > 1 || layout.columns == 1) && !claim.partial) add_cells(&TableTextCheck::grid);
  if (may_be_sequence && (is_list || (layout.columns == 1 && dimensions == 2)))
    add_terms(check_list);
  return readings;
}

// The line at which a wrong file stops being right, to rank the formats by. A file that only breaks
// the form of rows or of a b-file is likely in that form, unless column 2 cannot be outcomes.
u64 first_wrong_line(const Verdict& verdict, const Claim& claim, const Layout& layout) {
  if (!verdict.differences.empty()) return verdict.differences[0].line.value_or(0);
  return layout.columns == 2 && layout.corner[1] > 1 && !claim.grundy ? 0 : kMaxU64;
}

}  // namespace

Verdict check_table_text(const File& file, const Claim& claim, const RunOptions& options,
                         bool is_list) {
  const Layout layout = survey(file, claim);
  Claim up_to_first = claim;
  up_to_first.all = false;
  std::optional<Verdict> best;
  FormCheck best_reading;
  std::string problem = layout.problem;
  for (const FormCheck& reading : readings_of(file, claim, options, layout, is_list)) {
    try {
      Verdict verdict = reading(up_to_first);
      if (verdict.kind != Verdict::Kind::kWrong) return verdict;
      if (best &&
          first_wrong_line(verdict, claim, layout) <= first_wrong_line(*best, claim, layout))
        continue;
      best = std::move(verdict);
      best_reading = reading;
    } catch (const Refusal& refusal) {
      if (problem.empty()) problem = refusal.what();
    }
  }
  if (best) return claim.all ? best_reading(claim) : *std::move(best);
  throw Refusal(
      !problem.empty()
          ? problem
          : fmt::format("{} has {} lines of {} numbers, as no such table of this game has",
                        file.name(), layout.rows, layout.columns));
}

}  // namespace nimbit
