// Move sets in files. A doubtful line is a Refusal that names it.
#pragma once

#include "host/games/move_set.hpp"

namespace nimbit {

// One move a line. Both leave the moves in the file's order, and skip the zero move with a note.
MoveSet read_move_file(const std::string& path);

// The terms of a b-file, as moves on one heap.
MoveSet read_terms_file(const std::string& path);

}  // namespace nimbit
