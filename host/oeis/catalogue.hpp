// The OEIS sequences that nimbit can write.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <variant>

#include "kernels/orbit/statistics.hpp"

namespace nimbit {

// a(n) is a statistic of m = n + shift.
struct StatOfM {
  StatKind stat;
  u64 shift;
};

// The numbers scale * m - less, for the m with a full orbit that pass `keep`, in order.
struct FullOrbits {
  u64 scale;
  u64 less;
  bool (*keep)(u64 m);
};

// a(n) is the term b(n) of the orbit of m.
struct OrbitOf {
  u64 m;
};

// a(n) is the Grundy value of n, or for two heaps, of cell n by antidiagonals.
struct GrundyValues {
  std::string_view game;
};

// Positions of a game of one heap, in order.
struct Positions {
  enum class Kind : u8 {
    kAll,  // the P-positions
    kNonzero,
    kMisere,
    kFirstOfEachValue,
  };

  std::string_view game;
  Kind kind;
};

// The P-positions (x,y) of Wythoff's game, of which each x has one.
enum class WythoffPairs : u8 {
  kSmallerHeap,  // of those with x < y
  kLargerHeap,
  kPartner,  // the y for each x
};

// a(n) counts objects of size n, or for a triangle, of the size that n's row stands for.
struct Counts {
  enum class Kind : u8 {
    kPlanePartitions,  // in a cube of side n, or 2n where the class needs an even one
    kGraphs,           // connected and non-crossing
    kGraphsByEdges,
  };

  Kind kind;
  u8 symmetry = 1;  // the class of the plane partitions
};

struct Sequence {
  std::string_view name;
  u64 offset;
  std::variant<StatOfM, FullOrbits, OrbitOf, GrundyValues, Positions, WythoffPairs, Counts> source;
  std::string_view description;
};

std::span<const Sequence> catalogue();

// All three take "A137605", "a137605", "b137605" or "137605". For anything else they give an empty
// string, null and a Refusal.
std::string a_number_of(std::string_view name);
const Sequence* look_up(std::string_view name);
const Sequence& find_sequence(std::string_view name);

}  // namespace nimbit
