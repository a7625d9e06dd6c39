#include "kernels/rows/totals.hpp"

namespace nimbit {

RowTotals RowTotals::of(const Rows& rows, const Tallying& tallying) {
  RowTotals totals{.count = rows.keys.size(), .stats = {}};
  for (const Column& column : rows.columns) {
    StatTotal total;
    for (std::size_t row = 0; row < totals.count; ++row)
      total = total + StatTotal::of(rows.keys[row], column[row]);
    totals.stats.push_back(total);
  }
  const std::vector<u64>& marks = tallying.marks;
  for (std::size_t row = 0; tallying.tallies && row < totals.count; ++row) {
    totals.tally.add(marks.empty()
                         ? rows.columns[0][row]
                         : std::ranges::lower_bound(marks, rows.keys[row]) - marks.begin());
  }
  return totals;
}

void RowTotals::add(const RowTotals& other) {
  if (other.count == 0) return;
  count += other.count;
  tally.add(other.tally);
  stats.resize(other.stats.size());
  for (std::size_t s = 0; s < stats.size(); ++s) stats[s] = stats[s] + other.stats[s];
}

}  // namespace nimbit
