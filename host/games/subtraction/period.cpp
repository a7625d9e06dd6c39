#include "host/games/subtraction/period.hpp"

#include <fmt/format.h>

#include <deque>
#include <numeric>

#include "host/base/errors.hpp"
#include "host/base/machine.hpp"

namespace nimbit {
namespace {

// Finds where the `length` values before `mark` next recur. The Knuth-Morris-Pratt search takes
// linear time, even though these sequences are full of long near-repeats.
class Recurrence {
 public:
  static constexpr double kBytesEach = sizeof(u32) + sizeof(u64);

  Recurrence(u64 mark, u64 length) : mark_(mark), length_(length) {
    pattern_.reserve(length);
    borders_.reserve(length);
  }

  void add(const CellBlock& block) {
    u64 cell = std::max(block.first(), mark_ - length_);
    // The pattern is matched against itself as it is read, so a recurrence may overlap it.
    for (; cell < std::min(block.end(), mark_); ++cell) {
      pattern_.push_back(block.value(cell));
      if (pattern_.size() > 1) extend(pattern_.back());
      borders_.push_back(matched_);
    }
    for (; cell < block.end() && distance_ == 0; ++cell) {
      extend(block.value(cell));
      if (matched_ == length_) distance_ = cell + 1 - mark_;
    }
  }

  [[nodiscard]] u64 distance() const { return distance_; }  // 0 if there is no recurrence yet

 private:
  void extend(u32 value) {
    while (matched_ > 0 && pattern_[matched_] != value) matched_ = borders_[matched_ - 1];
    if (pattern_[matched_] == value) ++matched_;
  }

  u64 mark_;
  u64 length_;
  std::vector<u32> pattern_;
  std::vector<u64> borders_;
  u64 matched_ = 0;
  u64 distance_ = 0;
};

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

PeriodResult find_period(const PeriodJob& job, const Deadline& deadline,
                         const RunOptions& options) {
  // Multiplying every move by g only repeats every value g times.
  const u64 scale = std::accumulate(job.moves.begin(), job.moves.end(), u64{0},
                                    [](u64 a, u64 b) { return std::gcd(a, b); });
  TableJob table{{0}, {}, job.grundy, job.misere};
  for (const u64 move : job.moves) table.moves.push_back({move / scale});
  const u64 length = job.moves.back() / scale;
  require_memory(Recurrence::kBytesEach * static_cast<double>(length),
                 "a period with so long a move", "make the largest move smaller");

  // Each round is a table of its own, verified like any other, and twice as long as the last.
  PeriodResult result;
  u64 mark = length + 64;
  u64 period = 0;
  try {
    for (;; mark *= 2) {
      Recurrence recurrence(mark, length);
      table.sizes = {2 * mark};
      const auto search = [&](const CellBlock& block) {
        recurrence.add(block);
        result.positions = std::max(result.positions, u128{block.end()} * scale);
        if (recurrence.distance() == 0) deadline.check();
      };
      result.report = fill_table(table, {options}, search).report;
      period = recurrence.distance();
      if (period != 0) break;
    }
  } catch (const Undecided&) {
    return result;
  }

  table.sizes = {mark + period};
  require_memory(static_cast<double>(period) * Geometry(table).digits() / 8,
                 fmt::format("the preperiod of the period {}", u128{period} * scale),
                 "use a machine with more");
  LastException exception(period);
  result.report =
      fill_table(table, {options}, [&](const CellBlock& block) { exception.add(block); }).report;
  // This comparison, not the search, is the proof.
  if (exception.preperiod() + length > mark) {
    throw Mismatch(fmt::format("the search found the period {}, but position {} breaks it",
                               u128{period} * scale, u128{exception.preperiod() - 1} * scale));
  }
  result.proved = {u128{period} * scale, u128{exception.preperiod()} * scale};
  return result;
}

}  // namespace nimbit
