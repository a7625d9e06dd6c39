#include "kernels/census/long_games.hpp"

#include <algorithm>

#include "kernels/census/wide_game.hpp"

namespace nimbit {
namespace {

constexpr u64 kFirstBudget = 1 << 13;
constexpr u64 kHistoryBytes = u64{1} << 30;

// In words. That is 2^31 positions, so bit indices and results fit 32 bits.
constexpr u64 kMostBudget = 1 << 25;

}  // namespace

Cycle LongGameSolver::solve(const MoveSets& sets, u64 rank) {
  const Ranking ranking = sets.ranking();
  const u64 bytes = tiling_.history_bytes != 0 ? tiling_.history_bytes : kHistoryBytes;
  const u64 planes = play_.grundy ? ranking.most_moves() : 1;
  const u64 most_budget = std::clamp<u64>(bytes / sizeof(u64) / planes, 1, kMostBudget);
  for (u64 budget = tiling_.first_budget != 0 ? tiling_.first_budget : kFirstBudget;; budget *= 8) {
    budget = std::min(budget, most_budget);
    if (const u64 words = wide_game_words(ranking, play_.grundy, budget); words > scratch_.size()) {
      scratch_ = std::vector<u64>(words);
    }
    const Cycle cycle = WideGame<1>(ranking, rank, play_.grundy, play_.misere, scratch_.data())
                            .solve(static_cast<u32>(budget));
    if (cycle.period != 0) return cycle;
    if (budget == most_budget) {
      throw KernelError("the game " + sets.name(rank) + " does not repeat within " +
                            std::to_string(64 * budget) +
                            " positions, which is all that a census keeps; try nimbit period on it",
                        KernelError::kTooBig);
    }
  }
}

}  // namespace nimbit
