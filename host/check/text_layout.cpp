#include "host/check/text_layout.hpp"

#include <fmt/format.h>

#include <numeric>

namespace nimbit {
namespace {

// Whether the header names a column of values. Throws a Refusal if it is another kind of table's.
bool names_values(const RowReader& rows, const Claim& claim) {
  if (rows.headings().empty()) return false;
  const auto& [place, text, names] = rows.headings().back();
  if (names.size() < 2) return false;
  if (constexpr std::string_view kMarks = "grundy_is_"; names.back().starts_with(kMarks)) {
    const std::string value = names.back().substr(kMarks.size());
    if (!claim.value || plain_number<u64>(value) != parse_number(*claim.value, "`value`"))
      refuse_marks(fmt::format("{} has the header {}", place, in_quotes(text)), value);
  } else if (names.back() != "outcome" && names.back() != "grundy") {
    return false;
  } else if (claim.value) {
    throw Refusal(fmt::format("{}: the table marks no Grundy value", place), "leave out `value`");
  } else if ((names.back() == "grundy") != claim.grundy) {
    throw Refusal(
        fmt::format("{}: the table holds {}", place,
                    claim.grundy ? "outcomes; leave out `grundy`" : "Grundy values; add `grundy`"));
  }
  if (names.size() - 1 != claim.heaps || names[0] == "k") {
    throw Refusal(fmt::format("{}: {} heads a slice, a line or another game, not this game's table",
                              place, in_quotes(text)));
  }
  return true;
}

}  // namespace

bool NumberRows::next() {
  if (!rows_.next()) return false;
  row_.clear();
  for (const std::string_view field : rows_.fields()) {
    std::string_view digits = integers_.read(rows_, field, "the entry");
    std::string shifted;
    if (row_.size() < origin_.size()) {
      const mpz_class place = mpz_class(std::string(digits)) - origin_[row_.size()];
      if (place < 0 || place >= kMostCells)
        throw BrokenBfile(rows_.lines().place() + " has a position outside the `window`");
      digits = shifted = place.get_str();
    }
    const std::errc error = std::from_chars(digits.begin(), digits.end(), row_.emplace_back()).ec;
    if (error == std::errc()) continue;
    if (error == std::errc::result_out_of_range && row_.size() < rows_.fields().size())
      refuse_window(rows_.lines().place() + " has a coordinate past 2^64");
    throw BrokenBfile(
        fmt::format("{}: no table has the entry {}", rows_.lines().place(), in_quotes(field)));
  }
  return true;
}

TextLayout layout_of(const Claim& claim, const LongPoint& origin) {
  const std::size_t dimensions = claim.heaps;
  TextLayout layout{.origin = origin};
  NumberRows numbers(claim, origin);
  const RowReader& rows = numbers.rows();
  Point& last = layout.last;
  u64 blank_lines = 0;
  try {
    for (; numbers.next(); ++layout.rows) {
      check_not_stopped(claim.call.options().stop);
      const Point point = numbers.point(dimensions);
      if (layout.rows == 0) {
        layout.columns = numbers.row().size();
        layout.first = layout.low_corner = point;
      } else if (numbers.row().size() != layout.columns) {
        throw BrokenBfile(fmt::format("{} has {} numbers, and the lines before it {}",
                                      rows.lines().place(), numbers.row().size(), layout.columns));
      } else {
        layout.slices += rows.skipped().blank_lines > blank_lines ? 1U : 0U;
        layout.counting_up += point[0] == last[0] + 1 ? 1U : 0U;
        layout.ascending += point > last ? 1U : 0U;
      }
      blank_lines = rows.skipped().blank_lines;
      std::ranges::transform(layout.corner, point, layout.corner.begin(), std::ranges::max);
      std::ranges::transform(layout.low_corner, point, layout.low_corner.begin(), std::ranges::min);
      for (std::size_t axis = 0; layout.rows > 0 && layout.stride != 1 && axis < dimensions;
           ++axis) {
        const auto [low, high] = std::minmax(point.at(axis), last.at(axis));
        layout.stride = std::gcd(layout.stride, high - low);
      }
      for (const u64 number : numbers.row())
        layout.largest_number = std::max(layout.largest_number, number);
      last = point;
    }
  } catch (const BrokenBfile& broken) {
    layout.problem = broken.what();
    if (layout.rows == 0) layout.columns = rows.fields().size();
  }
  layout.names_values = names_values(rows, claim);
  return layout;
}

bool TextLayout::is_run_of_cells(const Claim& claim) const {
  mpz_class distance = 0;
  for (std::size_t axis = 0; axis < claim.heaps; ++axis) {
    const mpz_class side =
        claim.sizes.empty() ? corner.at(axis) + mpz_class(1) : mpz_class(claim.sizes[axis]);
    distance = distance * side + last.at(axis) - first.at(axis);
  }
  return ascending + 1 == rows && distance + 1 == rows;
}

bool TextLayout::is_window(const Claim& claim) const {
  const std::size_t dimensions = claim.heaps;
  if (!problem.empty() || columns != dimensions + 1 || ascending + 1 != rows) return false;
  mpz_class cells = 1;
  for (std::size_t axis = 0; axis < dimensions; ++axis)
    cells *= mpz_class((corner.at(axis) - low_corner.at(axis)) / std::max<u64>(stride, 1)) + 1;
  return cells == rows && !(is_run_of_cells(claim) && (claim.partial || first == Point{}));
}

void refuse_window(const std::string& evidence) {
  throw Refusal(evidence,
                "name that part with `window`, or add `partial` if only its start is missing; "
                "check does not read what `every` writes");
}

}  // namespace nimbit
