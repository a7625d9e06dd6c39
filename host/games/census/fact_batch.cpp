#include "host/games/census/fact_batch.hpp"

#include "kernels/census/cpu/lanes.hpp"

namespace nimbit {

void FactBatch::add_cycle(const MoveSet& game, std::size_t row) {
  const u64 largest = game.moves.back()[0];
  const u32 kind = largest <= kLargestInWord<u32>       ? 0
                   : largest <= cpu::kLargestJumpedMove ? 1
                   : largest <= kLargestInWord<u64>     ? 2
                                                        : highest_bit(largest);
  std::vector<u32>& moves = cycles_[kind].emplace_back(row, std::vector<u32>()).second;
  for (const Point& move : game.moves) moves.push_back(static_cast<u32>(move[0]));
}

void FactBatch::add_table(SmallTables box, const std::vector<u64>& cells, std::size_t row) {
  Tables& group = tables_[box.rows];
  group.box = box;
  group.rows.push_back(row);
  for (const u64 cell : cells) group.moves.push_back(static_cast<u32>(cell));
  group.starts.push_back(static_cast<u32>(group.moves.size()));
}

void FactBatch::run(FactKernels& kernels, FactColumns& facts) {
  for (auto& [kind, games] : cycles_) {
    for (std::size_t first = 0; first < games.size(); first += kernels.most_cycles)
      run_cycles(
          *kernels.cycles,
          std::span(games).subspan(first, std::min<u64>(kernels.most_cycles, games.size() - first)),
          facts);
  }
  for (const auto& [rows, group] : tables_) {
    std::vector<SmallResult> results(group.rows.size());
    kernels.tables->solve(group.box, group.starts, group.moves, results);
    for (std::size_t i = 0; i < results.size(); ++i) {
      const SmallResult& result = results[i];
      for (const auto& [fact, value] : {std::pair<Fact, u64>{Fact::kPPositions, result.p_positions},
                                        {Fact::kGrundySum, result.grundy_sum},
                                        {Fact::kGrundyMax, result.grundy_max},
                                        {Fact::kStarSteps, result.star_steps},
                                        {Fact::kStarMoves, result.star_moves}}) {
        facts.set(fact, group.rows[i], value);
      }
    }
  }
}

void FactBatch::run_cycles(CensusEngine& engine, std::span<CycleGame> games, FactColumns& facts) {
  std::vector<std::vector<u32>> lists;
  for (CycleGame& game : games) lists.push_back(std::move(game.second));
  const MoveSets sets(lists);
  std::vector<Cycle> cycles;
  engine.compute_listed(sets);
  engine.rows({0, games.size()}, cycles);
  for (std::size_t i = 0; i < games.size(); ++i) {
    facts.set(Fact::kPeriod, games[i].first, cycles[i].period);
    facts.set(Fact::kPreperiod, games[i].first, cycles[i].preperiod);
  }
}

}  // namespace nimbit
