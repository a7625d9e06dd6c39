#include "host/games/subtraction/period.hpp"

#include <fmt/format.h>

#include <deque>
#include <numeric>

#include "host/base/errors.hpp"
#include "host/base/machine.hpp"
#include "host/games/subtraction/fill/table.hpp"

namespace nimbit {
namespace {

// Finds the last x with value(x) != value(x + period), keeping one period of the table.
class LastException {
 public:
  explicit LastException(u64 period) : period_(period) {}

  void add(const CellBlock& block) {
    recent_.emplace_back(block.first(), block.count(), block.digits()).include(block);
    while (recent_.front().end() + period_ <= block.first()) recent_.pop_front();
    for (const CellBlock& earlier : recent_) {
      const u64 end = std::min(earlier.end(), minus_or_zero(block.end(), period_));
      for (u64 x = std::max(earlier.first(), minus_or_zero(block.first(), period_)); x < end;
           x += 64) {
        u64 differences = 0;
        for (u32 digit = 0; digit < block.digits(); ++digit) {
          differences |= earlier.bits(digit, x) ^ block.bits(digit, x + period_);
        }
        differences &= low_bits(end - x);
        if (differences != 0) preperiod_ = x + highest_bit(differences) + 1;
      }
    }
  }

  [[nodiscard]] u64 preperiod() const { return preperiod_; }

 private:
  u64 period_;
  std::deque<CellBlock> recent_;
  u64 preperiod_ = 0;
};

}  // namespace

PeriodResult find_period(const MoveSet& game, Play play, const Deadline& deadline,
                         const RunOptions& options) {
  NIMBIT_ASSERT(game.dimensions == 1 && game.finite() && !game.moves.empty());
  // Multiplying every move by g only repeats every value g times.
  u64 scale = 0;
  for (const Point& move : game.moves) scale = std::gcd(scale, move[0]);
  TableJob table{.sizes = {0}, .moves = game.moves, .play = play};
  for (Point& move : table.moves) move[0] /= scale;
  const u64 length = table.moves.back()[0];
  require_memory((sizeof(u32) + sizeof(u64)) * static_cast<double>(length),
                 "a period with so long a move", "make the largest move smaller");

  // Each round is a table of its own, verified like any other, and twice as long as the last.
  PeriodResult result;
  u64 middle = length + 64;
  u64 period = 0;
  try {
    for (;; middle *= 2) {
      deadline.spend(length * (game.moves.size() / 4 + 8));  // before so much memory is taken
      Borders<u32> recurrence(length);
      table.sizes = {2 * middle};
      const auto search = [&](const CellBlock& block) {
        for (u64 cell = std::max(block.first(), middle - length); period == 0 && cell < block.end();
             ++cell) {
          if (recurrence.add(block.value(cell)) == length) period = cell + 1 - middle;
        }
        result.positions = std::max(result.positions, u128{block.end()} * scale);
        if (period == 0) deadline.spend(block.count() * (game.moves.size() / 4 + 8));
      };
      result.report = fill_table(table, {options}, search).report;
      if (period != 0) break;
    }
  } catch (const Undecided&) {
    return result;
  }

  table.sizes = {middle + period};
  require_memory(static_cast<double>(period) * Geometry(table).digits() / 8,
                 fmt::format("the preperiod of the period {}", u128{period} * scale),
                 "use a machine with more");
  LastException exception(period);
  result.report =
      fill_table(table, {options}, [&](const CellBlock& block) { exception.add(block); }).report;
  // This comparison, not the search, is the proof.
  if (exception.preperiod() + length > middle) {
    throw Mismatch(fmt::format("the search found the period {}, but position {} breaks it",
                               u128{period} * scale, u128{exception.preperiod() - 1} * scale));
  }
  result.proved = {u128{period} * scale, u128{exception.preperiod()} * scale};
  return result;
}

}  // namespace nimbit
