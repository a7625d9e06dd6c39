#include "host/cells/table_figure.hpp"

#include <cmath>

#include "host/figure/scatter.hpp"
#include "kernels/table/block_totals.hpp"

namespace nimbit {
namespace {

// Enough for 220 pixels an inch, and few enough for a small file.
constexpr u64 kFigureSide = 1024;

figure::Axis fractional_axis(std::string name, double low, double high) {
  const auto decimals = static_cast<u32>(std::max(4 - std::floor(std::log10(high - low)), 1.0));
  const double unit = std::pow(10, decimals);
  return {std::move(name),
          mpz_class(std::round(low * unit)),
          mpz_class(std::round(high * unit)),
          1,
          false,
          decimals};
}

figure::ColourBar bar_of(Raster raster, ShadeRange range, const TableFigure& table) {
  if (range.is_sparse) return {.axis = {}, .classes = {"none", "some " + table.one}};
  if (raster.is_averaged && range.high > range.low) {
    return {fractional_axis(raster.grundy ? "mean Grundy value" : "share of " + table.ones,
                            range.low, range.high)};
  }
  if (raster.grundy) return {{"Grundy value", 0, mpz_class(range.high), 1}};
  return {.axis = {}, .classes = {table.zero, table.one}};
}

figure::Figure frame_of(const TableFigure& table) {
  figure::Figure figure{table.axes.at(0), std::nullopt, {}};
  if (table.axes.size() == 1) return figure;
  figure.aspect = aspect_of(figure.x, figure.y.emplace(table.axes[1]));
  return figure;
}

template <class Mean>
std::string draw(Raster raster, const Mean& mean, const TableFigure& table) {
  Picture picture(raster.width, raster.height);
  raster.pixels_for_a_dot = raster.height == 1 ? kMaxU64 : kFigureSide / 2;
  ShadeRange range =
      shade(raster, mean, [&](u64 x, u64 y, double /*strength*/) { picture.set(x, y, 1); });
  // The bar of a sparse table has only two shades. Any other shows only means that can occur.
  range.low = std::max(range.low, 0.0);
  if (!raster.grundy) range.high = std::min(range.high, 1.0);
  for (u64 i = 0; !range.is_sparse && range.high > range.low && i < raster.width * raster.height;
       ++i)
    picture.set(i / raster.height, i % raster.height,
                (mean(i) - range.low) / (range.high - range.low));
  figure::Figure figure = frame_of(table);
  figure.panels.push_back({.picture = std::move(picture)});
  figure.bar = bar_of(raster, range, table);
  figure.palette = raster.grundy ? Palette::kRamp : Palette::kInk;
  return figure::draw(figure, table.style);
}

Report plot_values(const CellStream& cells, const TableFigure& table, Output& output) {
  figure::Scatter scatter(table.style.log);
  const SavedState kept(cells.journal, "scatter", [&](Archive& archive) { scatter.list(archive); });
  Report report = cells.run([&](const CellBlock& block) {
    for_each_value(block, block.first(), block.end(), [&](u64 x, u32 y) { scatter.add(x, y); });
  });
  output.write(scatter.draw(table.axes.at(0), "Grundy value", "positions", table.style));
  return report;
}

// The shades of several sets are plain shares, so that one bar serves them all.
void add_shares(const Density& density, u64 row, Picture& picture) {
  const auto mean = density.means();
  for (u64 i = 0; i < density.width() * density.height(); ++i)
    picture.set(i / density.height(), row + i % density.height(), mean(i));
}

}  // namespace

Report draw_table(const CellStream& cells, const TableFigure& figure, unsigned threads,
                  Output& output) {
  const TableShape& shape = cells.shape;
  if (shape.grundy && shape.sizes.size() == 1) return plot_values(cells, figure, output);
  Density density(shape.sizes, kFigureSide);
  Report report = add_up(cells, threads, density);
  output.write(draw(density.raster(shape.grundy), density.means(), figure));
  return report;
}

std::string draw_means(const PixelMeans& picture, bool grundy, TableFigure figure) {
  const PixelAxis x(picture.width, kFigureSide);
  const PixelAxis y(picture.height, kFigureSide);
  std::vector<double> means(x.pixels * y.pixels);
  for (u64 i = 0; i < picture.means.size(); ++i) {
    const u64 column = i / picture.height / x.run;
    const u64 row = i % picture.height / y.run;
    means[column * y.pixels + row] +=
        picture.means[i] / static_cast<double>(x.cells_in(column) * y.cells_in(row));
  }
  Raster raster{x.pixels, y.pixels, true, grundy};
  if (picture.sampling_error) {
    raster.sampling_error = *picture.sampling_error;
    figure.style.remarks.push_back(describe_sampling(picture));
  }
  return draw(
      raster, [&](u64 i) { return means[i]; }, figure);
}

std::string draw_iterates(const std::vector<u64>& sizes, std::span<const CellBlock> sets,
                          const TableFigure& figure) {
  const bool stripes = sizes.size() == 1;
  if (sets.size() > kFigureSide)
    throw Refusal("one figure cannot hold so many iterates", "lower `steps`");
  const Density empty(sizes, stripes ? kFigureSide : kFigureSide / 2);
  figure::Figure whole = frame_of(figure);
  if (stripes) {
    whole.y = {"step", 0, sets.size() - 1, 1};
    whole.aspect = std::clamp(0.045 * static_cast<double>(sets.size()), 0.15, 1.0);
    whole.has_grid = true;
    whole.panels.push_back({.picture = Picture(empty.width(), sets.size())});
  }
  for (u64 step = 0; step < sets.size(); ++step) {
    Density density = empty;
    density.add(sets[step], false, sets[step].first(), sets[step].end());
    if (!stripes)
      whole.panels.push_back(
          {"step " + std::to_string(step), Picture(empty.width(), empty.height())});
    add_shares(density, stripes ? step : 0, whole.panels.back().picture.value());
  }
  whole.bar = bar_of(empty.raster(false), {0, 1, false}, figure);
  return figure::draw(whole, figure.style);
}

}  // namespace nimbit
