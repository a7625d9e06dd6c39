#include "host/rows/plot.hpp"

#include "host/figure/scatter.hpp"
#include "host/figure/tally.hpp"
#include "host/rows/groups.hpp"

namespace nimbit {
namespace {

using PlotPoints = std::vector<std::pair<i128, i128>>;

RowResult plot_groups(const RowSource& source, const RowOptions& options,
                      const figure::Style& style, Output& output) {
  RowResult result = source.run(options, nullptr);
  const std::vector<Column> groups = groups_of(source.tallying, result.totals);
  PlotPoints counts(groups[0].low.size());
  for (std::size_t row = 0; row < counts.size(); ++row)
    counts[row] = {groups[0][row], groups[1][row]};
  output.write(source.tallying.marks.empty()
                   ? figure::draw_histogram(counts, source.names.back(), style)
                   : figure::draw_counts(counts, source.names.back(), style));
  return result;
}

}  // namespace

RowResult plot_rows(const RowSource& source, const RowOptions& options, const figure::Style& style,
                    Output& output) {
  if (source.tallying.tallies) return plot_groups(source, options, style, output);
  const std::size_t columns = source.names.size() - 1;
  NIMBIT_ASSERT(columns <= 2);
  figure::Scatter scatter(style.log);
  const SavedState kept(options.journal, "scatter",
                        [&](Archive& archive) { scatter.list(archive); });
  const auto find_points = [&](const RowView& rows, u64 before) {
    PlotPoints points(rows[0].low.size());
    for (std::size_t row = 0; row < points.size(); ++row)
      points[row] = {columns == 0 ? before + row + 1 : rows[columns - 1][row], rows[columns][row]};
    return [&scatter, points = std::move(points)] {
      for (const auto& [x, y] : points) scatter.add(x, y);
    };
  };
  const RowSink sink{.prepare = find_points, .picker = options.picker};
  RowResult result = source.run(options, &sink);
  std::string x_name = columns == 0 ? "rank" : source.names[columns - 1];
  if (columns == 1 && source.labeller) x_name = "game";
  output.write(scatter.draw({x_name}, source.names.back(), "rows", style));
  return result;
}

}  // namespace nimbit
