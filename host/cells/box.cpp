#include "host/cells/box.hpp"

#include <fmt/format.h>

#include "host/base/errors.hpp"

namespace nimbit {
namespace {

[[noreturn]] void refuse(const LongPoint& sides) {
  throw Refusal(fmt::format("a box of {} is too big: the limit is 2^60 cells, filled or written",
                            describe_long(sides, "x")));
}

}  // namespace

std::string join_digits(const LongPoint& point, std::string_view separator) {
  std::string text;
  for (const mpz_class& entry : point)
    text.append(text.empty() ? "" : separator) += entry.get_str();
  return text;
}

Point short_point(const LongPoint& position) {
  Point point{};
  std::ranges::transform(position, point.begin(), &mpz_class::get_ui);
  return point;
}

const mpz_class& longest_side() {
  static const mpz_class kSide = parse_long_number("10^1000", "");
  return kSide;
}

u64 count_cells(const std::vector<u64>& sizes) {
  u128 cells = 1;
  for (const u64 size : sizes) {
    cells *= size;
    if (cells > kMostCells) refuse({sizes.begin(), sizes.end()});
  }
  return low_word(cells);
}

std::vector<u64> short_sides(const LongPoint& sides) {
  std::vector<u64> sizes;
  for (const mpz_class& side : sides) {
    if (side > kMostCells) refuse(sides);
    sizes.push_back(side.get_ui());
  }
  count_cells(sizes);
  return sizes;
}

}  // namespace nimbit
