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
};

struct BfileResult {
  u64 terms;
  Report report;
  u64 longest_term = 0;  // in digits, if terms may pass 128 bits
};

// What a report on the sequence counts, in the plural.
const char* unit_of(const Sequence& sequence);

// Whether the terms come from a range of m or n, which can be cut into parts. A game's do not.
bool has_parts(const Sequence& sequence);

// Whether a run can save checkpoints. A game with infinitely many moves cannot.
bool is_resumable(const Sequence& sequence);

// For a sequence that lists numbers, each part's indices start again at the offset. For a sequence
// that has no parts, part 1 gets all the terms.
BfileResult write_bfile(const Sequence& sequence, Extent extent, const SweepOptions& options,
                        Output& output, Part part = {});

// Writes a table's first `terms` cells as a b-file from index 0, by antidiagonals for two heaps.
Report write_table_terms(const TableMaker& maker, u64 terms, unsigned threads, Output& output);

}  // namespace nimbit
