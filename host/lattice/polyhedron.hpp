// Sets of integer points that linear inequalities cut out, and the questions that isl answers about
// them. All of it is exact.
#pragma once

#include <memory>
#include <optional>

#include "host/lattice/vectors.hpp"

struct isl_basic_set;

namespace nimbit::lattice {

// The points y with form . y + constant >= 0.
struct HalfSpace {
  Vec form;
  mpz_class constant;

  // The other integer points.
  [[nodiscard]] HalfSpace opposite() const;

  // The points y for which y + offset is in this one.
  [[nodiscard]] HalfSpace before(const BigVec& offset) const;

  [[nodiscard]] bool holds(const BigVec& y) const { return before(y).constant >= 0; }
};

// It belongs to the thread that made it. A question that takes isl very long is Undecided.
class Polyhedron {
 public:
  // N^d.
  explicit Polyhedron(std::size_t dimensions);

  [[nodiscard]] Polyhedron cut(const HalfSpace& half) const;

  // Of integer points, as are the others.
  [[nodiscard]] bool is_empty() const;

  // For one that is not empty: the first in lexicographic order.
  [[nodiscard]] BigVec least_point() const;

  // For one that is bounded.
  [[nodiscard]] std::vector<BigVec> points() const;

  // The least value of the form over the rational points, rounded down. There has to be one.
  [[nodiscard]] mpz_class lower_bound(const Vec& form) const;

 private:
  explicit Polyhedron(isl_basic_set* set);

  std::shared_ptr<isl_basic_set> set_;
};

// The positive integer coefficients of least sum that make a form positive on every rule.
std::optional<BigVec> least_positive_form(std::size_t dimensions, const std::vector<Vec>& rules);

}  // namespace nimbit::lattice
