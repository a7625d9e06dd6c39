// Lists the options of positions, as keys. A position's options depend on no value, so they can be
// listed for a *column* of a few hundred positions at once, before any of those has its value.
#pragma once

#include <memory>

#include "host/base/deadline.hpp"
#include "host/games/general/store.hpp"
#include "host/games/rules/finite_rules.hpp"
#include "host/games/rules/position_rule.hpp"

namespace nimbit::general {

// Thrown where a rule does not define a game: for a cycle, for play without end, or for an option
// that has no value.
class BadRule : public Refusal {
 public:
  using Refusal::Refusal;
};

// Position i of a column has the key first_key + i * stride, modulo 2^64. A column of several
// positions lies in the box of the store.
struct Column {
  static constexpr std::size_t kLongest = 512;

  u64 first_key = 0;
  u64 stride = 1;
  std::size_t count = 1;
  Vec start{};  // the first position
  Vec step{};   // from each position to the next. A rule's column runs in C order instead

  [[nodiscard]] u64 key(std::size_t i) const { return first_key + i * stride; }
};

// The key kNoOption stands for a member that does not exist.
struct OptionKeys {
  // The members of one family or sum, for each position after those for the position before.
  struct Group {
    std::array<std::vector<u64>, PositionRule::kMostParts> parts;  // the second is only for a sum
    std::vector<u32> ends;  // the members of position i are those from ends[i] up to ends[i + 1]
  };

  // The members of a family at one position, where the keys of each part are evenly spaced.
  struct Run {
    std::array<u64, PositionRule::kMostParts> firsts{kValues, kValues};
    std::array<u64, PositionRule::kMostParts> steps{};  // modulo 2^64
    u64 count = 0;
    u64 greatest = 0;  // of the keys
  };

  std::size_t count = 0;     // the positions that were listed, which may not be the whole column
  std::size_t pitch = 0;     // the length of the whole column
  std::vector<u64> singles;  // for each option that is no family or sum, a key for each position
  std::vector<Run> runs;     // as `singles`; a family that has runs has an empty group
  std::vector<Group> groups;
  bool stays_in_box = true;  // no key of `singles` is past those of the box
};

class OptionLister {
 public:
  virtual ~OptionLister() = default;

  // Throws BadRule. The work is counted on the deadline.
  virtual void list(const Column& column, const Deadline& deadline, OptionKeys& keys) = 0;
};

// The store has to outlive the lister. For a lattice game, the store's limits are its box.
std::unique_ptr<OptionLister> lister_of(const FiniteRules& game, const Store& store);
std::unique_ptr<OptionLister> lister_of(const PositionRule& rule, const Store& store);

}  // namespace nimbit::general
