// Guesses the periods of a table's areas, and the directions of the walls between them. The periods
// come from random windows, which are runs of cells along one axis. In two dimensions the walls are
// traced through the table; in more, all walls with small coefficients are candidates.
#include <array>
#include <numeric>
#include <random>

#include "host/games/lattice/guess.hpp"

namespace nimbit::lattice {
namespace {

constexpr int kWindows = 600;
constexpr i64 kLeastRepeats = 3;
constexpr i64 kLeastPeriodsInTable = 4;
constexpr std::size_t kMostWalls = 24;
constexpr std::size_t kMostForms = 400;

bool fits(const Outcomes& table, const Vec& periods) {
  return volume(periods) <= kMostResidues &&
         std::ranges::equal(periods, table.sizes, [](i64 period, i64 size) {
           return period * kLeastPeriodsInTable <= size;
         });
}

// A window inside one area repeats with a divisor of that area's period. One that crosses a wall
// does not repeat, and is ignored. A window's length is the table's side divided by `parts`.
std::optional<Vec> area_periods(const Outcomes& table, i64 parts) {
  std::mt19937_64 random;  // NOLINT(cert-msc*): the same game has to give the same strategy
  const auto below = [&](i64 bound) {
    return static_cast<i64>(random() % static_cast<u64>(bound));
  };
  Vec periods(table.sizes.size(), 1);
  for (std::size_t axis = 0; axis < periods.size(); ++axis) {
    const i64 length = table.sizes[axis] / parts;
    if (length < 2 * kLeastRepeats) {
      // A side this short cannot show a period above 2.
      if (parts > 2) return std::nullopt;
      periods[axis] = 2;
      continue;
    }
    std::vector<u64> window(static_cast<std::size_t>(length));
    for (int trial = 0; trial < kWindows; ++trial) {
      Vec x;
      for (const i64 size : table.sizes) x.push_back(below(size));
      x[axis] = below(table.sizes[axis] - length + 1);
      if (std::ranges::equal(x, table.sizes, [](i64 at, i64 size) { return 3 * at < size; }))
        continue;
      for (u64& cell : window) {
        cell = as_cell(table.cells[cell_at(x, table.sizes)]);
        ++x[axis];
      }
      const i64 period = length - borders(window).back();
      if (period * kLeastRepeats <= length) periods[axis] = std::lcm(periods[axis], period);
      if (!fits(table, periods)) return std::nullopt;
    }
  }
  return periods;
}

using Pair = std::array<i64, 2>;

// Traces walls in two dimensions. If two cells a period apart differ, a wall passes between them,
// and the same pair of outcomes recurs along that wall all the way back towards the origin.
class WallTracer {
 public:
  WallTracer(const Outcomes& table, const Vec& periods, const Deadline& deadline)
      : table_(table), periods_{periods[0], periods[1]}, deadline_(deadline) {}

  // Returns the shortest step along each wall, measured in periods. It stops early at a step that
  // is a multiple of a shorter vector, because that shows that the periods are too short.
  std::optional<std::vector<Pair>> steps() {
    for (Pair x{}; x[0] < table_.sizes[0]; ++x[0]) {
      deadline_.tick(static_cast<std::size_t>(table_.sizes[1]));
      for (x[1] = 0; x[1] < table_.sizes[1]; ++x[1]) {
        if (inside(x, 7)) continue;
        for (const std::size_t axis : {0U, 1U}) {
          if (x[axis] + periods_[axis] >= table_.sizes[axis] || across(x, axis) == at(x)) continue;
          if (std::ranges::any_of(steps_, [&](Pair step) { return recurs(x, axis, step); }))
            continue;
          if (steps_.size() == kMostWalls || !add_step(x, axis)) return std::nullopt;
          if (std::gcd(steps_.back()[0], steps_.back()[1]) > 1) return steps_;
        }
      }
    }
    return steps_;
  }

 private:
  [[nodiscard]] bool inside(Pair x, i64 tenths) const {
    return 10 * x[0] < tenths * table_.sizes[0] && 10 * x[1] < tenths * table_.sizes[1];
  }

  [[nodiscard]] Outcome at(Pair x) const {
    return table_.cells[static_cast<std::size_t>(x[0] * table_.sizes[1] + x[1])];
  }

  [[nodiscard]] Outcome across(Pair x, std::size_t axis) const {
    x[axis] += periods_[axis];
    return at(x);
  }

