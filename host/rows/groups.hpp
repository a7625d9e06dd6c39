// The grouped reduction behind `by`, `histogram` and `count-at`. A *group* is the rows that have
// one value of an expression, or those up to one mark, and an *aggregate* is a number of each
// group. Where only counts are wanted, the back ends find them without fetching rows, as RowTotals.
#pragma once

#include <gmpxx.h>

#include <unordered_map>

#include "host/include/nimbit/rows.hpp"
#include "host/io/output.hpp"
#include "host/io/row_format.hpp"
#include "host/run/journal.hpp"
#include "kernels/rows/formula.hpp"
#include "kernels/rows/totals.hpp"

namespace nimbit {

mpz_class sum_of(const StatTotal& total);

// Such as "count 4, period sum 17 max 6 at 1", for the message of a mismatch. `names` begins with
// the name of the key.
std::string describe_totals(const RowTotals& totals, std::span<const std::string> names);

struct Aggregate {
  enum class Fold : u8 { kCount, kSum, kMin, kMax };

  // `text` is "count", or begins with "sum(", "min(" or "max(".
  explicit Aggregate(std::string text = "count");

  // Whether it has a value, which is then 0, for a group that has no row.
  [[nodiscard]] bool adds() const { return fold == Fold::kCount || fold == Fold::kSum; }

  // The total before the first value.
  [[nodiscard]] i128 start() const {
    return adds() ? 0 : fold == Fold::kMin ? kLargestValue : -kLargestValue;
  }

  // Takes another value into the total. A sum that passes 127 bits is a Refusal.
  void include(i128& total, i128 value) const {
    if (fold == Fold::kMin) total = lesser(total, value);
    if (fold == Fold::kMax) total = greater(total, value);
    if (adds() && __builtin_add_overflow(total, value, &total))
      throw Refusal(name + " passes the limit of 2^127-1");
  }

  std::string name;
  Fold fold = Fold::kCount;
  std::size_t field = 0;  // of a RowView, with the values that are folded
};

// Reads the text of `stat`, which with `by` or `count-at` lists aggregates. Bad text is a Refusal.
struct Grouping {
  Grouping(const Question& question, std::string_view stat);

  std::string statistics;  // those that each row needs, with the expression of `by` first
  std::vector<Aggregate> aggregates;
};

// The aggregates of some groups. Each group is known by a number.
class Groups {
 public:
  explicit Groups(std::span<const Aggregate> aggregates) : aggregates_(aggregates) {}

  void add_rows(const RowView& rows, const Tallying& tallying);

  // Takes in other totals. For each group, `cells` has its number and then its aggregates.
  void add_cells(std::span<const i128> cells);
  [[nodiscard]] std::span<const i128> cells() const { return cells_; }

  void list(Archive& archive);

  // The first column has the numbers of the groups, ascending, and the others their aggregates.
  [[nodiscard]] std::vector<Column> columns() const;

 private:
  struct Hash {
    std::size_t operator()(i128 number) const { return static_cast<u64>(number ^ number >> 64); }
  };

  // Both return where the aggregates of a group begin in cells_. A new group is added.
  std::size_t place_of(i128 number);
  std::size_t find_or_add(i128 number);

  std::span<const Aggregate> aggregates_;
  std::vector<i128> cells_;

  // The place of each group, or 0. Small numbers are looked up directly.
  std::vector<std::size_t> small_places_;
  std::unordered_map<i128, std::size_t, Hash> places_;
};

// As Groups::columns(), for the counts that a back end has found.
std::vector<Column> columns_of(const Histogram& counts);

// Turns the columns of groups that are numbered by the marks below their rows into a row for each
// mark, with the aggregates of all rows up to it. A mark that has no minimum or maximum is left
// out.
std::vector<Column> up_to_marks(std::span<const Column> groups, std::span<const u64> marks,
                                std::span<const Aggregate> aggregates);

// If the format has an offset and the job has no marks, the groups' values are the indices, from
// the offset on. A value that does not occur then has the term 0, or if `last` does not add, it
// ends the rows. With marks, a mark that is left out keeps its index. The report gets the number of
// rows, and says what is left out.
void write_groups(std::span<const Column> groups, u64 marks, const Aggregate& last,
                  RowFormat format, Output& output, Report& report);

}  // namespace nimbit
