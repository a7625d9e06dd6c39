// The *facts* of a game are the statistics that a census can print. The kernels find periods and
// small tables for many games at once. Everything else is found a game at a time, by the code of
// the command that has it, with that command's own verification.
#pragma once

#include <bitset>

#include "host/games/census/family.hpp"
#include "host/rows/answers.hpp"
#include "host/run/options.hpp"
#include "kernels/census/small_table.hpp"

namespace nimbit {

enum class Fact : u8 {
  kPeriod,
  kPreperiod,
  kMoveCount,
  kLargest,
  kPPositions,
  kGrundySum,
  kGrundyMax,
  kStarSteps,
  kStarMoves,
  kSectors,
  kBlocks,
  kSaltus,
  kStarProved,
};

inline constexpr std::array<std::string_view, 13> kFactNames{
    "period",     "preperiod",  "move_count", "largest", "p_positions", "grundy_sum", "grundy_max",
    "star_steps", "star_moves", "sectors",    "blocks",  "saltus",      "star_proved"};

struct FactJob {
  std::bitset<kFactNames.size()> wanted{};
  Play play{};  // `grundy` is for periods, sectors and blocks
  std::optional<std::string> size{};

  template <class... Facts>
  [[nodiscard]] bool wants(Facts... facts) const {
    return (wanted[static_cast<std::size_t>(facts)] || ...);
  }
  [[nodiscard]] bool wants_cycle() const {
    return wants(Fact::kPeriod, Fact::kPreperiod, Fact::kSaltus);
  }
  [[nodiscard]] bool wants_values() const { return wants(Fact::kGrundySum, Fact::kGrundyMax); }
  [[nodiscard]] bool wants_star() const {
    return size && wants(Fact::kStarSteps, Fact::kStarMoves);
  }
  [[nodiscard]] bool wants_exact_star() const {
    return !size && wants(Fact::kStarSteps, Fact::kStarProved);
  }
  [[nodiscard]] bool wants_table() const { return wants(Fact::kPPositions) || wants_values(); }
};

// A column for each fact that is wanted, and then for each parameter, with a row for each game.
struct FactColumns : InputColumns {
  // The ascending indices of the games that have a fact which was found singly, and of whose work
  // the reference checked only a part.
  std::vector<u64> checked_in_part{};

  void set(Fact fact, std::size_t row, u64 value) {
    if (std::vector<u64>& column = columns[static_cast<std::size_t>(fact)]; !column.empty())
      column[row] = value;
  }
};

// One thread's kernels. Without them, the reference finds what they would.
struct FactKernels {
  std::unique_ptr<CensusEngine> cycles;
  std::unique_ptr<SmallTableEngine> tables;
  u64 most_cycles;  // in one call
};

class FactBatch;

class FactFinder {
 public:
  // `run` is for the facts that are found singly.
  FactFinder(const GameFamily& family, const FactJob& job, RunOptions run)
      : family_(family), job_(job), run_(std::move(run)) {}

  // The kernels' job for the ranked sets with these keys.
  [[nodiscard]] CensusJob ranked_job(Window keys) const;

  // Has the kernels find the cycles of these games, if those come straight from their ranks.
  void solve_ranks(FactKernels& kernels, Window keys) const;

  // Fills in the facts of the listed games, up to the first that has none. The games lie among the
  // keys that solve_ranks() got last.
  void find(FactKernels* kernels, FactColumns& facts) const;

  // Throws a Mismatch unless a second method agrees on what the kernels found for this row. Returns
  // whether the reference confirmed all of that work.
  [[nodiscard]] bool check(const FactColumns& facts, std::size_t row) const;

  // Whether the cycles come straight from the family's ranks.
  [[nodiscard]] bool goes_by_ranks() const;

 private:
  void find_by_ranks(FactKernels& kernels, FactColumns& facts) const;
  [[nodiscard]] bool has_confirmed_cycle(const FactColumns& facts, std::size_t row) const;
  [[nodiscard]] std::optional<SmallTables> small_box(const MoveSet& game) const;

  // These return whether the reference confirmed all of their work. If `batch` is not null,
  // find_subtraction() leaves to the batch what the kernels can find.
  bool find_subtraction(MoveSet moves, FactBatch* batch, FactColumns& facts, std::size_t row) const;
  bool find_other(const AnyGame& game, FactColumns& facts, std::size_t row) const;
  bool find_cycle(const MoveSet& game, FactColumns& facts, std::size_t row) const;
  bool find_tables(const AnyGame& game, const RunOptions& run, FactColumns& facts,
                   std::size_t row) const;
  bool find_structure(const MoveSet& game, FactColumns& facts, std::size_t row) const;

  const GameFamily& family_;
  const FactJob& job_;
  RunOptions run_;
};

}  // namespace nimbit
