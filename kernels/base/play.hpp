// The convention by which a game is played, and the kind of value that is wanted of its positions.
#pragma once

namespace nimbit {

struct Play {
  bool grundy = false;  // Grundy values are wanted, and not only outcomes
  bool misere = false;  // a position that has no move is an N-position, with the Grundy value 1
};

}  // namespace nimbit
