#include "host/games/census/family.hpp"

#include <fmt/ranges.h>

#include "host/base/overloaded.hpp"

namespace nimbit {
namespace {

std::string list_of(const auto& moves, std::size_t heaps) {
  std::string name;
  for (const auto& move : moves) {
    const std::string entries = fmt::to_string(fmt::join(std::span(move).first(heaps), ","));
    name += heaps == 1 ? entries + ',' : fmt::format("({}),", entries);
  }
  name.pop_back();
  return name;
}

}  // namespace

std::string GameFamily::name(u64 index) const { return name_of(game(index, false)); }

void GameFamily::take_as_first(const AnyGame& game) {
  const auto* moves = std::get_if<MoveSet>(&game.rules);
  heaps = game.dimensions();
  has_heap_games = std::holds_alternative<HeapRules>(game.rules);
  has_periods = heaps == 1 && (moves != nullptr || has_heap_games);
  has_saltus = heaps == 1 && moves != nullptr && !is_bounded(*moves);
}

std::string name_of(const MoveSet& game) {
  if (!game.text.empty()) return game.text;
  return list_of(game.moves, game.dimensions) + (game.finite() ? "" : ",...");
}

std::string name_of(const AnyGame& game) {
  const Overloaded name{
      [](const MoveSet& moves) { return name_of(moves); },
      [](const FiniteRules& lattice) { return list_of(lattice.moves, lattice.dimensions); },
      [&](const auto& /*other*/) { return replace_all(game.stored_name(), " ", ""); }};
  return std::visit(name, game.rules);
}

}  // namespace nimbit
