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
  RunReport report;
  u64 longest_term = 0;  // in digits, if terms may pass 128 bits
};

// What a report on the sequence counts, in the plural.
const char* unit_of(const Sequence& sequence);

// Whether the terms come from a range of m or n, which can be cut into parts. A game's do not.
bool has_parts(const Sequence& sequence);

// Whether a run can save its state, as it cannot for a game of infinitely many moves.
bool is_resumable(const Sequence& sequence);

// In a part of a sequence that lists numbers, the indices begin anew. If the sequence has no parts,
// the first is all of it.
BfileResult write_bfile(const Sequence& sequence, Extent extent, const SweepOptions& options,
                        Output& output, Part part = {});

// The first `terms` cells of a table from index 0: of one heap, or by antidiagonals, of two.
RunReport write_table_terms(const TableMaker& maker, u64 terms, unsigned threads, Output& output);

}  // namespace nimbit
