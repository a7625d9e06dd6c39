// Positions and rules of any dimension, and the boxes that hold them.
#pragma once

#include <fmt/ranges.h>

#include <algorithm>
#include <string>
#include <vector>

#include "host/cells/box.hpp"

namespace nimbit {

using Vec = std::vector<i64>;

inline LongPoint widen(const Vec& x) { return {x.begin(), x.end()}; }

// Each entry has to fit.
inline Vec narrow(const LongPoint& x) {
  Vec entries(x.size());
  std::ranges::transform(x, entries.begin(), &mpz_class::get_si);
  return entries;
}

// The first vector is a Vec or a LongPoint.
template <class Vector>
Vector plus(Vector x, const Vec& y) {
  for (std::size_t axis = 0; axis < x.size(); ++axis) x[axis] += y[axis];
  return x;
}
template <class Vector>
Vector minus(Vector x, const Vec& y) {
  for (std::size_t axis = 0; axis < x.size(); ++axis) x[axis] -= y[axis];
  return x;
}

inline bool is_zero(const Vec& x) {
  return std::ranges::all_of(x, [](i64 entry) { return entry == 0; });
}

template <class Item>
void sort_unique(std::vector<Item>& items) {
  std::ranges::sort(items);
  items.erase(std::unique(items.begin(), items.end()), items.end());
}

// "(3,-5)"
inline std::string describe(const Vec& x) { return fmt::format("({})", fmt::join(x, ",")); }
inline std::string describe(const LongPoint& x) { return '(' + join_digits(x, ",") + ')'; }

// Counts the cells of a box, in a double so that the count cannot overflow.
inline double volume(const Vec& sizes) {
  double cells = 1;
  for (const i64 size : sizes) cells *= static_cast<double>(size);
  return cells;
}

// How many cells apart neighbours along each axis are in C order, for a box of under 2^63 cells.
inline Vec strides_of(const Vec& sizes) {
  Vec strides(sizes.size(), 1);
  for (std::size_t axis = sizes.size() - 1; axis > 0; --axis) {
    strides[axis - 1] = strides[axis] * sizes[axis];
  }
  return strides;
}

inline u64 cell_at(const Vec& x, const Vec& sizes) {
  i64 cell = 0;
  for (std::size_t axis = 0; axis < x.size(); ++axis) cell = cell * sizes[axis] + x[axis];
  return static_cast<u64>(cell);
}

inline Vec position_at(u64 cell, const Vec& sizes) {
  Vec x(sizes.size());
  for (std::size_t axis = x.size(); axis-- > 0; cell /= static_cast<u64>(sizes[axis])) {
    x[axis] = static_cast<i64>(cell % static_cast<u64>(sizes[axis]));
  }
  return x;
}

// Steps to the next position in C order. After the last it goes back to 0, and returns false.
inline bool advance(Vec& x, const Vec& sizes) {
  for (std::size_t axis = x.size(); axis-- > 0; x[axis] = 0) {
    if (++x[axis] < sizes[axis]) return true;
  }
  return false;
}

template <class Visit>
void for_each_cell(const Vec& sizes, Visit visit) {
  Vec x(sizes.size());
  do {
    visit(x);
  } while (advance(x, sizes));
}

// The last position of the box, which is its largest along every axis.
inline Vec corner_of(Vec sizes) {
  for (i64& size : sizes) --size;
  return sizes;
}

}  // namespace nimbit
