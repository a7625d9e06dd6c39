#include "host/games/sectors/search.hpp"

#include <fmt/format.h>

#include <array>

#include "host/games/sectors/guess.hpp"
#include "host/games/sectors/proof.hpp"

namespace nimbit::sectors {
namespace {

// The sides of the tables, as powers of two. A smaller table needs fewer blocks, and a larger one
// shows thinner sectors, wider strips and slopes with longer fractions.
constexpr std::array kScales{30, 44, 60};

Search prove_guess(const Rules& rules, const Sketch& sketch, const Deadline& deadline) {
  Description guess = complete(rules, sketch, deadline);
  const Proof proof = prove(rules, guess, deadline);
  if (proof.failure) throw Undecided("the guess was false: " + *proof.failure);
  return {std::move(guess), proof.cases};
}

blocks::Tree tree_of(const Rules& rules, int scale) {
  blocks::Rules for_blocks{.heaps = 2, .moves = {}, .grundy = rules.grundy, .misere = rules.misere};
  for (const Point move : rules.moves)
    for_blocks.moves.push_back({static_cast<u64>(move.x), static_cast<u64>(move.y), 0});
  const mpz_class side = i64{2} << scale;
  return {std::move(for_blocks), {side, side}};
}

}  // namespace

std::optional<std::string> obstacle(const lattice::Game& game, bool grundy) {
  if (game.dimensions != 2)
    return fmt::format("it has {} heap{}", game.dimensions, game.dimensions == 1 ? "" : "s");
  if (!game.defeated.empty()) return "it has defeated positions";
  for (const lattice::Vec& rule : game.rules) {
    if (std::ranges::min(rule) < 0)
      return fmt::format("its rule {} has a negative entry", lattice::describe(rule));
    if (rule[0] + rule[1] > kLargestCore)
      return fmt::format("its move {} takes more than 2^18 beans", lattice::describe(rule));
  }
  if (grundy && std::ssize(game.rules) > kMostGrundyMoves)
    return fmt::format("it has more than {} moves", kMostGrundyMoves);
  return std::nullopt;
}

Rules rules_of(const lattice::Game& game, bool grundy) {
  Rules rules{.moves = {}, .grundy = grundy, .misere = game.misere};
  for (const lattice::Vec& rule : game.rules) rules.moves.push_back({rule.at(0), rule.at(1)});
  return rules;
}

// An irregular game fills any memory, and this much takes it a few seconds.
double usual_bytes() { return lesser(blocks::Limits::usual_bytes(), 0x1p30); }

Search find_sectors(const Rules& rules, const Deadline& deadline, double most_bytes) {
  Search search;
  for (const int scale : kScales) {
    bool has_grown = false;
    try {
      blocks::Tree tree = tree_of(rules, scale);
      tree.grow({deadline, most_bytes});
      has_grown = true;
      return prove_guess(rules, sketch_from_blocks(rules, tree, scale, deadline), deadline);
    } catch (const Undecided& error) {
      search.excuse = error.what();
    }
    if (deadline.seconds_left() < 0) {
      search.excuse += "; there may be none, or `budget` may be too short";
      break;
    }
    if (!has_grown) break;
  }
  return search;
}

Search sectors_of(const Rules& rules, const lattice::Strategy& strategy, const Deadline& deadline) {
  try {
    return prove_guess(rules, sketch_from_strategy(strategy, deadline), deadline);
  } catch (const Undecided& error) {
    return {.proved = std::nullopt, .excuse = error.what()};
  }
}

}  // namespace nimbit::sectors
