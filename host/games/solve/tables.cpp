// Solves positions of a subtraction game from its table, or from a period that was proved.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>

#include "host/base/errors.hpp"
#include "host/games/solve/solve.hpp"
#include "host/games/subtraction/period.hpp"

namespace nimbit::solver {
namespace {

constexpr double kBlinkSeconds = 0.05;
constexpr u64 kLongestMoveInABlink = 1 << 16;

// No machine is faster than this, so a table too large at this rate is refused without a trial.
constexpr double kMostCellsInASecond = 1e13;
constexpr double kFirstTrialCells = 1 << 14;

// The deadline is checked between blocks, so a one-heap table uses short blocks.
constexpr u64 kOneHeapBandRows = 1 << 14;

Report stream(const TableJob& job, const Problem& problem, const RunOptions& options,
              const BlockSink& sink) {
  TableOptions table{options};
  if (job.sizes.size() == 1) table.tiling.band_rows = kOneHeapBandRows;
  const u64 cells = count_cells(job.sizes);
  const auto in_time = [&](const CellBlock& block) {
    sink(block);
    if (block.end() == cells || problem.deadline.seconds_left() > 0) return;
    throw Undecided(
        fmt::format("time ran out after {} of the table's {} cells", block.end(), cells),
        "raise `budget`");
  };
  return fill_table(job, table, in_time).report;
}

// Throws Undecided if the table would take too long, judging by the times of smaller boxes.
void require_time(const MoveSet& game, const std::vector<u64>& box, const Problem& problem,
                  bool grundy) {
  const auto cells = static_cast<double>(count_cells(box));
  RunOptions unchecked = problem.options;
  unchecked.verify = Verify::kOff;
  unchecked.progress = nullptr;
  double estimate = cells / kMostCellsInASecond;
  double earlier = 0;
  for (double wanted = kFirstTrialCells; estimate <= problem.deadline.seconds(); wanted *= 4) {
    if (8 * wanted > cells) return;
    std::vector<u64> sizes = box;
    while (static_cast<double>(count_cells(sizes)) > wanted) {
      u64& longest = *std::ranges::max_element(sizes);
      longest -= divide_up(longest, 16);
    }
    const Stopwatch stopwatch;
    stream(cut_to_box(game, sizes, {grundy, problem.misere},
                      {.run = unchecked, .deadline = problem.deadline}),
           problem, unchecked, [](const CellBlock&) {});
    const double seconds = stopwatch.seconds();
    if (seconds > 2 * kBlinkSeconds && earlier > 0) {
      // With infinitely many moves, each cell costs more as the box grows.
      const double power =
          std::clamp(std::log(seconds / earlier) / std::log(4.0), 1.0, game.finite() ? 1.0 : 1.25);
      estimate = seconds * std::pow(cells / static_cast<double>(count_cells(sizes)), power);
      if (estimate <= problem.deadline.seconds_left()) return;
      break;
    }
    earlier = seconds;
  }
  throw Undecided(fmt::format("a table of {} would take {:.2g} seconds or more; {}",
                              fmt::join(box, "x"), estimate, advice_for(estimate)));
}

// Collects the values of one position and of its options as the table streams past.
class Probe {
 public:
  Probe(const Position& position, const std::vector<u64>& box) : box_(box) {
    for (const mpz_class& entry : position) room_.push_back(entry.get_ui() + 1);
    for (std::size_t axis = 0; axis < box.size(); ++axis)
      cell_ = cell_ * box[axis] + room_[axis] - 1;
  }

  // Visits the moves from largest to smallest, so that the options come in ascending order.
  void add(const CellBlock& block, const std::vector<u64>& moves, bool grundy) {
    if (block.first() > cell_) return;
    if (cell_ < block.end()) value_ = cell_to_value(block.value(cell_), grundy);
    for (auto move =
             std::make_reverse_iterator(std::ranges::upper_bound(moves, cell_ - block.first()));
         move != moves.rend() && cell_ - *move < block.end(); ++move) {
      if (box_.size() > 1 && !fits_box(position_of(*move, box_), room_)) continue;
      least_with_.try_emplace(cell_to_value(block.value(cell_ - *move), grundy), cell_ - *move);
    }
  }

  // The options' values are known anyway, so this always compares the value with their mex.
  [[nodiscard]] Valued result(bool grundy, bool misere) const {
    u32 expected = misere && least_with_.empty() ? 1 : 0;
    while (least_with_.contains(expected)) ++expected;
    if (value_ != (grundy ? expected : as_value(p_if(expected == 0)))) {
      throw Mismatch(fmt::format("cell {} of the table does not follow from its options", cell_));
    }
    return {value_,
            [options = least_with_, box = box_](const mpz_class& value) -> std::optional<Sum> {
              const auto found = options.find(static_cast<u32>(value.get_ui()));
              if (found == options.end()) return std::nullopt;
              const Point option = position_of(found->second, box);
              return Sum{Position(option.data(), option.data() + box.size())};
            }};
  }

