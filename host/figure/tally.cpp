#include "host/figure/tally.hpp"

#include "host/base/expression.hpp"

namespace nimbit::figure {

std::string draw_histogram(const std::vector<std::pair<i128, i128>>& counts,
                           const std::string& name, const Style& style) {
  constexpr u64 kMostBars = 250;
  constexpr u64 kMostSeparateBars = 80;
  if (counts.empty()) return draw({{name}, Axis{"count"}, {Panel{}}}, style);
  const mpz_class least = to_long(counts.front().first);
  const mpz_class span = to_long(counts.back().first) - least;
  const mpz_class each = round_step(span + 1, kMostBars);
  const mpz_class first = each == 1 ? least : rounded_down(least, each);
  std::vector<u64> sums(mpz_class((least + span - first) / each).get_ui() + 1);
  for (const auto& [value, count] : counts)
    sums.at(mpz_class((to_long(value) - first) / each).get_ui()) += static_cast<u64>(count);
  const Axis x{name, first, first + each * sums.size() - 1, 1};
  const Axis y{.name = each == 1 ? "count" : "count in bins of " + each.get_str(),
               .first = style.log ? 1 : 0,
               .last = std::ranges::max(sums),
               .log = style.log,
               .is_baseline = true};
  Panel panel;
  const double width = 1 / static_cast<double>(sums.size());
  const double half = (sums.size() > kMostSeparateBars ? 0.5 : 0.42) * width;
  for (u64 i = 0; i < sums.size(); ++i) {
    const double middle = (static_cast<double>(i) + 0.5) * width;
    if (sums[i] > 0) panel.bars.push_back({{middle - half, 0}, {middle + half, y.place(sums[i])}});
  }
  return draw({x, y, {panel}}, style);
}

std::string draw_cumulative_counts(std::vector<std::pair<i128, i128>> counts,
                                   const std::string& name, Style style) {
  style.note_left_out(std::erase_if(counts,
                                    [&](auto point) {
                                      return style.log && std::min(point.first, point.second) <= 0;
                                    }),
                      "counts");
  if (counts.empty()) return draw({{name}, Axis{"count"}, {Panel{}}}, style);
  const Axis x{.name = name,
               .first = to_long(counts.front().first),
               .last = to_long(counts.back().first),
               .log = style.log};
  const Axis y{.name = "count up to " + name,
               .first = to_long(style.log ? counts.front().second : 0),
               .last = to_long(counts.back().second),
               .log = style.log};
  Panel panel{.joins_dots = true};
  const u64 stride = divide_up(u64{counts.size()}, kMostDots);
  for (u64 i = (counts.size() - 1) % stride; i < counts.size(); i += stride)
    panel.dots.push_back({x.place(to_long(counts[i].first)), y.place(to_long(counts[i].second))});
  return draw({x, y, {panel}}, style);
}

}  // namespace nimbit::figure
