#include "host/games/rules/general_family.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <random>

#include "host/base/errors.hpp"
#include "host/base/numbers.hpp"
#include "host/cells/box.hpp"
#include "host/games/rules/found_moves.hpp"
#include "host/games/rules/linear_family.hpp"
#include "kernels/rows/cpu/evaluator.hpp"
#include "kernels/rows/intervals.hpp"

namespace nimbit {
namespace {

constexpr i128 kLeafValues = 64;  // of the last variable, which are then tried one by one
constexpr double kPartCost = 40;  // of looking at a region, counted in such tries

using Region = std::array<Interval, GeneralFamily::kMostVariables>;

// Takes a move, and the length of the run of moves that begins with it.
using Visit = std::function<void(const Point&, u64 count)>;

class Search {
 public:
  // An entry has to be below its limit.
  Search(const GeneralFamily& family, std::vector<i128> limits)
      : family_(family), limits_(std::move(limits)) {
    for (std::size_t i = 0; i < whole_.size(); ++i)
      whole_[i] = {family.starts[i], i < family.variables.size() ? Interval::kInfinite : 1};
  }

  void end_first_at(u64 last) { whole_[0].high = last; }

  // A family in more variables than dimensions repeats its moves, and would repeat its runs.
  void allow_runs() {
    const std::size_t variables = family_.variables.size();
    const auto entries = linear_entries(family_);
    if (!entries || variables < 2 || variables > entries->size()) return;
    has_runs_ = std::ranges::all_of(*entries, [&](const LinearForm& entry) {
      return entry.slopes.at(variables - 1) == (&entry == &entries->back() ? 1 : 0);
    });
  }

  // Returns a variable that it cannot bound, if there is one. A bound on one may give another's.
  std::optional<char> bound() {
    for (std::size_t round = 0; round < family_.variables.size(); ++round) {
      for (std::size_t i = 0; i < family_.variables.size(); ++i) tighten(i);
    }
    for (std::size_t i = 0; i < family_.variables.size(); ++i) {
      if (whole_[i].high == Interval::kInfinite) return family_.variables[i];
    }
    return std::nullopt;
  }

  [[nodiscard]] const Region& whole() const { return whole_; }

  // The least and the greatest move that a region may hold within the limits. There are none if an
  // entry may pass 64 bits.
  [[nodiscard]] std::optional<std::pair<Point, Point>> corners(const Region& region) const {
    std::pair<Point, Point> found;
    for (std::size_t axis = 0; axis < limits_.size(); ++axis) {
      const Interval entry = bounds_of(family_.entries[axis], region);
      const i128 high = std::clamp<i128>(entry.high, 0, limits_[axis] - 1);
      if (high > kMaxU64) return std::nullopt;
      found.first[axis] = static_cast<u64>(std::clamp<i128>(entry.low, 0, high));
      found.second[axis] = static_cast<u64>(high);
    }
    return found;
  }

  struct Estimate {
    double work = 0;
    double moves = 0;  // a run counts as one
  };

  // Knuth's estimate, from random descents. A small region is not worth them.
  Estimate estimate() {
    constexpr int kDescents = 200;
    double volume = 1;
    for (const Interval range : whole_) volume *= static_cast<double>(range.high);
    if (volume <= 1e6 || std::ranges::max(whole_, {}, &Interval::high).high > kMaxU64)
      return {volume, volume};
    std::mt19937_64 random(1);  // NOLINT(*-msc32-c,*-msc51-cpp,bugprone-random-generator-seed): so
                                // that a refusal repeats
    Estimate sum;
    for (int descent = 0; descent < kDescents; ++descent) {
      double weight = 1.0 / kDescents;
      std::vector<Region> parts{whole_};
      while (!parts.empty()) {
        weight *= static_cast<double>(parts.size());
        sum.work += weight * kPartCost;
        const Region region = parts[random() % parts.size()];
        parts.clear();
        if (split(region, parts)) continue;
        sum.work += weight * static_cast<double>(kLeafValues);
        try_each(region, [&](const Point&, u64) { sum.moves += weight; });
      }
    }
    return sum;
  }

  // is_wanted(region, work) may drop a region. `work` counts the trials so far, as estimate() does.
  template <class IsWanted>
  void run(const Visit& visit, IsWanted is_wanted) {
    double work = 0;
    for (std::vector<Region> stack{whole_}; !stack.empty(); work += kPartCost) {
      const Region region = stack.back();
      stack.pop_back();
      if (!is_wanted(region, work) || split(region, stack)) continue;
      try_each(region, visit);
      work += kLeafValues;
    }
  }

  [[noreturn]] void refuse(std::string_view problem, const std::string& hint = "") const {
    throw Refusal(fmt::format("the family {} {}", in_quotes(family_.text), problem), hint);
  }

