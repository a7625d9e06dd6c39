// A finite description of all values of a subtraction game of two heaps (docs/verification.md).
//
// Far from the origin, most such games look like a fan. *Walls*, half-lines from the origin, cut
// the board into *sectors*, and each sector is tiled by one *pattern*, which repeats with a
// lattice. Along each wall runs a *strip* of constant width, which repeats along the wall. Both
// axes count as walls. The positions near the origin, the *core*, follow no such law and are not
// stored.
//
// This file says only what a description means. It is a guess until prove() has accepted it.
#pragma once

#include <string>
#include <vector>

#include "host/games/rules/finite_rules.hpp"

namespace nimbit::sectors {

// A Grundy value. Where only outcomes are described, it is 0 for P and 1 for N.
using Value = u8;
inline constexpr Value kOffBoard = 255;

// Within these limits, no arithmetic on a description overflows.
inline constexpr i64 kMostGrundyMoves = 61;  // a value is then one digit or letter
inline constexpr i64 kMostSectors = 256;
inline constexpr i64 kLongestWall = 1 << 18;    // as the sum of its entries
inline constexpr i64 kLargestCore = 1 << 18;    // also the largest sum of a move's entries
inline constexpr i64 kFurthestEdge = 1 << 30;   // of a strip, as an offset from its wall
inline constexpr i64 kLongestPeriod = 1 << 30;  // of a strip, as the sum of its entries
inline constexpr i64 kMostCells = 1 << 26;      // of one pattern or strip

// These two need a positive divisor.
constexpr i64 modulo(i64 a, i64 b) { return a % b + (a % b < 0 ? b : 0); }
constexpr i64 divide_down(i64 a, i64 b) { return a / b - (a % b < 0 ? 1 : 0); }

// A position, a move or a direction. The points with one sum form an *antidiagonal*.
struct Point {
  i64 x = 0;
  i64 y = 0;

  [[nodiscard]] i64 sum() const { return x + y; }

  bool operator==(const Point&) const = default;
  friend Point operator+(Point p, Point q) { return {p.x + q.x, p.y + q.y}; }
  friend Point operator-(Point p, Point q) { return {p.x - q.x, p.y - q.y}; }
  friend Point operator*(i64 factor, Point p) { return {factor * p.x, factor * p.y}; }
};

inline constexpr Point kXAxis{1, 0};
inline constexpr Point kYAxis{0, 1};

// "(3,5)"
std::string describe(Point p);

// How far p lies from the line through `wall`. It is positive on the side of the larger slopes.
inline i128 offset(Point wall, Point p) { return i128{wall.x} * p.y - i128{wall.y} * p.x; }

inline Point as_point(const Vec& x) { return {x[0], x[1]}; }

// The most antidiagonals that a move goes back.
i64 depth_of(const FiniteRules& rules);
// The most that a move changes the offset from this wall.
i64 reach_across(const FiniteRules& rules, Point wall);

// The lattice with the basis (width, 0) and (shift, height), where 0 <= shift < width. Every
// lattice of the plane has exactly one such basis, its Hermite normal form.
struct Lattice {
  i64 width = 1;
  i64 shift = 0;
  i64 height = 1;

  // Two points have the same cell exactly when they differ by a vector of the lattice.
  [[nodiscard]] std::size_t cell(Point p) const {
    const i64 moved = shift * modulo(divide_down(p.y, height), width);
    return static_cast<std::size_t>(modulo(p.y, height) * width + modulo(p.x - moved, width));
  }

  [[nodiscard]] bool contains(Point p) const { return cell(p) == 0; }

  // The least k > 0 for which the lattice contains k * direction.
  [[nodiscard]] i64 least_multiple(Point direction) const;

  bool operator==(const Lattice&) const = default;
};

struct Pattern {
  Lattice lattice;
  std::vector<Value> cells;  // width * height of them

  [[nodiscard]] Value at(Point p) const { return cells[lattice.cell(p)]; }

  bool operator==(const Pattern&) const = default;
};

// The points whose offset from the wall is at least `low` and below `high`. There may be none.
struct Strip {
  Point wall;  // in lowest terms
  i64 low = 0;
  i64 high = 0;
  i64 repeat = 1;              // the strip has the period repeat * wall
  std::vector<Value> cells{};  // `repeat` of them for each offset

  // For a point of the strip.
  [[nodiscard]] std::size_t cell(Point p) const {
    return static_cast<std::size_t>((offset(wall, p) - low) * repeat +
                                    modulo(divide_down(p.sum(), wall.sum()), repeat));
  }
};

struct Description {
  std::vector<Strip> strips;      // by rising slope, from the x-axis to the y-axis
  std::vector<Pattern> patterns;  // pattern i lies between the strips i and i + 1
  i64 core = 0;                   // the core is the positions with a smaller sum

  // The value of any point, if one strip and the patterns on its two sides filled the whole plane.
  // Beyond an axis, it is kOffBoard.
  [[nodiscard]] Value beside(std::size_t strip, Point p) const;

  // The value that is claimed for a position outside the core, with entries below 2^62.
  [[nodiscard]] Value at(Point p) const;
};

}  // namespace nimbit::sectors
