#include "host/rows/plot.hpp"

#include "host/figure/plane.hpp"
#include "host/figure/scatter.hpp"
#include "host/figure/tally.hpp"

namespace nimbit {
namespace {

using PlotPoints = std::vector<std::pair<i128, i128>>;

RowResult plot_counts(const RowSource& source, const RowOptions& options,
                      const figure::Style& style, Output& output) {
  RowResult result;
  const std::vector<Column> groups = source.reduce(options, result);
  PlotPoints counts(groups[0].low.size());
  for (std::size_t row = 0; row < counts.size(); ++row)
    counts[row] = {groups[0][row], groups[1][row]};
  output.write(source.tallying.marks.empty()
                   ? figure::draw_histogram(counts, source.names.back(), style)
                   : figure::draw_cumulative_counts(counts, source.names.back(), style));
  return result;
}

RowResult plot_plane(const RowSource& source, const RowPlane& place, const RowOptions& options,
                     const figure::Style& style, Output& output) {
  figure::Plane plane(place.axes, style.log);
  const SavedState kept(options.journal, "plane", [&](Archive& archive) { plane.list(archive); });
  const auto find_points = [&](const RowView& rows, u64 /*rows_before*/) {
    std::vector<std::pair<std::array<u64, 2>, i128>> points(rows[0].low.size());
    for (std::size_t row = 0; row < points.size(); ++row)
      points[row] = {place.point_of(rows, row), rows.back()[row]};
    return [&plane, points = std::move(points)] {
      for (const auto& [point, value] : points) plane.add(point, value);
    };
  };
  RowResult result = source.send(options, {.prepare = find_points, .numbers_rows = false});
  output.write(plane.draw(source.names.back(), style));
  return result;
}

}  // namespace

RowResult plot_rows(const RowSource& source, const RowOptions& options, const figure::Style& style,
                    Output& output) {
  if (source.tallying.tallies && source.only_counts())
    return plot_counts(source, options, style, output);
  // A job that an earlier release began as a scatter plot goes on as one.
  const bool is_scatter = options.journal != nullptr && options.journal->has("scatter");
  if (source.plane && !source.tallying.tallies && !options.picker && !is_scatter)
    return plot_plane(source, *source.plane, options, style, output);
  const std::vector<std::string> fields = source.fields();
  const std::size_t y_field = fields.size() - 1;
  const std::size_t x_field = source.has_parameters || y_field == 0 ? 0 : y_field - 1;
  figure::Scatter scatter(style.log);
  const SavedState kept(options.journal, "scatter",
                        [&](Archive& archive) { scatter.list(archive); });
  const auto find_points = [&](const RowView& rows, u64 before) {
    PlotPoints points(rows[0].low.size());
    for (std::size_t row = 0; row < points.size(); ++row)
      points[row] = {y_field == 0 ? before + row + 1 : rows[x_field][row], rows[y_field][row]};
    return [&scatter, points = std::move(points)] {
      for (const auto& [x, y] : points) scatter.add(x, y);
    };
  };
  RowResult result = source.send(options, {.prepare = find_points});
  std::string x_name = y_field == 0 ? "rank" : fields[x_field];
  if (x_field == 0 && source.labeller && !source.tallying.tallies) x_name = "game";
  output.write(scatter.draw({x_name}, fields.back(), "rows", style));
  return result;
}

}  // namespace nimbit