 private:
  [[nodiscard]] bool is_empty(const Region& region) const {
    for (std::size_t axis = 0; axis < limits_.size(); ++axis) {
      if (bounds_of(family_.entries[axis], region).low >= limits_[axis]) return true;
    }
    return bounds_of_condition(family_.condition, region).is_zero();
  }

  // Whether the members in a region are a run of valid moves, once it is cut off at the limits.
  [[nodiscard]] bool is_run(const Region& region) const {
    if (!has_runs_) return false;
    for (std::size_t i = 0; i + 1 < family_.variables.size(); ++i) {
      if (region[i].low != region[i].high) return false;
    }
    if (!bounds_of_condition(family_.condition, region).lacks_zero()) return false;
    bool is_zero_move = true;
    for (std::size_t axis = 0; axis < limits_.size(); ++axis) {
      const i128 least = bounds_of(family_.entries[axis], region).low;
      if (least < 0 || least >= limits_[axis]) return false;
      is_zero_move = is_zero_move && least == 0;
    }
    return !is_zero_move;
  }

  void tighten(std::size_t i) {
    const auto ends_by = [&](i128 last) {
      Region rest = whole_;
      rest[i].low = last + 1;
      return last >= whole_[i].high || is_empty(rest);
    };
    i128 last = 1;
    for (; !ends_by(last); last *= 2) {
      if (last > Interval::kInfinite / 8) return;
    }
    for (i128 step = last / 2; step > 0; step /= 2) last -= ends_by(last - step) ? step : 0;
    whole_[i].high = std::min(last, whole_[i].high);
  }

  // Adds the halves that may hold a move, the lower one last. Returns false for a leaf.
  bool split(const Region& region, std::vector<Region>& parts) const {
    std::size_t i = 0;
    while (i + 1 < family_.variables.size() && region[i].low == region[i].high) ++i;
    if (i + 1 >= family_.variables.size() && region[i].high - region[i].low < kLeafValues)
      return false;
    if (is_run(region)) return false;
    const i128 middle = (region[i].low + region[i].high) / 2;
    for (const Interval half :
         {Interval{middle + 1, region[i].high}, Interval{region[i].low, middle}}) {
      Region part = region;
      part[i] = half;
      if (!is_empty(part)) parts.push_back(part);
    }
    return true;
  }

  void try_each(Region leaf, const Visit& visit) {
    if (is_run(leaf)) {
      const auto [least, greatest] = corners(leaf).value();
      return visit(least, level_of(greatest) - level_of(least) + 1);
    }
    const std::size_t last = std::max<std::size_t>(family_.variables.size(), 1) - 1;
    const i128 first = leaf[last].low;
    const auto count = static_cast<std::size_t>(leaf[last].high - first + 1);
    const cpu::Evaluator::Load load = [&](u32 input, cpu::RowList rows, cpu::Values& out) {
      if (input != last) return out.fill(rows.size(), leaf[input].low);
      out.generate(rows.size(), [&](std::size_t i) { return first + rows[i]; });
    };
    const cpu::Values& holds = evaluators_.back().run(family_.condition.steps, count, load);
    std::array<const cpu::Values*, kMaxDimensions> entries{};
    for (std::size_t axis = 0; axis < limits_.size(); ++axis)
      entries[axis] = &evaluators_[axis].run(family_.entries[axis].steps, count, load);
    for (std::size_t row = 0; row < count; ++row) {
      if (holds[row] == 0) continue;
      Point move{};
      bool fits = true;
      i128 least = holds[row] == kFailure ? kFailure : 0;
      for (std::size_t axis = 0; axis < limits_.size(); ++axis) {
        const i128 entry = (*entries[axis])[row];
        fits = fits && entry < limits_[axis];
        least = std::min(least, entry);
        move[axis] = static_cast<u64>(entry);
      }
      if (!fits || (least == 0 && move == Point{} && family_.skips_zero_move)) continue;
      if (least == 0 && move != Point{}) {
        visit(move, 1);
        continue;
      }
      // An entry may overflow because it is far outside the box.
      leaf[last] = {first + row, first + row};
      if (!is_empty(leaf)) refuse_member(leaf, least);
    }
  }

  [[noreturn]] void refuse_member(const Region& member, i128 least) const {
    std::string place;
    for (std::size_t i = 0; i < family_.variables.size(); ++i)
      place += fmt::format("{} {} = {}", i == 0 ? " at" : ",", family_.variables[i], member[i].low);
    if (least == kFailure) {
      refuse("has a fraction, an overflow, a division by zero or no value" + place,
             "to round a quotient down, write //");
    }
    refuse((least < 0 ? "has a negative entry" : "has the zero move") + place,
           "add a condition, as in (k-1 : k>1)");
  }

