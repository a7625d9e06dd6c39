// Move sets in files. Both readers skip the zero move with a note, and throw a Refusal that names
// any line that they cannot read.
#pragma once

#include "host/games/rules/notation.hpp"

namespace nimbit {

// Reads one move from each row.
WrittenRules read_move_file(const std::string& path);

// The terms of a b-file, as the first moves of a game on one heap.
WrittenRules read_terms_file(const std::string& path);

}  // namespace nimbit
