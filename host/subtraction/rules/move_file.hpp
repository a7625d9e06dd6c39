// Move sets in files. A doubtful line is a Refusal that names it.
#pragma once

#include <variant>

#include "host/base/errors.hpp"
#include "host/subtraction/rules/move_set.hpp"

namespace nimbit {

// Reads one move from each line. Both readers keep the order, and skip the zero move with a note.
MoveSet read_move_file(const std::string& path, const Warn& warn);

// The terms of a b-file, as moves on one heap.
MoveSet read_terms_file(const std::string& path, const Warn& warn);

// The rules of a lattice game, which a MoveSet cannot hold.
struct SignedRules {
  std::vector<std::vector<i64>> rules;
  std::vector<std::string> notes{};
};

inline constexpr std::size_t kMostSignedDimensions = 16;

// As read_move_file, but a file may have negative entries, and more dimensions.
std::variant<MoveSet, SignedRules> read_rule_file(const std::string& path, const Warn& warn);

}  // namespace nimbit
