#include "host/games/sectors/search.hpp"

#include <random>

#include <fmt/format.h>

#include <array>

#include "host/games/rules/claims.hpp"
#include "host/games/sectors/guess.hpp"
#include "host/games/sectors/proof.hpp"

namespace nimbit::sectors {
namespace {

// The sides of the tables, as powers of two. A smaller table needs fewer blocks, and a larger one
// shows thinner sectors, wider strips and slopes with longer fractions.
constexpr std::array kScales{30, 44, 60};

Search prove_guess(const FiniteRules& rules, const Sketch& sketch, const Deadline& deadline) {
  Description guess = complete(rules, sketch, deadline);
  const Proof proof = prove(rules, guess, deadline);
  if (proof.failure) throw Undecided("the guess was false: " + *proof.failure);
  return {std::move(guess), proof.cases};
}

}  // namespace

std::optional<std::string> obstacle(const FiniteRules& game) {
  if (game.dimensions != 2)
    return fmt::format("it has {} heap{}", game.dimensions, game.dimensions == 1 ? "" : "s");
  if (!game.defeated.empty()) return "it has defeated positions";
  for (const Vec& rule : game.moves) {
    if (std::ranges::min(rule) < 0)
      return fmt::format("its rule {} has a negative entry", nimbit::describe(rule));
    if (rule[0] > kLargestCore - rule[1])
      return fmt::format("its move {} takes more than 2^18 beans", nimbit::describe(rule));
  }
  if (game.play.grundy && std::ssize(game.moves) > kMostGrundyMoves)
    return fmt::format("it has more than {} moves", kMostGrundyMoves);
  return std::nullopt;
}

// An irregular game fills any memory, and this much takes it a few seconds.
double usual_bytes() { return lesser(blocks::usual_bytes(), 0x1p30); }

Search find_sectors(const FiniteRules& rules, const Deadline& deadline, double most_bytes) {
  Search search;
  for (const int scale : kScales) {
    bool has_grown = false;
    try {
      blocks::Tree tree(rules, LongPoint(2, i64{2} << scale));
      tree.grow(deadline, most_bytes);
      has_grown = true;
      return prove_guess(rules, sketch_from_blocks(rules, tree, scale, deadline), deadline);
    } catch (const Undecided& error) {
      search.reason = error.what();
    }
    if (deadline.is_out_of_work() || deadline.seconds_left() < 0) {
      search.reason += "; there may be none, or `budget` may be too short";
      break;
    }
    if (!has_grown) break;
  }
  return search;
}

Search sectors_of(const FiniteRules& rules, const lattice::Strategy& strategy,
                  const Deadline& deadline) {
  try {
    return prove_guess(rules, sketch_from_strategy(strategy, deadline), deadline);
  } catch (const Undecided& error) {
    return {.proved = std::nullopt, .reason = error.what()};
  }
}

std::vector<Sector> list_sectors(const Description& description) {
  std::vector<Sector> list;
  for (const Pattern& pattern : description.patterns) {
    const Point from = description.strips[list.size()].wall;
    const Point to = description.strips[list.size() + 1].wall;
    const auto [width, shift, height] = pattern.lattice;
    const i64 p_cells = std::ranges::count(pattern.cells, 0);
    const i64 common = std::gcd(p_cells, width * height);
    list.push_back({.from = {from.x, from.y},
                    .to = {to.x, to.y},
                    .lattice = {{{width, 0}, {shift, height}}},
                    .density = fmt::format("{}/{}", p_cells / common, width * height / common)});
  }
  return list;
}

// The lattice may be finer than the periods. It is found by hashes, so every cell is compared.
Sector only_sector(const lattice::Folding& folding, const Deadline& deadline) {
  const lattice::Strategy strategy = folding;
  const Sketch sketch = sketch_from_strategy(strategy, deadline);
  const Pattern& pattern = sketch.description.patterns.at(0);
  const Point periods = as_point(folding.periods);
  bool agrees =
      pattern.lattice.contains({periods.x, 0}) && pattern.lattice.contains({0, periods.y});
  for_each_cell(folding.periods, [&](const Vec& x) {
    deadline.tick();
    const Point p = as_point(folding.thresholds) + as_point(x);
    agrees = agrees && pattern.at(p) == sketch.table(p);
  });
  if (!agrees) throw Mismatch("the pattern of the only sector differs from the periodic strategy");
  return list_sectors(sketch.description).at(0);
}

// The square reaches past the core if the work allows it. Otherwise only its far corner may.
u64 verify_sectors(const FiniteRules& rules, const Description& description,
                   const RunOptions& options) {
  if (options.verify == Verify::kOff) return 0;
  const auto claim = [&](const Vec& x) -> std::optional<u32> {
    if (x[0] + x[1] < description.core) return std::nullopt;
    return description.at(as_point(x));
  };
  std::mt19937_64 random(options.seed);
  const auto below = [&](i64 bound) {
    return static_cast<i64>(random() % static_cast<u64>(bound));
  };
  const i64 depth = depth_of(rules);
  // Strips are thin, so every second sample is moved to one.
  const auto draw = [&](u64 sample) {
    const i64 sum = description.core + depth + below(i64{16} << below(36));
    i64 y = below(sum + 1);
    if (sample % 2 == 1) {
      const Strip& strip = description.strips[sample / 2 % description.strips.size()];
      const i64 across = strip.low + below(strip.high - strip.low + 1);
      y = (across + strip.wall.y * sum) / strip.wall.sum() + below(2 * depth + 1) - depth;
      y = std::clamp<i64>(y, 0, sum);
    }
    return Vec{sum - y, y};
  };
  const u64 sampled = compare_with_options(rules, draw, claim, "the sectors", options);

  const double cells =
      (options.verify == Verify::kSample ? 1e6 : 1e8) / static_cast<double>(rules.moves.size() + 1);
  const i64 side = lesser(description.core + 2 * depth + 32, static_cast<i64>(std::sqrt(cells)));
  if (2 * side - 2 < description.core) return sampled;
  return sampled +
         compare_with_table(rules, {side, side}, claim, "the sectors", options.deadline());
}

}  // namespace nimbit::sectors
