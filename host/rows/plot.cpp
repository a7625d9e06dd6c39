#include "host/rows/plot.hpp"

#include <cstring>

#include "host/figure/scatter.hpp"
#include "host/figure/tally.hpp"

namespace nimbit {
namespace {

RowResult plot_tally(const RowSource& source, const figure::Style& style, Output& output) {
  RowResult result = source.run(nullptr, source.journal);
  const Rows rows = rows_of_tally(source.tallying, result.summary.tally);
  std::vector<std::pair<i128, i128>> counts;
  counts.reserve(rows.keys.size());
  for (std::size_t row = 0; row < rows.keys.size(); ++row)
    counts.emplace_back(rows.columns[0][row], rows.columns[1][row]);
  output.write(source.tallying.marks.empty()
                   ? figure::draw_histogram(counts, source.names.back(), style)
                   : figure::draw_counts(counts, source.names.back(), style));
  return result;
}

}  // namespace

void check_plot(const RowSource& source, Picker picker) {
  check_format(source, {}, picker);
  if (source.names.size() > 3)
    throw Refusal("a figure shows one statistic, or one against another", "name fewer with `stat`");
}

RowResult plot_rows(const RowSource& source, const figure::Style& style, Picker picker,
                    Output& output) {
  if (source.tallying.tallies) return plot_tally(source, style, output);
  using Point = std::array<i128, 2>;
  const std::size_t columns = source.names.size() - 1;
  figure::Scatter scatter(style.log);
  const SavedState kept(source.journal, "scatter",
                        [&](Archive& archive) { scatter.list(archive); });
  const auto pack = [&](const Rows& rows, u64 before, Text& text) {
    char* out = text.room(rows.keys.size() * sizeof(Point));
    for (std::size_t row = 0; row < rows.keys.size(); ++row, out += sizeof(Point)) {
      Point point{before + row + 1, rows.keys[row]};
      for (const Column& column : rows.columns) point = {point[1], column[row]};
      std::memcpy(out, point.data(), sizeof point);
    }
    text.commit(out);
  };
  Consumer plotter([&](std::string_view points) {
    for (Point point{}; !points.empty(); points.remove_prefix(sizeof point)) {
      std::memcpy(point.data(), points.data(), sizeof point);
      scatter.add(point[0], point[1]);
    }
  });
  const RowSink sink{.format = pack, .output = plotter, .filter = picker, .shows_picked = false};
  RowResult result = source.run(&sink, source.journal);
  output.write(scatter.draw({columns == 0 ? "rank" : source.names[columns - 1]},
                            source.names.back(), "rows", style));
  return result;
}

}  // namespace nimbit
