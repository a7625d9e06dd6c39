// Chooses the method for a table, and estimates its time.
//
// Equal blocks are far quicker than a fill for a regular game and far slower for an irregular one,
// and only a try tells which a game is. So blocks get a small share of the work that a fill would
// take. That share is counted and not timed, so the choice does not depend on the clock.
// In the same way, an infinite move set of one heap that is eventually periodic gets a try at a
// proof of its period.
#pragma once

#include "host/cells/view.hpp"
#include "host/games/any/any_game.hpp"
#include "host/games/periodicity/search.hpp"
#include "host/games/subtraction/blocks/table.hpp"
#include "host/games/subtraction/sparse/table.hpp"
#include "host/io/output.hpp"

namespace nimbit {

enum class TableMethod : u8 { kAuto, kBlocks, kFill, kPeriod };

struct TableRequest {
  enum class Result : u8 { kCells, kTotals, kMeans, kFewCells };

  const AnyGame& game;
  bool grundy = false;
  TableView view;
  Result wanted = Result::kCells;
  std::optional<u64> value{};  // if set, a cell is 1 for this Grundy value and 0 for any other
  TableOptions options{};
  Deadline deadline = Deadline();  // of the blocks, or of the proof of a period
  TableMethod method = TableMethod::kAuto;
  // A fill that is estimated to take longer on one core is not begun.
  double most_fill_seconds = Deadline::kNever;
};

struct TablePlan {
  TableMethod method = TableMethod::kFill;
  std::optional<double> seconds{};  // an estimate of the work that is left; none for a heap game
  std::shared_ptr<blocks::Table> blocks{};   // grown, if they are the method
  std::optional<TableJob> job{};             // for the fill of a subtraction game
  std::optional<periodic::Proved> period{};  // the values of all heaps, if they are the method
  std::optional<sparse::Job> sparse{};       // for a fill that finds only the cells that are 1
  std::size_t first_axis = 0;                // `job` has this axis swapped with the first
};

// Whether blocks can serve this game on this back end.
bool may_use_blocks(const AnyGame& game, Backend backend);

// Blocks are chosen only if `use` succeeds on them too. Throws Undecided, with the size that the
// blocks reached and the estimate for a fill, if neither method is within its limit.
using UseBlocks = std::function<void(const blocks::Table&, const Deadline&)>;
TablePlan plan_table(const TableRequest& request, const UseBlocks& use = {});

// Whether a plan has values that no cell can hold. Only write_long_values() can then write them, as
// the rows of a text.
bool has_long_values(const TableRequest& request, const TablePlan& plan);
Report write_long_values(const TableRequest& request, const TablePlan& plan, bool csv,
                         Output& output);

// The cells of the view, by a plan for this request. The plan has to outlive the stream.
CellStream cells_of(const TableRequest& request, const TablePlan& plan);

struct ViewTotals {
  mpz_class ones{};  // the P-positions, or the cells with the requested value
  mpz_class sum{};   // of the Grundy values
  mpz_class max{};
  Report report{};
};

// Plans and counts.
ViewTotals totals_of(TableRequest request);

}  // namespace nimbit
