// Compares a proved description with the reference, which shares no code with the checker.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <random>

#include "host/games/sectors/search.hpp"
#include "host/reference/lattice.hpp"
#include "host/reference/table.hpp"

namespace nimbit::sectors {
namespace {

[[noreturn]] void fail_at(Point p) {
  throw Mismatch(fmt::format("by the reference, the sectors fail at {}", describe(p)));
}

// The square reaches past the core if the effort allows it. Else only its far corner may, or none
// of it.
u64 compare_corner(const Rules& rules, const Description& description, i64 most_side,
                   const Deadline& deadline) {
  const i64 side = lesser(description.core + 2 * rules.depth() + 32, most_side);
  if (2 * side - 2 < description.core) return 0;
  std::vector<reference::Game::Position> moves;
  for (const Point move : rules.moves) {
    if (move.x < side && move.y < side)
      moves.push_back({static_cast<u64>(move.x), static_cast<u64>(move.y)});
  }
  const reference::Game game({static_cast<u64>(side), static_cast<u64>(side)}, moves, rules.grundy,
                             rules.misere);
  reference::Table table(game);
  u64 compared = 0;
  for (Point p; p.x < side; ++p.x) {
    for (p.y = 0; p.y < side; ++p.y) {
      deadline.tick(moves.size() + 1);
      const u32 cell = table.next();
      if (p.sum() < description.core) continue;
      if (cell_to_value(cell, rules.grundy) != description.at(p)) fail_at(p);
      ++compared;
    }
  }
  return compared;
}

// Strips are thin, so every second sample is moved to one.
u64 compare_samples(const Rules& rules, const Description& description, u64 samples, u64 seed,
                    const Deadline& deadline) {
  std::vector<lattice::Vec> moves;
  moves.reserve(rules.moves.size());
  for (const Point move : rules.moves) moves.push_back({move.x, move.y});
  const reference::LatticeGame game(moves, {}, rules.misere, rules.grundy);
  const auto claim = [&](const lattice::Vec& x) {
    return value_to_cell(description.at({x[0], x[1]}), rules.grundy);
  };
  std::mt19937_64 random(seed);
  const auto below = [&](i64 bound) {
    return static_cast<i64>(random() % static_cast<u64>(bound));
  };
  const i64 depth = rules.depth();
  for (u64 sample = 0; sample < samples; ++sample) {
    deadline.tick(moves.size() + 1);
    const i64 sum = description.core + depth + below(i64{16} << below(36));
    i64 y = below(sum + 1);
    if (sample % 2 == 1) {
      const Strip& strip = description.strips[sample / 2 % description.strips.size()];
      const i64 across = strip.low + below(strip.high - strip.low + 1);
      y = (across + strip.ray.y * sum) / strip.ray.sum() + below(2 * depth + 1) - depth;
      y = std::clamp<i64>(y, 0, sum);
    }
    const lattice::Vec x{sum - y, y};
    if (game.from_options(x, claim) != claim(x)) fail_at({x[0], x[1]});
  }
  return samples;
}

}  // namespace

u64 verify_sectors(const Rules& rules, const Description& description, const RunOptions& options) {
  if (options.verify == Verify::kOff) return 0;
  const bool is_quick = options.verify == Verify::kSample;
  const u64 effort = rules.moves.size() + 1;  // for one position
  const auto most_side =
      static_cast<i64>(std::sqrt((is_quick ? 1e6 : 1e8) / static_cast<double>(effort)));
  const u64 samples = (is_quick ? 4000 : 400'000) / effort + 16;
  const Deadline deadline = options.deadline();
  return compare_corner(rules, description, most_side, deadline) +
         compare_samples(rules, description, samples, options.seed, deadline);
}

}  // namespace nimbit::sectors
