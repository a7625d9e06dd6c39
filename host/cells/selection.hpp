// Evenly spaced cells of a table, however far out: a box, every N-th cell of one, or a line.
#pragma once

#include "host/cells/box.hpp"

namespace nimbit {

// The cells origin + i0 * runs[0].step + i1 * runs[1].step + ..., in C order of the indexes.
struct Selection {
  struct Run {
    LongPoint step;  // an entry may be negative, and no two runs move along the same axis
    mpz_class count;
  };

  LongPoint origin;
  std::vector<Run> runs;  // at least one

  static Selection whole(const LongPoint& sides);

  [[nodiscard]] LongPoint counts() const;
  [[nodiscard]] mpz_class cells() const;

  // Where the cell with this number in C order lies.
  [[nodiscard]] LongPoint position(mpz_class cell) const;

  // Keeps `count` indexes of one run, from `first` on.
  void narrow(std::size_t run, const mpz_class& first, const mpz_class& count);
};

}  // namespace nimbit
