#include "host/figure/scatter.hpp"

#include <cmath>

#include "host/base/expression.hpp"

namespace nimbit::figure {
namespace {

constexpr double kKeysInADecade = 0x1p40;
constexpr double kFaintest = 0.45;

void list_signed(Archive& archive, i128& value) {
  auto bits = static_cast<u128>(value);
  archive(bits);
  value = static_cast<i128>(bits);
}

}  // namespace

i128 Scatter::Scale::key(i128 value) const {
  return log ? static_cast<i64>(kKeysInADecade * std::log10(static_cast<double>(value))) : value;
}

Scatter::Scale Scatter::Scale::with(i128 value) const {
  Scale wider{log, std::min(least, value), std::max(most, value), shift};
  while (static_cast<u128>(key(wider.most) >> wider.shift) - static_cast<u128>(wider.first_bin()) >=
         kBins)
    ++wider.shift;
  return wider;
}

void Scatter::rescale(const Scale& x, const Scale& y) {
  if (x.shift != x_.shift || y.shift != y_.shift) {
    std::vector<u64> merged(counts_.size());
    const i128 first_x = x_.first_bin();
    const i128 first_y = y_.first_bin();
    for (u64 i = 0, rows = y_.bins(), all = x_.bins() * rows; i < all; ++i) {
      const i128 x_bin = first_x + i / rows;
      const i128 y_bin = first_y + i % rows;
      merged[index(x_bin >> (x.shift - x_.shift), y_bin >> (y.shift - y_.shift))] +=
          counts_[index(x_bin, y_bin)];
    }
    counts_ = std::move(merged);
  }
  x_ = x;
  y_ = y;
}

void Scatter::add(i128 x, i128 y) {
  if (y_.log && y <= 0) {
    ++left_out_;
    return;
  }
  if (points_++ == 0) {
    x_.least = x_.most = x;
    y_.least = y_.most = y;
  }
  // Mostly x grows by one, and stays in the last bin.
  if (x > x_.most && x >> x_.shift == x_.most >> x_.shift) x_.most = x;
  if (x < x_.least || x > x_.most || y < y_.least || y > y_.most) rescale(x_.with(x), y_.with(y));
  ++counts_[index(x >> x_.shift, y_.key(y) >> y_.shift)];
  if (points_ <= kMostDots) few_.emplace_back(x, y);
}

void Scatter::list(Archive& archive) {
  archive(points_, left_out_);
  for (Scale* scale : {&x_, &y_}) {
    list_signed(archive, scale->least);
    list_signed(archive, scale->most);
    archive(scale->shift);
    Archive::require(points_ == 0 || (scale->shift < 128 && scale->least <= scale->most &&
                                      (!scale->log || scale->least > 0) &&
                                      scale->with(scale->most).shift == scale->shift));
  }
  few_.resize(std::min(points_, kMostDots));
  for (auto& [x, y] : few_) {
    list_signed(archive, x);
    list_signed(archive, y);
  }
  archive.words(counts_);
}

// A bin is one pixel, or where the bins are few, a small square in the middle of several. A lone
// point stays plainly visible, and crowded bins darken with the logarithm.
Picture Scatter::shade(const Rectangle& covers, u64& fullest) const {
  constexpr u64 kMarkPixels = 5;
  const auto pixels_in_bin = [](u64 bins, double share) {
    return std::max(static_cast<u64>(kBins * share) / bins, u64{1});
  };
  const u64 across = pixels_in_bin(x_.bins(), covers.high.x - covers.low.x);
  const u64 up = pixels_in_bin(y_.bins(), 0.64 * (covers.high.y - covers.low.y));
  Picture picture(x_.bins() * across, y_.bins() * up);
  fullest = std::ranges::max(counts_);
  const double crowd = std::log(static_cast<double>(fullest));
  const i128 first_x = x_.first_bin();
  const i128 first_y = y_.first_bin();
  const auto is_marked = [](u64 pixel, u64 each, u32 shift) {
    return shift > 0 || pixel % each - minus_or_zero(each, kMarkPixels) / 2 < kMarkPixels;
  };
  for (u64 x = 0; x < picture.width(); ++x) {
    for (u64 y = 0; y < picture.height() && is_marked(x, across, x_.shift); ++y) {
      const u64 count = counts_[index(first_x + x / across, first_y + y / up)];
      if (count == 0 || !is_marked(y, up, y_.shift)) continue;
      const double strength =
          crowd > 0 ? kFaintest + (1 - kFaintest) * std::log(static_cast<double>(count)) / crowd
                    : 1;
      // A single pixel is too fine for print, so a mark spills into the next ones, until they get
      // their own.
      for (u64 i = 0; i < 4; ++i) {
        const u64 near_x = std::min(x + i / 2, picture.width() - 1);
        const u64 near_y = std::min(y + i % 2, picture.height() - 1);
        if (i == 0 || picture.at(near_x, near_y) == 0) picture.set(near_x, near_y, strength);
      }
    }
  }
  return picture;
}

std::string Scatter::draw(Axis x, const std::string& y_name, const std::string& what,
                          Style style) const {
  const mpz_class origin = x.first;
  const mpz_class stride = std::max<mpz_class>(x.cell, 1);
  const auto true_x = [&](i128 value) { return mpz_class(origin + stride * to_long(value)); };
  x = {x.name, true_x(x_.least), true_x(x_.most)};
  Axis y{.name = y_name,
         .first = to_long(y_.least),
         .last = to_long(y_.most),
         .log = y_.log && points_ > 0};
  // An axis that nearly reaches 0 does so.
  for (Axis* axis : {&x, &y}) {
    if (!axis->log && axis->first > 0 && 20 * axis->first < axis->last) axis->first = 0;
  }
  style.note_left_out(left_out_, "values");
  Figure figure{x, y, {Panel{}}};
  Panel& panel = figure.panels[0];
  if (points_ <= kMostDots) {
    for (const auto& [at, value] : few_)
      panel.dots.push_back({x.place(true_x(at)), y.place(to_long(value))});
    return figure::draw(figure, style);
  }
  // The bins reach half a unit past their first and last keys.
  const auto edges = [](const Scale& scale, const Axis& axis, const auto& number_of) {
    const double keys = std::ldexp(1, static_cast<int>(scale.shift));
    const i128 first = scale.first_bin() * (i128{1} << scale.shift);
    const u128 span =
        static_cast<u128>(scale.key(scale.most)) - static_cast<u128>(scale.key(scale.least));
    const double each =
        span == 0 ? 0.01
                  : (axis.place(number_of(scale.most)) - axis.place(number_of(scale.least))) /
                        static_cast<double>(span);
    const double low = (scale.log ? axis.place_of_log(static_cast<double>(first) / kKeysInADecade)
                                  : axis.place(number_of(first))) -
                       each / 2;
    return std::pair(low, low + each * keys * static_cast<double>(scale.bins()));
  };
  const auto [left, right] = edges(x_, x, true_x);
  const auto [bottom, top] = edges(y_, y, to_long);
  panel.picture_covers = {{left, bottom}, {right, top}};
  u64 fullest = 0;
  panel.picture = shade(panel.picture_covers, fullest);
  if (fullest > 1) figure.bar = {{what + " in a pixel", 1, fullest, 1, true}, kFaintest};
  return figure::draw(figure, style);
}

}  // namespace nimbit::figure
