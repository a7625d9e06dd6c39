// The interface that the CPU and CUDA back ends implement for a census of one-heap games.
#pragma once

#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "kernels/base/error.hpp"
#include "kernels/base/play.hpp"
#include "kernels/census/move_sets.hpp"
#include "kernels/rows/totals.hpp"

namespace nimbit {

// The result for one game of a census.
// value(x + period) = value(x) for all x >= preperiod. A period of 0 means that none was found.
struct alignas(8) Cycle {
  u32 period;
  u32 preperiod;

  bool operator==(const Cycle&) const = default;
};

// The largest move for which a game's state fits one word. A jump to the next P-position may be one
// longer than that move, and has to stay a valid shift count.
template <class Word>
inline constexpr u32 kLargestInWord = 8 * sizeof(Word) - 2;

struct CensusJob {
  Window ranks;   // see MoveSets
  u32 moves = 0;  // the number of moves in each set; 0 for any number
  Play play{};
  bool listed = false;  // the sets come in lists, each of at most ranks.count
};

// How a back end cuts up its work. No value depends on it; tests and cross-checks vary it.
// Zero leaves a choice to the back end.
struct CensusTiling {
  u64 chunk = 0;          // the most sets in one call of compute()
  u32 first_budget = 0;   // jumps, or words of history, that a game gets at its first attempt
  u32 lanes = 0;          // the most device threads that keep a history of values
  u64 history_bytes = 0;  // the most memory that one game may take on the host
};

// One thread's workspace. It holds the results of the chunk that it computed last.
class CensusEngine {
 public:
  virtual ~CensusEngine() = default;

  // Solves every game of the chunk, or throws kTooBig.
  virtual void compute(Window chunk) = 0;

  // As compute(), for the chunk sets.listed().
  virtual void compute_listed(const MoveSets& sets) = 0;

  // Both accept any part of the chunk, so that a sampled check runs the same code as a full read.
  // The columns of the totals are the period and the preperiod, and an argmax is a rank.
  virtual RowTotals totals(Window part) = 0;
  virtual void rows(Window part, std::vector<Cycle>& out) = 0;
};

// What the threads of one census share.
struct CensusBackend {
  u64 chunk_size = 0;
  std::function<std::unique_ptr<CensusEngine>()> make_engine;
};

namespace cpu {
CensusBackend make_census_backend(const CensusJob& job, CensusTiling tiling);
}  // namespace cpu

namespace cuda {
// `engines` is the number of engines that will share the device's memory.
CensusBackend make_census_backend(const CensusJob& job, CensusTiling tiling, unsigned engines);
}  // namespace cuda
}  // namespace nimbit
