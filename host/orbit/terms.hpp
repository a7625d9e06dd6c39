// The terms of orbits, as rows. A modular power reaches any term, so threads can split even one
// orbit. The reference checks every term, since its step costs less than printing one.
#pragma once

#include "host/rows/source.hpp"

namespace nimbit {

class OrbitSource final : public RowSource {
 public:
  enum class Kind : u8 {
    kOne,     // the keys are indices n, and the fields are n and b(n); it can keep a checkpoint
    kMany,    // the keys are values of m; the fields are m, n and b(n), up to each orbit's first 1
    kCycles,  // all cycles of the step on 1..m-1; the fields are the least member, n and the term
  };

  // For kMany, `m` is the largest one.
  OrbitSource(Kind kind, u64 m, Window window);

  // There has to be a sink.
  RowResult run(const RowOptions& options, const RowSink* sink) const override;

  // The format `rows` has only the terms: each on a line, or for several orbits, each orbit on a
  // line. The format `json` has the elements of a list.
  RowResult write(const RowOptions& options, const RowFormat& format,
                  Output& output) const override;

 private:
  Kind kind_;
  u64 m_;
};

void self_test_terms(Backend backend);

}  // namespace nimbit
