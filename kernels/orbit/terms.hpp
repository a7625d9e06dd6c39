// The terms of many orbits at once. A modular power reaches any term, so orbits are cut into short
// pieces that do not depend on each other.
#pragma once

#include <memory>
#include <span>

#include "kernels/orbit/statistics.hpp"

namespace nimbit {

struct OrbitPiece {
  static constexpr u32 kLongest = 256;

  u64 m;
  u64 first;  // the index of its first term
  u32 count;
  u32 place;  // of that term in the result

  NIMBIT_HD void walk(u64* terms) const {
    u64 term = orbit_term(m, first);
    for (u32 i = 0; i < count; ++i, term = orbit_step(m, term)) terms[place + i] = term;
  }
};

// One thread's workspace.
class TermEngine {
 public:
  virtual ~TermEngine() = default;

  virtual void fill(std::span<const OrbitPiece> pieces, std::span<u64> terms) {
    for (const OrbitPiece& piece : pieces) piece.walk(terms.data());
  }
};

namespace cuda {

// For at most this many terms in a call.
std::unique_ptr<TermEngine> make_term_engine(u64 most_terms);

}  // namespace cuda
}  // namespace nimbit
