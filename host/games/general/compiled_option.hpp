// An option of a rule as formulas, and the bounds on its variables that interval arithmetic gives.
#pragma once

#include "host/games/rules/position_rule.hpp"
#include "host/games/rules/vectors.hpp"
#include "kernels/rows/intervals.hpp"

namespace nimbit::general {

// A range for each input of an option.
using Region = std::vector<Interval>;

struct CompiledOption {
  // No position may have more members in one family.
  static constexpr u64 kMostMembers = u64{1} << 27;

  CompiledOption(PositionRule::Option option, std::size_t heaps);

  [[nodiscard]] bool is_family() const { return written.inputs.size() > dimensions; }

  // A *member* is the option with one value for each of its variables. Returns the region of all
  // members, for the positions from `least` to `greatest` along each axis.
  [[nodiscard]] Region all_members(const Vec& least, const Vec& greatest) const;

  // Whether it is plain that no member in the region exists.
  [[nodiscard]] bool is_empty(const Region& region) const;

  // Lowers the last value of each variable, without losing a member that exists. Returns the number
  // of members that are left for each position, which may be infinite. The bounds are not tight.
  double tighten(Region& region) const;

  // Throws BadRule. `region` gives the position, and the variables that have one value.
  [[noreturn]] void refuse(const Region& region, std::string_view problem,
                           const std::string& hint) const;
  [[noreturn]] void refuse_unbounded(const Region& region) const;

  PositionRule::Option written;
  std::size_t dimensions;

  // A member exists if each guard is 0 and no entry is negative. The guards are the negated
  // condition, and the remainder of each entry that is a fraction. The entries round down.
  std::vector<Formula> guards;
  std::vector<Formula> entries;  // of one part after the other

 private:
  void tighten_variable(Region& region, Interval& range) const;  // `range` is one of the region
};

// A bound on the number of options of any position in the box, and so on its Grundy value. Throws
// BadRule if a family has no bound at some position.
u64 most_options(const PositionRule& rule, const Vec& box);

}  // namespace nimbit::general
