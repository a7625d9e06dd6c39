#include "host/cells/view.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <numeric>

#include "host/base/machine.hpp"
#include "host/base/numbers.hpp"

namespace nimbit {
namespace {

std::vector<std::string_view> entries_of(std::string_view vector) {
  if (vector.starts_with('(') && vector.ends_with(')'))
    vector = vector.substr(1, vector.size() - 2);
  return split(vector, ",");
}

}  // namespace

TableView::TableView(const std::vector<u64>& sizes)
    : names_(axis_names(sizes.size())), counts_(sizes), kept_(sizes.size()) {
  count_cells(sizes);
  std::iota(kept_.begin(), kept_.end(), 0);
}

void TableView::slice(std::string_view text) {
  for (const std::string_view part : split(text, ",")) {
    const auto sides = split(part, "=");
    const auto axis = std::ranges::find_if(kept_, [&](std::size_t a) {
      return sides[0] == names_[a] || sides[0] == fmt::format("x{}", a + 1);
    });
    if (sides.size() != 2 || axis == kept_.end()) {
      throw Refusal(fmt::format("`slice` {} is not a place on an axis", in_quotes(text)),
                    fmt::format("write {}=0, naming each of {} at most once", names_.back(),
                                fmt::join(names_, ", ")));
    }
    first_[*axis] = parse_number(sides[1], "`slice`", {0, counts_[*axis] - 1});
    counts_[*axis] = 1;
    kept_.erase(axis);
  }
  if (kept_.empty())
    throw Refusal(fmt::format("`slice` {} leaves no axis", in_quotes(text)), "fix fewer");
}

void TableView::window(std::string_view text) {
  const auto ranges = split(text, ",");
  if (ranges.size() != kept_.size() || !std::ranges::all_of(ranges, is_range)) {
    throw Refusal(fmt::format(
        "`window` {} needs a range for each of the picture's {} axes, as in 0..99,500..599",
        in_quotes(text), kept_.size()));
  }
  for (std::size_t i = 0; i < ranges.size(); ++i) {
    const Range range = parse_range(ranges[i], "`window`", {0, counts_[kept_[i]] - 1});
    first_[kept_[i]] = range.first;
    counts_[kept_[i]] = range.last - range.first + 1;
  }
}

void TableView::every(std::string_view text) {
  stride_ = parse_number(text, "`every`", {1, kMostCells});
}

void TableView::line(std::string_view text) {
  const auto halves = split(text, ":");
  const auto start = entries_of(halves[0]);
  const auto steps = entries_of(halves.back());
  if (halves.size() != 2 || start.size() != kept_.size() || steps.size() != kept_.size()) {
    throw Refusal(
        fmt::format("`line` {} needs a start and a step of {} entries each, as in X,Y:DX,DY",
                    in_quotes(text), kept_.size()));
  }
  Point step{};
  length_ = kMaxU64;
  for (std::size_t i = 0; i < kept_.size(); ++i) {
    const std::size_t axis = kept_[i];
    const bool falls = steps[i].starts_with('-');
    first_[axis] = parse_number(start[i], "the start of `line`", {0, counts_[axis] - 1});
    const u64 size =
        parse_number(steps[i].substr(falls ? 1 : 0), "the step of `line`", {0, kMostCells});
    if (size != 0)
      length_ =
          std::min(length_, (falls ? first_[axis] : counts_[axis] - 1 - first_[axis]) / size + 1);
    step[axis] = falls ? 0 - size : size;
  }
  if (length_ == kMaxU64)
    throw Refusal(fmt::format("`line` {} has the step 0, and would not end", in_quotes(text)));
  for (std::size_t axis = 0; axis < counts_.size(); ++axis)
    last_[axis] = first_[axis] + (length_ - 1) * step[axis];
  is_line_ = true;
}

void TableView::square() {
  counts_[kept_[0]] = counts_[kept_[1]] = std::min(counts_[kept_[0]], counts_[kept_[1]]);
}

std::vector<u64> TableView::box() const {
  std::vector<u64> sizes;
  sizes.reserve(counts_.size());
  for (std::size_t axis = 0; axis < counts_.size(); ++axis) {
    sizes.push_back(is_line_ ? std::max(first_[axis], last_[axis]) + 1
                             : first_[axis] + counts_[axis]);
  }
  return sizes;
}

// Appends the block's cells that are in the view. The view ends where `box` does, on every axis.
void TableView::copy_region(const CellBlock& block, const std::vector<u64>& box,
                            BlockBuilder& builder) const {
  const u64 columns = box.back();
  for (u64 row_start = block.first() - block.first() % columns; row_start < block.end();
       row_start += columns) {
    const Point start = position_of(row_start, box);
    const auto is_kept = [&](u64 at, u64 first) {
      return at >= first && (at - first) % stride_ == 0;
    };
    if (!std::equal(start.data(), &start[box.size() - 1], first_.data(), is_kept)) continue;
    const u64 origin = row_start + first_[box.size() - 1];
    const u64 first = origin + round_up(minus_or_zero(block.first(), origin), stride_);
    const u64 end = std::min(block.end(), row_start + columns);
    if (stride_ == 1) builder.append(block, first, minus_or_zero(end, first));
    for (u64 cell = first; stride_ > 1 && cell < end; cell += stride_)
      builder.append(block, cell, 1);
  }
}

CellStream TableView::apply_line(const CellStream& table) const {
  const TableShape shape{{length_}, {"k"}, table.shape.grundy, table.shape.largest_value};
  const u64 start = cell_of(first_, box());
  const u64 end = cell_of(last_, box());
  // A line that runs against C order gets its first cell last, so all its cells are buffered.
  const u64 waiting = end < start ? length_ : 0;
  require_memory(static_cast<double>(waiting) * shape.digits() / 8, "a line with a falling step",
                 "let it rise");
  const auto run = [=, length = length_](const BlockSink& sink) {
    const u64 lowest = std::min(start, end);
    const u64 stride = length == 1 ? 1 : (std::max(start, end) - lowest) / (length - 1);
    BlockBuilder builder(shape, sink, table.journal);
    CellBlock reversed(0, waiting, shape.digits());
    u64 k = 0;
    const SavedState kept(table.journal, "line", [&](Archive& archive) {
      archive(k);
      archive.words(reversed.words());
    });
    Report report = table.run([&](const CellBlock& block) {
      for (; k < length && lowest + k * stride < block.end(); ++k) {
        if (waiting == 0) {
          builder.append(block, lowest + k * stride, 1);
        } else {
          reversed.set(length - 1 - k, block.value(lowest + k * stride));
        }
      }
    });
    builder.append(reversed, 0, waiting);
    return report;
  };
  return {shape, run, table.journal};
}

CellStream TableView::apply(const CellStream& table) const {
  if (is_line_) return apply_line(table);
  if (first_ == Point{} && kept_.size() == counts_.size() && stride_ == 1) return table;
  TableShape shape{{}, {}, table.shape.grundy, table.shape.largest_value};
  for (const std::size_t axis : kept_) {
    shape.sizes.push_back(divide_up(counts_[axis], stride_));
    shape.axes.push_back(names_[axis]);
  }
  return {shape,
          [view = *this, table, shape](const BlockSink& sink) {
            BlockBuilder builder(shape, sink, table.journal);
            return table.run([&](const CellBlock& block) {
              view.copy_region(block, table.shape.sizes, builder);
            });
          },
          table.journal};
}

}  // namespace nimbit
