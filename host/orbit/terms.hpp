// The terms of one orbit. Any term can be reached by a power, so threads take pieces of it.
#pragma once

#include "host/io/output.hpp"
#include "host/run/options.hpp"

namespace nimbit {

enum class TermStyle : u8 {
  kLines,
  kBfile,
  kCsv,
  kJson,  // an object that the caller has to close
};

// Writes b(0), ..., b(count - 1), on the host whatever the back end.
RunReport write_terms(u64 m, u64 count, TermStyle style, const RunOptions& options, Output& output);

}  // namespace nimbit
