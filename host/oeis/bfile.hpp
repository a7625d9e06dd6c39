// Writes a catalogued sequence as a b-file, in the OEIS's strict form.
#pragma once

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
};

struct BfileResult {
  u64 terms;
  RunReport report;
};

// What a report on the sequence counts, in the plural.
const char* unit_of(const Sequence& sequence);

BfileResult write_bfile(const Sequence& sequence, Extent extent, const SweepOptions& options,
                        Output& output);

}  // namespace nimbit