 private:
  std::vector<u64> box_;
  std::vector<u64> room_;
  u64 cell_ = 0;
  u32 value_ = 0;
  std::map<u32, u64> least_with_;
};

struct Group {
  std::vector<u64> box;
  std::vector<std::size_t> members;
};

// (10^6,1) and (1,10^6) get a table each, as the box around both is far larger.
std::vector<Group> group_positions(const Sum& positions) {
  std::vector<Group> groups;
  for (std::size_t i = 0; i < positions.size(); ++i) {
    const std::vector<u64> own = box_around({positions[i]}, kMostCells);
    const auto joins = [&](Group& group) {
      std::vector<u64> joint = own;
      double cells = 1;
      for (std::size_t axis = 0; axis < own.size(); ++axis) {
        joint[axis] = std::max(own[axis], group.box[axis]);
        cells *= static_cast<double>(joint[axis]);
      }
      if (cells > static_cast<double>(count_cells(own) + count_cells(group.box))) return false;
      group.box = joint;
      group.members.push_back(i);
      return true;
    };
    bool joined = false;
    for (Group& group : groups) joined = joined || joins(group);
    if (!joined) groups.push_back({own, {i}});
  }
  return groups;
}

}  // namespace

Answer solve_by_table(const MoveSet& game, const Problem& problem, bool grundy) {
  const std::vector<Group> groups = group_positions(problem.positions);
  for (const Group& group : groups) require_time(game, group.box, problem, grundy);
  std::vector<Valued> values(problem.positions.size());
  Report total;
  for (const Group& group : groups) {
    const Watch watch{.run = problem.options, .deadline = problem.deadline};
    const CellList moves = list_moves(game, group.box, false, watch);
    std::vector<Probe> probes;
    probes.reserve(group.members.size());
    for (const std::size_t i : group.members) probes.emplace_back(problem.positions[i], group.box);
    Report report = stream(cut_to_box(game, group.box, {grundy, problem.misere}, watch), problem,
                           problem.options, [&](const CellBlock& block) {
                             for (Probe& probe : probes) probe.add(block, *moves, grundy);
                           });
    for (std::size_t i = 0; i < probes.size(); ++i) {
      values[group.members[i]] = probes[i].result(grundy, problem.misere);
    }
    report.computed += total.computed;
    report.verified += total.verified;
    total = std::move(report);
  }
  Answer answer = play(problem, values, grundy);
  answer.report = std::move(total);
  return answer;
}

Answer solve_by_period(const MoveSet& game, const Problem& problem, bool grundy, bool patient) {
  // Drop the moves that exceed every heap, and divide the rest by their gcd, to shorten the proof.
  const mpz_class largest = std::ranges::max(problem.positions)[0];
  MoveSet job{.dimensions = 1, .moves = {}};
  u64 scale = 0;
  const auto list = as_finite_list(game, {.run = problem.options, .deadline = problem.deadline});
  for (const Point& move : list.value().moves) {
    if (move[0] > largest && scale != 0) break;
    job.moves.push_back(move);
    scale = std::gcd(scale, move[0]);
  }
  if (scale == 0) throw Undecided("the game has no moves");
  for (Point& move : job.moves) move[0] /= scale;
  if (!patient && job.moves.back()[0] > kLongestMoveInABlink) throw Undecided("the moves are long");
  const PeriodResult found = find_period(
      job, {grundy, problem.misere},
      patient ? problem.deadline
              : problem.options.deadline(std::min(kBlinkSeconds, problem.deadline.seconds_left())),
      problem.options);
  if (!found.proved) {
    throw Undecided(
        fmt::format("no table is quick enough, and the first {} positions prove no period",
                    found.positions * scale),
        "raise `budget`");
  }
  // Each heap is replaced by the least one that has options of the same values.
  const u64 start = low_word(found.proved->preperiod) + job.moves.back()[0];
  const u64 period = low_word(found.proved->period);
  Problem folded{{}, problem.misere, problem.options, problem.options.deadline(HUGE_VAL)};
  for (const Position& position : problem.positions) {
    const mpz_class heap = position[0] / scale;
    folded.positions.push_back({heap < start ? heap : mpz_class(start + (heap - start) % period)});
  }
  Answer answer = solve_by_table(job, folded, grundy);
  for (std::size_t i = 0; answer.after && i < folded.positions.size(); ++i) {
    mpz_class& heap = (*answer.after)[i][0];
    heap = problem.positions[i][0] - (folded.positions[i][0] - heap) * scale;
  }
  answer.report.computed += found.report.computed;
  answer.report.verified += found.report.verified;
  return answer;
}

}  // namespace nimbit::solver
