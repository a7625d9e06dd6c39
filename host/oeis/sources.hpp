// The ways in which a catalogued job gives terms.
#pragma once

#include "host/games/subtraction/fill/table.hpp"
#include "host/oeis/bfile.hpp"
#include "host/orbit/sweep_source.hpp"

namespace nimbit {

// A job of `sweep` or `orders`. Its range is continued as far as the terms need.
class SweptTerms {
 public:
  explicit SweptTerms(const EntryWords& words);

  [[nodiscard]] SequenceTraits traits() const;
  [[nodiscard]] const SweepJob& job() const { return job_; }  // with the range as it is written

  BfileResult write(const Sequence& sequence, Extent extent, SweepOptions options, Output& output,
                    Part part) const;

 private:
  [[nodiscard]] std::optional<mpz_class> term_at(u64 argument) const;  // if the argument decides it
  [[nodiscard]] u64 last_argument_up_to(u64 bound) const;

  SweepJob job_;
  Picker picker_;
};

// For a job with {n}: a summary of `sweep`, `orders` or `census`, or the first row of a sweep.
BfileResult write_term_by_term(const Sequence& sequence, Window indices,
                               const SweepOptions& options, Output& output);

// Positions of a game of one heap, in order.
struct Positions {
  enum class Kind : u8 {
    kAll,
    kNonzero,
    kMisere,
    kFirstOfEachValue
  };  // all but one are P-positions

  std::string game;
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

// Two refusals that several sources share.
[[noreturn]] void refuse_upto(const Sequence& sequence);
[[noreturn]] void refuse_empty(const Sequence& sequence, u64 bound);

void check_limits(Counts source, u64 n);  // a Refusal if a(n) is too large to compute

// Counts plane partitions or graphs by a product formula. Early terms are compared with an
// independent count.
BfileResult write_counts(Counts source, Window indices, const SweepOptions& options,
                         Output& output);

// For a number of terms, it fills ever larger tables, and writes the new terms after each.
BfileResult write_positions(const Positions& source, u64 offset, Extent extent,
                            const TableOptions& options, Output& output);

// The P-positions of Wythoff's game are (floor(n phi), floor(n phi) + n) and their mirror images,
// where phi is the golden ratio, so no table is needed.
// The reference checks the formula by playing the game: for the first 2^20 terms, or with `verify`
// cross or full, for all of them.
BfileResult write_wythoff_terms(WythoffPairs source, u64 offset, Extent extent,
                                const RunOptions& options, Output& output);

}  // namespace nimbit
