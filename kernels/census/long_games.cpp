#include "kernels/census/long_games.hpp"

#include <algorithm>

#include "kernels/census/wide_game.hpp"

namespace nimbit {
namespace {

constexpr u64 kFirstBudget = 1 << 13;
constexpr u64 kHistoryBytes = u64{1} << 30;

// In words. That is 2^31 positions, so bit indices and results fit 32 bits.
constexpr u64 kMostBudget = 1 << 25;

u64 most_budget(const CensusJob& job, Ranking ranking, u64 bytes) {
  const u64 planes = job.grundy ? ranking.most_moves() : 1;
  return std::clamp<u64>(bytes / sizeof(u64) / planes, 1, kMostBudget);
}

}  // namespace

LongGameSolver::LongGameSolver(const CensusJob& job, const MoveSets& sets, CensusTiling tiling)
    : job_(job),
      sets_(sets),
      first_budget_(tiling.first_budget != 0 ? tiling.first_budget : kFirstBudget),
      most_budget_(most_budget(job, sets.ranking(),
                               tiling.history_bytes != 0 ? tiling.history_bytes : kHistoryBytes)) {}

Cycle LongGameSolver::solve(u64 rank) {
  const Ranking ranking = sets_.ranking();
  for (u64 budget = first_budget_;; budget *= 8) {
    budget = std::min(budget, most_budget_);
    if (const u64 words = wide_game_words(ranking, job_.grundy, budget); words > scratch_.size()) {
      scratch_ = std::vector<u64>(words);
    }
    const Cycle cycle = WideGame<1>(ranking, rank, job_.grundy, job_.misere, scratch_.data())
                            .solve(static_cast<u32>(budget));
    if (cycle.period != 0) return cycle;
    if (budget == most_budget_) {
      throw KernelError("the game " + sets_.name(rank) + " does not repeat within " +
                            std::to_string(64 * budget) +
                            " positions, which is all that a census keeps; try nimbit period on it",
                        KernelError::kTooBig);
    }
  }
}

}  // namespace nimbit
