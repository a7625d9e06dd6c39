// A census has a row for each game of a family. Its games do not depend on each other, so a
// ChunkedRun shares them out. A row's key is its game's index plus one, and its label is the game's
// name.
#pragma once

#include "host/games/census/question.hpp"
#include "host/rows/source.hpp"

namespace nimbit {

class CensusSource final : public RowSource {
 public:
  explicit CensusSource(CensusQuestion asked);

  // A bad game is a Refusal, after the rows before it.
  RowResult run(const RowOptions& options, const RowSink* sink) const override;
  void check(const RowFormat& format, Picker picker) const override;
  RowResult write(const RowOptions& options, const RowFormat& format,
                  Output& output) const override;
  [[nodiscard]] std::string name_of_row(u64 key) const override {
    return question.family->name(key - 1);
  }

  CensusQuestion question;
  CensusTiling tiling;

  // Lets tests plant a fault between the kernels and the checks.
  std::function<void(FactKernels&)> intercept;
};

// Runs each kernel of a census on a few games, and has the reference check them all.
void self_test_census(Backend backend);

}  // namespace nimbit
