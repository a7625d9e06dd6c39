// The table of a rule or of a lattice game. It is filled in memory on the host, and verified before
// any of it is read.
#pragma once

#include "host/cells/stream.hpp"
#include "host/games/general/evaluator.hpp"

namespace nimbit::general {

struct TableFill {
  Rules rules;
  Play play;  // of the evaluator, which may have Grundy values where the table shows outcomes
  Layout layout;
  TableShape shape;
  RunOptions options;
  Journal* journal = nullptr;
};

// The caller must have checked the memory. With `verify` cross, there are two evaluators.
CellStream stream_of(const TableFill& job);

// Throws a Refusal if memory is too small. It throws BadRule too, as does its stream.
CellStream table(const PositionRule& rule, const std::vector<u64>& sizes, Play play,
                 const RunOptions& options, Journal* journal = nullptr);

// The layout for a table of the rule. Throws as table() does.
Layout table_layout(const PositionRule& rule, const Vec& box, bool grundy);

}  // namespace nimbit::general