  [[nodiscard]] bool recurs(Pair x, std::size_t axis, Pair step) const {
    const Outcome value = at(x);
    for (i64 taken = 0;; ++taken) {
      x = {x[0] - step[0] * periods_[0], x[1] - step[1] * periods_[1]};
      if (inside(x, 3)) return taken >= 2;
      if (x[0] < 0 || x[1] < 0 || at(x) != value || across(x, axis) == value) return false;
    }
  }

  bool add_step(Pair x, std::size_t axis) {
    const Pair most{x[0] / periods_[0] / 2, x[1] / periods_[1] / 2};
    for (i64 length = 1; length <= most[0] + most[1]; ++length) {
      for (i64 first = std::max<i64>(0, length - most[1]); first <= std::min(length, most[0]);
           ++first) {
        if (!recurs(x, axis, {first, length - first})) continue;
        steps_.push_back({first, length - first});
        return true;
      }
    }
    return false;
  }

  const Outcomes& table_;
  Pair periods_;
  const Deadline& deadline_;
  std::vector<Pair> steps_;
};

std::optional<Layout> plane_layout(const Outcomes& table, Vec periods, const Deadline& deadline) {
  while (fits(table, periods)) {
    const auto steps = WallTracer(table, periods, deadline).steps();
    if (!steps) break;
    const i64 multiple = steps->empty() ? 1 : std::gcd(steps->back()[0], steps->back()[1]);
    if (multiple == 1) {
      Layout layout{periods, {{1, 0}, {0, 1}}};
      for (const auto [first, second] : *steps) {
        if (first > 0 && second > 0) layout.forms.push_back({second, -first});
      }
      return layout;
    }
    // Multiply one period by a prime factor of `multiple`, on an axis where that prime does not
    // divide the wall's direction. That removes the factor from the gcd of the step.
    i64 factor = 2;
    while (multiple % factor != 0) ++factor;
    periods[steps->back()[0] / multiple % factor != 0 ? 0 : 1] *= factor;
  }
  return std::nullopt;
}

// Adds each completion of `form` whose coefficients from `axis` on have absolute sum `norm`.
void add_forms(Vec form, std::size_t axis, i64 norm, std::vector<Vec>& forms) {
  if (norm == 0) forms.push_back(form);
  if (norm == 0 || axis == form.size() || forms.size() > kMostForms) return;
  // The first coefficient that is not 0 is positive.
  for (i64 coefficient = is_zero(form) ? 0 : -norm; coefficient <= norm; ++coefficient) {
    form[axis] = coefficient;
    add_forms(form, axis + 1, norm - std::abs(coefficient), forms);
  }
}

// Above two dimensions, walls are assumed to have small coefficients in x or in y.
void add_space_layouts(const Vec& periods, std::vector<Layout>& layouts) {
  Layout layout{periods, {}};
  const auto add = [&](Vec form) {
    i64 common = 0;
    for (const i64 coefficient : form) common = std::gcd(common, coefficient);
    for (i64& coefficient : form) coefficient /= std::max<i64>(common, 1);
    if (std::ranges::count(layout.forms, form) == 0) layout.forms.push_back(std::move(form));
  };
  for (i64 norm = 1; norm <= 5; ++norm) {
    std::vector<Vec> forms;
    add_forms(Vec(periods.size()), 0, norm, forms);
    if (forms.size() > kMostForms) return;
    for (Vec& form : forms) {
      add(form);
      std::ranges::transform(form, periods, form.begin(), std::multiplies{});
      add(form);
    }
    if (norm != 1 && norm != 4) layouts.push_back(layout);
  }
}

}  // namespace

std::vector<Layout> guess_layouts(const Outcomes& table, const Deadline& deadline) {
  std::vector<Layout> layouts;
  std::vector<Vec> tried;
  const auto is_new = [&](const Vec& periods) {
    if (std::ranges::count(tried, periods) > 0 || !fits(table, periods)) return false;
    tried.push_back(periods);
    return true;
  };
  // Long windows show fewer false periods, but only short ones fit in a thin area.
  for (const i64 parts : {2, 3, 8, 24}) {
    auto periods = area_periods(table, parts);
    if (!periods) continue;
    if (periods->size() == 2) {
      const auto layout = is_new(*periods) ? plane_layout(table, *periods, deadline) : std::nullopt;
      if (layout && std::ranges::count(layouts, *layout) == 0) layouts.push_back(*layout);
      continue;
    }
    if (is_new(*periods)) add_space_layouts(*periods, layouts);
    // A wall may have a longer period than the areas beside it.
    for (i64& period : *periods) period *= 2;
    if (is_new(*periods)) add_space_layouts(*periods, layouts);
  }
  return layouts;
}

}  // namespace nimbit::lattice
