// Most families have one variable, and their entries and conditions are linear in it. The keys of
// their members at one position are then evenly spaced, and follow from the formulas' values at
// two consecutive values of the variable.
#pragma once

#include "host/games/general/options.hpp"
#include "kernels/rows/cpu/values.hpp"

namespace nimbit::general {

struct LinearOption {
  // Returns linear options that together have the members of this one, or none. A minimum or a
  // maximum of two linear sides makes an option for each side.
  static std::vector<LinearOption> pieces_of(const PositionRule::Option& option,
                                             std::size_t dimensions);

  // `values` has a column for each formula. For position i, its row 2i is for the variable's first
  // value, and the next row for the second. Returns false if the run is endless or leaves the box.
  bool find_run(std::span<const cpu::Values* const> values, std::size_t i, const Vec& box,
                OptionKeys::Run& run) const;

  // A member exists if none of these is negative. The entries of its parts come last.
  std::vector<Formula> formulas;
  std::size_t first_entry = 0;
  std::vector<bool> is_nim_heap;  // for each part
};

}  // namespace nimbit::general
