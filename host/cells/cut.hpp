// Streams that are made from the stream of a whole table.
#pragma once

#include "host/cells/view.hpp"

namespace nimbit {

// Keeps the cells of the view.
CellStream cut_out(const TableView& view, const CellStream& table);

// Turns Grundy values into 1 where they equal `value`, and 0 elsewhere.
CellStream select_value(const CellStream& grundy, u64 value);

inline constexpr const char* kSwappedState = "swapped";

// The table with its first axis and this one swapped. It has totals, and if the axis is the last,
// cells too, for which it keeps the whole table twice.
CellStream swap_axes(const CellStream& table, std::size_t axis);

}  // namespace nimbit
