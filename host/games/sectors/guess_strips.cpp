// Completes a sketch by looking at single positions of the table. For each wall, it finds the
// period after which a cross-section of the strip recurs, and scans one period for the points that
// differ from the patterns. Then it enlarges the core until the table agrees just outside it.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "host/games/sectors/guess.hpp"

namespace nimbit::sectors {
namespace {

// For one period of a strip with its margins. This keeps the scan within a small table too, where a
// false wall is likelier and so has to fail sooner.
double most_points(const Sketch& sketch) {
  return lesser(0x1p27, 8 * std::sqrt(static_cast<double>(sketch.far)));
}

class StripScan {
 public:
  // An axis has a pattern on one side only.
  StripScan(const FiniteRules& rules, const Sketch& sketch, std::size_t index,
            const Deadline& deadline)
      : sketch_(sketch),
        deadline_(deadline),
        rough_(sketch.description.strips[index]),
        wall_(rough_.wall),
        depth_(greater<i64>(depth_of(rules), 1)),
        reach_(reach_across(rules, wall_) + wall_.sum()),
        lower_(wall_ == kXAxis ? nullptr : &sketch.description.patterns[index - 1]),
        upper_(wall_ == kYAxis ? nullptr : &sketch.description.patterns[index]) {}

  // A difference spreads by one move at a time, so none is missed if the outermost ones stay a
  // move away from the limits of the scan.
  Strip run() {
    for (i64 margin = 3 * reach_;; margin *= 2) {
      first_ = lower_ == nullptr ? 0 : rough_.low - margin;
      end_ = upper_ == nullptr ? 1 : rough_.high + margin;
      if (first_ < -kFurthestEdge || end_ > kFurthestEdge) give_up();
      Strip strip = with_edges(least_repeat());
      if ((lower_ != nullptr && strip.low < first_ + reach_) ||
          (upper_ != nullptr && strip.high > end_ - reach_))
        continue;
      if ((strip.high - strip.low) * strip.repeat > kMostCells) give_up();
      strip.cells.resize(static_cast<std::size_t>((strip.high - strip.low) * strip.repeat));
      all_of(strip.low, strip.high, strip.repeat * wall_.sum(), [&](Point p) {
        strip.cells[strip.cell(p)] = sketch_.table(p);
        return true;
      });
      return strip;
    }
  }

 private:
  [[noreturn]] void give_up() const {
    throw Undecided(
        fmt::format("the strip along {} is too wide, or its period too long", describe(wall_)));
  }

  // Tests the points with offsets from `first` to below `end`, on this many far antidiagonals.
  template <class Test>
  bool all_of(i64 first, i64 end, i64 antidiagonals, Test test) const {
    const i64 length = wall_.sum();
    const Point origin = sketch_.far / length * wall_;
    for (i64 sum = 0; sum < antidiagonals; ++sum) {
      deadline_.tick();
      for (i64 y = -divide_down(-first - wall_.y * sum, length); y * length - wall_.y * sum < end;
           ++y) {
        deadline_.tick();
        if (!test(origin + Point{sum - y, y})) return false;
      }
    }
    return true;
  }

  // A cross-section as deep as a move decides all that follows it.
  [[nodiscard]] i64 least_repeat() const {
    const auto multiple = [&](const Pattern* side) {
      return side == nullptr ? 1 : side->lattice.least_multiple(wall_);
    };
    const i64 step = std::lcm(multiple(lower_), multiple(upper_));
    for (i64 repeat = step;; repeat += step) {
      if (static_cast<double>(repeat) * static_cast<double>(end_ - first_) > most_points(sketch_) ||
          repeat > kLongestPeriod / wall_.sum())
        give_up();
      if (all_of(first_, end_, depth_,
                 [&](Point p) { return sketch_.table(p) == sketch_.table(p + repeat * wall_); }))
        return repeat;
    }
  }

  [[nodiscard]] Strip with_edges(i64 repeat) const {
    Strip strip{wall_, lower_ == nullptr ? 0 : end_, upper_ == nullptr ? 1 : first_, repeat};
    all_of(first_, end_, repeat * wall_.sum(), [&](Point p) {
      const auto across = static_cast<i64>(offset(wall_, p));
      if (across >= strip.low && across < strip.high) return true;
      const Value value = sketch_.table(p);
      if (across < strip.low && value != lower_->at(p)) strip.low = across;
      if (across >= strip.high && value != upper_->at(p)) strip.high = across + 1;
      return true;
    });
    // Where both patterns hold, an empty strip may lie anywhere.
    if (strip.low > strip.high) strip.low = strip.high = std::clamp<i64>(0, strip.high, strip.low);
    return strip;
  }

  const Sketch& sketch_;
  const Deadline& deadline_;
  const Strip& rough_;
  Point wall_;
  i64 depth_;
  i64 reach_;
  const Pattern* lower_;
  const Pattern* upper_;
  i64 first_ = 0;  // the offsets that are scanned are from here to below end_
  i64 end_ = 0;
};

// The least sum from which on no move leads from the surroundings of one strip to those of the
// next.
i64 least_core(const FiniteRules& rules, const std::vector<Strip>& strips) {
  i128 least = 0;
  for (std::size_t i = 1; i < strips.size(); ++i) {
    const Strip& lower = strips[i - 1];
    const Strip& upper = strips[i];
    const i128 overlap = i128{lower.high + reach_across(rules, lower.wall)} * upper.wall.sum() -
                         i128{upper.low - reach_across(rules, upper.wall)} * lower.wall.sum();
    const i128 spread = offset(lower.wall, upper.wall);
    least = greater(least, (overlap + spread - 1) / spread);
  }
  return static_cast<i64>(lesser<i128>(least, kLargestCore + 1));
}

bool agrees_outside_core(const Description& description, i64 depth, const Sketch& sketch,
                         const Deadline& deadline) {
  for (i64 y = 0; y < description.core + depth; ++y) {
    deadline.tick(static_cast<std::size_t>(depth));
    for (i64 sum = greater(description.core, y); sum < description.core + depth; ++sum) {
      if (description.at({sum - y, y}) != sketch.table({sum - y, y})) return false;
    }
  }
  return true;
}

}  // namespace

Description complete(const FiniteRules& rules, const Sketch& sketch, const Deadline& deadline) {
  const std::vector<Pattern>& patterns = sketch.description.patterns;
  Description found;
  for (std::size_t i = 0; i <= patterns.size(); ++i) {
    Strip strip = StripScan(rules, sketch, i, deadline).run();
    const bool is_last = i == patterns.size();
    // A wall that separates nothing is left out.
    if (i > 0 && !is_last && strip.cells.empty() && patterns[i - 1] == patterns[i]) continue;
    found.strips.push_back(std::move(strip));
    if (!is_last) found.patterns.push_back(patterns[i]);
  }
  for (found.core = least_core(rules, found.strips); found.core <= kLargestCore;
       found.core += found.core / 8 + 1) {
    if (agrees_outside_core(found, depth_of(rules), sketch, deadline)) return found;
  }
  throw Undecided("the sectors do not begin within 2^18 of the origin");
}

}  // namespace nimbit::sectors
