#include "host/cells/view.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <numeric>

#include "host/base/numbers.hpp"
#include "host/base/parser.hpp"

namespace nimbit {

TableView::TableView(const LongPoint& sides)
    : names_(axis_names(sides.size())), first_(sides.size()), counts_(sides), kept_(sides.size()) {
  std::iota(kept_.begin(), kept_.end(), 0);
}

std::optional<std::size_t> TableView::axis_named(std::string_view name) const {
  for (const std::vector<std::string>& names : {names_, axis_names(names_.size())}) {
    if (const auto found = std::ranges::find(names, name); found != names.end())
      return found - names.begin();
  }
  for (std::size_t axis = 0; axis < names_.size(); ++axis) {
    if (name == fmt::format("x{}", axis + 1) || (name == "n" && names_.size() == 1)) return axis;
  }
  return std::nullopt;
}

void TableView::slice(std::string_view text) {
  for (const std::string_view part : split(text, ",")) {
    const auto sides = split(part, "=");
    const auto axis = std::ranges::find(kept_, axis_named(sides[0]).value_or(names_.size()));
    if (sides.size() != 2 || axis == kept_.end()) {
      throw Refusal(fmt::format("`slice` {} is not a place on an axis", in_quotes(text)),
                    fmt::format("write {}=0, naming each of {} at most once", names_.back(),
                                fmt::join(names_, ", ")));
    }
    first_[*axis] = parse_long_number(sides[1], "`slice`", {0, counts_[*axis] - 1});
    counts_[*axis] = 1;
    kept_.erase(axis);
  }
  if (kept_.empty())
    throw Refusal(fmt::format("`slice` {} leaves no axis", in_quotes(text)), "fix fewer");
}

void TableView::window(std::string_view text) {
  const auto ranges = split(text, ",");
  if (ranges.size() != kept_.size() || !std::ranges::all_of(ranges, is_range)) {
    throw Refusal(
        fmt::format("`window` {} needs a range for each of the {} axes, as in 0..99,500..599",
                    in_quotes(text), kept_.size()));
  }
  for (std::size_t i = 0; i < ranges.size(); ++i) {
    const LongRange range = parse_long_range(ranges[i], "`window`", {0, counts_[kept_[i]] - 1});
    first_[kept_[i]] = range.first;
    counts_[kept_[i]] = range.last - range.first + 1;
  }
  has_window_ = true;
}

void TableView::every(std::string_view text) {
  stride_ = parse_long_number(text, "`every`", {1, longest_side()});
}

void TableView::line(std::string_view text) {
  const auto halves = split(text, ":");
  const auto start = parse_vectors(halves[0], "the start of `line`", {}, true);
  const auto steps = parse_vectors(halves.back(), "the step of `line`", {}, true);
  const auto fits = [&](const std::vector<LongPoint>& vectors) {
    return vectors.size() == 1 && vectors[0].size() == kept_.size();
  };
  if (halves.size() != 2 || !fits(start) || !fits(steps)) {
    throw Refusal(
        fmt::format("`line` {} needs a start and a step of {} entries each, as in X,Y:DX,DY",
                    in_quotes(text), kept_.size()));
  }
  LongPoint origin = first_;
  LongPoint step(first_.size());
  std::optional<mpz_class> length;
  for (std::size_t i = 0; i < kept_.size(); ++i) {
    const std::size_t axis = kept_[i];
    const LongRange room{first_[axis], first_[axis] + counts_[axis] - 1};
    origin[axis] = within(room, start[0][i], "the start of `line`", halves[0]);
    step[axis] =
        within({-longest_side(), longest_side()}, steps[0][i], "the step of `line`", halves[1]);
    const bool falls = step[axis] < 0;
    if (step[axis] == 0) continue;
    const mpz_class fitting = ((falls ? room.first : room.last) - origin[axis]) / step[axis] + 1;
    length = std::min(length.value_or(fitting), fitting);
  }
  if (!length)
    throw Refusal(fmt::format("`line` {} has the step 0, and would not end", in_quotes(text)));
  line_ = {origin, {{step, *length}}};
}

void TableView::square() {
  counts_[kept_[0]] = counts_[kept_[1]] = std::min(counts_[kept_[0]], counts_[kept_[1]]);
}

Selection TableView::selection() const {
  if (line_) return *line_;
  Selection cells{first_, {}};
  for (const std::size_t axis : kept_) {
    cells.runs.push_back({LongPoint(first_.size()), (counts_[axis] + stride_ - 1) / stride_});
    cells.runs.back().step[axis] = stride_;
  }
  return cells;
}

LongPoint TableView::long_box() const {
  LongPoint sides = line_ ? line_->position(line_->cells() - 1) : first_;
  for (std::size_t axis = 0; axis < sides.size(); ++axis) {
    if (line_) sides[axis] = std::max(sides[axis], line_->origin[axis]);
    sides[axis] += line_ ? 1 : counts_[axis];
  }
  return sides;
}

TableShape TableView::shape(bool grundy, u64 largest_value) const {
  TableShape shape{short_sides(selection().counts()), {}, grundy, largest_value};
  if (line_) {
    shape.axes = {"k"};
    return shape;
  }
  for (const std::size_t axis : kept_) {
    shape.axes.push_back(axis_names(names_.size())[axis]);
    if (has_window_) shape.origin.push_back(first_[axis]);
  }
  if (has_window_) shape.stride = stride_;
  return shape;
}

}  // namespace nimbit
