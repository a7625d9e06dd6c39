// Writes a catalogued sequence as a b-file, in the OEIS's strict form.
#pragma once

#include "host/cells/stream.hpp"
#include "host/oeis/catalogue.hpp"
#include "host/orbit/sweep.hpp"

namespace nimbit {

struct Extent {
  enum class Kind : u8 {
    kTerms,
    kUpTo,  // all terms up to `limit`, for a sequence that lists numbers
  };

  Kind kind;
  u64 limit;
  u64 unwanted = 0;  // the first terms, which are left out where that saves work

  // With kTerms, a sequence that lists numbers is searched only up to here, and may then end early.
  u64 bound = kMaxU64;
};

struct BfileResult {
  u64 terms;
  Report report;
  u64 longest_term = 0;  // in digits, if terms may pass 128 bits
};

// What follows from a sequence's job, before it is run.
struct SequenceTraits {
  const char* unit;   // what a report counts, in the plural
  bool has_parts;     // the terms come from a range that can be cut into parts. A game's do not
  bool restarts;      // in each part, the indices start again at the offset
  bool is_resumable;  // a run can save checkpoints

  // False if large terms have no second method, so that even `verify` full checks only the first.
  bool can_verify_all = true;
};

SequenceTraits traits_of(const Sequence& sequence);

// For a sequence that has no parts, part 1 gets all the terms. `output` gets whole lines.
BfileResult write_bfile(const Sequence& sequence, Extent extent, const SweepOptions& options,
                        Output& output, Part part = {});

// Writes a table's first `terms` cells as a b-file from index 0, by antidiagonals for two heaps.
Report write_table_terms(const TableMaker& maker, u64 terms, unsigned threads, Output& output);

}  // namespace nimbit
