// Writes the terms of one orbit. A modular power reaches any term, so threads can split the work.
#pragma once

#include "host/io/output.hpp"
#include "host/run/journal.hpp"
#include "host/run/options.hpp"
#include "kernels/orbit/engine.hpp"

namespace nimbit {

enum class TermStyle : u8 {
  kLines,
  kBfile,
  kCsv,
  kJson,   // the elements of a list
  kWords,  // 64 bits each, as they are in memory
};

// Throws a Mismatch unless the back end's term is the reference's.
void compare_term(u64 m, u64 index, u64 found, u64 expected);

// Writes b(n) for these n, on the host whatever the back end. Only a b-file can have a journal.
Report write_terms(u64 m, Window indices, TermStyle style, const RunOptions& options,
                   Output& output, Journal* journal = nullptr);

}  // namespace nimbit
