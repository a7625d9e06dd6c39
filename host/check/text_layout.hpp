// A first pass over a table's text, which finds what its form shows without computing any value.
#pragma once

#include "host/check/claim.hpp"
#include "host/io/bfile_reader.hpp"

namespace nimbit {

// The rows of a file, as numbers that are not negative.
class NumberRows {
 public:
  // The entries of `origin` are taken off the first numbers of each row.
  NumberRows(const Claim& claim, LongPoint origin)
      : rows_(claim.opened.own_path(), claim.file), origin_(std::move(origin)) {}

  // Throws BrokenBfile for a field that is no such number.
  bool next();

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
  LongPoint origin_;
  IntegerReader integers_;
  std::vector<u64> row_;
};

// A row's *position* is its first numbers, one for each heap of the game.
struct TextLayout {
  u64 rows = 0;
  std::size_t columns = 0;
  u64 slices = 1;             // groups of rows between blank lines
  u64 counting_up = 0;        // rows whose first number is one more than that of the row before
  u64 ascending = 0;          // rows whose position comes after that of the row before
  u64 largest_number = 0;     // anywhere in the file
  Point first{};              // the position of the first row
  Point last{};               // the position of the last row
  Point low_corner{};         // the least entry of any position, for each heap
  Point corner{};             // the largest entry of any position, for each heap
  u64 stride = 0;             // the gcd of the differences between positions, over all heaps
  bool names_values = false;  // a header ends in "outcome" or "grundy"
  std::string problem{};      // why the file is not a rectangle of numbers, or empty
  LongPoint origin{};         // of the claim's window, if the rows begin with positions in it

  [[nodiscard]] bool mostly(u64 count) const { return 2 * count + 1 >= rows; }

  // Whether the positions are consecutive cells of the claim's box, or else of the box around them.
  [[nodiscard]] bool is_run_of_cells(const Claim& claim) const;

  // Whether the rows are positions with their values, and the positions fill a box that is not the
  // start of the claim's table.
  [[nodiscard]] bool is_window(const Claim& claim) const;
};

// The claim has to name a game. Throws a Refusal if the header is that of another kind of table.
// `origin` is as in NumberRows.
TextLayout layout_of(const Claim& claim, const LongPoint& origin);

[[noreturn]] void refuse_window(const std::string& evidence);

}  // namespace nimbit
