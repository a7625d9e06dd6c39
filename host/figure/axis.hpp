// An axis of a figure, and its ticks. Its numbers may have any length, so that a table shows its
// true coordinates even where a double could not tell two cells apart.
#pragma once

#include <gmpxx.h>

#include <string>
#include <vector>

#include "kernels/base/integers.hpp"

namespace nimbit::figure {

mpz_class rounded_down(const mpz_class& number, const mpz_class& step);

// The least of 1, 2, 5, 10, 20, ... that cuts `span` into at most `parts` parts.
mpz_class round_step(const mpz_class& span, u32 parts);

// A line of text, with a raised exponent at its end.
struct Label {
  std::string text;
  std::string exponent{};

  bool operator==(const Label&) const = default;
};

struct Tick {
  double place;  // from 0 to 1 along the axis
  Label label;   // empty for a minor tick
};

struct Axis {
  std::string name;
  mpz_class first = 0;
  mpz_class last = 0;

  // The axis reaches half a cell past both ends. One for points has 0, and gets a small margin.
  mpz_class cell = 0;

  bool log = false;          // `first` then has to be positive
  u32 decimals = 0;          // all its numbers are in units of 10^-decimals
  bool is_baseline = false;  // bars stand on `first`, so there is no margin below it

  // Where a number lies, from 0 to 1.
  [[nodiscard]] double place(const mpz_class& number) const;
  [[nodiscard]] double place_of_log(double decimal_log) const;
};

// A panel's height over its width, so that cells are square unless the panel would be very flat or
// very tall.
double aspect_of(const Axis& x, const Axis& y);

struct Ruler {
  Label title;  // the axis's name, less the offset that its labels leave out, if there is one
  std::vector<Tick> ticks;
};

// It has at most about `most_labels` labelled ticks, at round numbers.
Ruler ruler_of(const Axis& axis, u32 most_labels);

}  // namespace nimbit::figure
