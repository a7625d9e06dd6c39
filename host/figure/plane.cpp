#include "host/figure/plane.hpp"

#include <bit>
#include <cmath>

namespace nimbit::figure {

Plane::Side::Side(const Axis& axis) : first(axis.first.get_ui()), step(axis.cell.get_ui()) {
  constexpr u64 kMostPixels = 1024;
  const u64 cells = (axis.last.get_ui() - first) / step + 1;
  const u64 each = divide_up(cells, kMostPixels);
  step *= each;
  pixels = divide_up(cells, each);
  reach = static_cast<double>(pixels * each) / static_cast<double>(cells);
}

Plane::Plane(const std::array<Axis, 2>& axes, bool log) : axes_(axes), log_(log) {}

void Plane::add(std::array<u64, 2> point, i128 value) {
  if (log_ && value <= 0) {
    ++left_out_;
    return;
  }
  const u64 pixel = (point[0] - x_.first) / x_.step * y_.pixels + (point[1] - y_.first) / y_.step;
  ++counts_.at(pixel);
  sums_[pixel] =
      std::bit_cast<u64>(std::bit_cast<double>(sums_[pixel]) + static_cast<double>(value));
}

void Plane::list(Archive& archive) {
  archive(left_out_);
  archive.words(counts_);
  archive.words(sums_);
}

std::string Plane::draw(const std::string& name, Style style) const {
  constexpr double kLeastShade = 1.0 / (kShades - 1);  // the shade 0 is the paper
  const auto mean = [&](u64 pixel) {
    return std::bit_cast<double>(sums_[pixel]) / static_cast<double>(counts_[pixel]);
  };
  double low = HUGE_VAL;
  double high = -HUGE_VAL;
  for (u64 pixel = 0; pixel < counts_.size(); ++pixel) {
    if (counts_[pixel] == 0) continue;
    low = std::min(low, std::floor(mean(pixel)));
    high = std::max(high, std::ceil(mean(pixel)));
  }
  const auto scaled = [&](double value) { return log_ ? std::log(value) : value; };
  Picture picture(x_.pixels, y_.pixels);
  for (u64 pixel = 0; pixel < counts_.size(); ++pixel) {
    if (counts_[pixel] == 0) continue;
    const double share =
        high > low ? (scaled(mean(pixel)) - scaled(low)) / (scaled(high) - scaled(low)) : 0;
    picture.set(pixel / y_.pixels, pixel % y_.pixels, kLeastShade + (1 - kLeastShade) * share);
  }
  Figure figure{
      .x = axes_[0],
      .y = axes_[1],
      .panels = {{.picture = std::move(picture), .picture_covers = {.high = {x_.reach, y_.reach}}}},
      .palette = Palette::kRampOnPaper,
      .aspect = aspect_of(axes_[0], axes_[1])};
  if (low <= high) {
    figure.bar = {.axis = {.name = (std::ranges::max(counts_) > 1 ? "mean " : "") + name,
                           .first = low,
                           .last = high,
                           .cell = 1,
                           .log = log_ && high > low},
                  .least_shade = kLeastShade};
  }
  style.note_left_out(left_out_, "values");
  return figure::draw(figure, style);
}

}  // namespace nimbit::figure
