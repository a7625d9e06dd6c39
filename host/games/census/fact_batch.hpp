// Collects the games of a census that the kernels take, in groups that have like work.
#pragma once

#include <map>

#include "host/games/census/facts.hpp"

namespace nimbit {

class FactBatch {
 public:
  // `row` is the game's row in the FactColumns that run() gets. `cells` are its moves in the box.
  void add_cycle(const MoveSet& game, std::size_t row);
  void add_table(SmallTables box, const std::vector<u64>& cells, std::size_t row);

  // Solves all the games, and fills in their facts.
  void run(FactKernels& kernels, FactColumns& facts);

 private:
  using CycleGame = std::pair<std::size_t, std::vector<u32>>;  // its row and its moves

  struct Tables {
    SmallTables box{};
    std::vector<std::size_t> rows;
    std::vector<u32> starts{0};
    std::vector<u32> moves;
  };

  static void run_cycles(CensusEngine& engine, std::span<CycleGame> games, FactColumns& facts);

  std::map<u32, std::vector<CycleGame>> cycles_;  // by the kernel that their largest move needs
  std::map<u32, Tables> tables_;  // by the rows of the box; a file may mix one heap and two
};

}  // namespace nimbit