  const GeneralFamily& family_;
  std::vector<i128> limits_;
  Region whole_;
  bool has_runs_ = false;
  std::array<cpu::Evaluator, kMaxDimensions + 1> evaluators_;  // of each entry, and the condition
};

void bound_or_refuse(Search& search) {
  if (const auto variable = search.bound()) {
    search.refuse(fmt::format("has no bound on {} that nimbit can find", *variable),
                  "bound it in the condition, or let an entry plainly grow with it");
  }
}

}  // namespace

void GeneralFamily::require_bounds() const {
  Search search(*this, std::vector<i128>(entries.size(), 16));
  bound_or_refuse(search);
}

bool GeneralFamily::has_only_moves() const {
  Region all;
  std::ranges::transform(starts, all.begin(), [](i128 start) { return Interval{.low = start}; });
  const auto least = [&](const Formula& entry) { return bounds_of_condition(entry, all).low; };
  return least(std::ranges::min(entries, {}, least)) >= 0 &&
         least(std::ranges::max(entries, {}, least)) > 0;
}

bool GeneralFamily::holds_above(u64 value) const {
  return bounds_of_condition(condition, std::array{Interval{i128{value} + 1}}).lacks_zero();
}

std::optional<std::vector<Point>> GeneralFamily::few_moves(std::optional<u64> last) const {
  constexpr double kFew = 1 << 22;
  Search search(*this, std::vector<i128>(entries.size(), Interval::kInfinite));
  if (last) search.end_first_at(*last);
  if (search.bound() || !search.corners(search.whole()) || search.estimate().work > kFew)
    return std::nullopt;
  std::vector<Point> moves;
  search.run([&](const Point& move, u64 /*count*/) { moves.push_back(move); },
             [](const Region&, double) { return true; });
  return moves;
}

std::optional<std::vector<u64>> GeneralFamily::box_of_all_moves() const {
  Search search(*this, std::vector<i128>(entries.size(), Interval::kInfinite));
  const auto corners = search.bound() ? std::nullopt : search.corners(search.whole());
  if (!corners) return std::nullopt;
  std::vector<u64> sizes;
  double cells = 1;
  for (const u64 largest : std::span(corners->second).first(entries.size())) {
    if ((cells *= static_cast<double>(largest) + 1) >= kMostCells) return std::nullopt;
    sizes.push_back(largest + 1);
  }
  return sizes;
}

MovesInBox GeneralFamily::moves_in(const std::vector<u64>& sizes, const Watch& watch) const {
  constexpr double kMostWork = 0x1p34;
  constexpr double kWorkOfAnAttempt = 0x1p28;
  constexpr double kWorkBetweenLooks = 0x1p20;
  constexpr std::size_t kRunsBetweenLooks = 1 << 20;
  Search search(*this, {sizes.begin(), sizes.end()});
  bound_or_refuse(search);
  search.allow_runs();
  const Search::Estimate estimate = search.estimate();
  const auto cells = static_cast<double>(count_cells(sizes));
  // Members that outnumber the cells repeat, and most repeats may never have to be tried.
  const double allowed = estimate.work <= kMostWork   ? HUGE_VAL
                         : estimate.moves > 2 * cells ? kWorkOfAnAttempt
                                                      : 0;
  FoundMoves found(std::min(estimate.moves, cells));
  double next_look = kWorkBetweenLooks;
  const auto is_wanted = [&](const Region& region, double work) {
    if (work >= allowed) {
      search.refuse(fmt::format("would take about {:.1e} trials in this box", estimate.work),
                    "make the box smaller, or bound a variable in the condition");
    }
    if (work >= next_look) {
      if (next_look == kWorkBetweenLooks)
        watch.run.expect_work(static_cast<u64>(std::min(estimate.work, allowed)), 0,
                              "trials of a family");
      next_look += kWorkBetweenLooks;
      watch.run.set_work_done(static_cast<u64>(work));
      watch.deadline.check();
      if (watch.journal != nullptr && watch.journal->is_asked_to_stop()) throw Stopped();
    }
    if (!found.has_repeats()) return true;
    const auto [least, greatest] = search.corners(region).value();
    return !found.has_all(cell_of(least, sizes), cell_of(greatest, sizes));
  };
  std::vector<MoveRun> runs;
  const auto add = [&](const Point& move, u64 count) {
    if (count == 1) return found.add(cell_of(move, sizes));
    runs.push_back({.first = cell_of(move, sizes), .count = count});
    if (runs.size() % kRunsBetweenLooks == 0)
      require_memory(3 * sizeof(MoveRun) * estimate.moves, "the list of moves",
                     "make the box smaller");
  };
  search.run(add, is_wanted);
  return {.singles = found.take(), .runs = std::move(runs)};
}

}  // namespace nimbit
