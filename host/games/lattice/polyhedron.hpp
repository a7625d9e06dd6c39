// Sets of integer points defined by linear inequalities, in exact arithmetic by the isl library.
#pragma once

#include <memory>
#include <optional>

#include "host/games/rules/vectors.hpp"

struct isl_basic_set;

namespace nimbit::lattice {

// The points y with form . y + constant >= 0.
struct HalfSpace {
  Vec form;
  mpz_class constant;

  // The complement among the integer points.
  [[nodiscard]] HalfSpace opposite() const;

  // The points y for which y + offset lies in this half-space.
  [[nodiscard]] HalfSpace before(const LongPoint& offset) const;

  [[nodiscard]] bool holds(const LongPoint& y) const { return before(y).constant >= 0; }
};

HalfSpace at_least(std::size_t dimensions, std::size_t axis, const mpz_class& bound);

// The counted work of cutting a polyhedron and testing both parts for points.
inline constexpr u64 kStepsForAPolyhedron = 100'000;

// Use it only on the thread that made it. A query that takes isl too long throws Undecided.
class Polyhedron {
 public:
  explicit Polyhedron(std::size_t dimensions);  // all of N^d

  [[nodiscard]] Polyhedron cut(const HalfSpace& half) const;
  [[nodiscard]] bool is_empty() const;  // whether it has no integer point

  // The lexicographically first integer point. The polyhedron must not be empty.
  [[nodiscard]] LongPoint least_point() const;

  [[nodiscard]] std::vector<LongPoint> points() const;  // the polyhedron must be bounded

  // The minimum of the form over the rational points, rounded down. The minimum must exist.
  [[nodiscard]] mpz_class lower_bound(const Vec& form) const;

 private:
  explicit Polyhedron(isl_basic_set* set);

  std::shared_ptr<isl_basic_set> set_;
};

// The positive integer coefficients of least sum that make a form positive on every rule.
std::optional<LongPoint> least_positive_form(std::size_t dimensions, const std::vector<Vec>& rules);

}  // namespace nimbit::lattice
