#include "host/reference/table.hpp"

#include <algorithm>
#include <functional>
#include <utility>

namespace nimbit::reference {

Game::Game(Position sizes, const std::vector<Position>& moves, bool grundy, bool misere)
    : sizes_(std::move(sizes)), grundy_(grundy), misere_(misere) {
  for (const Position& amounts : moves) {
    if (!std::ranges::equal(amounts, sizes_, std::less{})) continue;
    std::uint64_t cells_back = 0;
    for (std::size_t axis = 0; axis < sizes_.size(); ++axis) {
      cells_back = cells_back * sizes_[axis] + amounts[axis];
    }
    moves_.push_back({amounts, cells_back});
  }
}

std::uint64_t Game::reach() const {
  std::uint64_t reach = 0;
  for (const Move& move : moves_) reach = std::max(reach, move.cells_back);
  return reach;
}

Game::Position Game::position(std::uint64_t cell) const {
  Position position(sizes_.size());
  for (std::size_t axis = sizes_.size(); axis-- > 0; cell /= sizes_[axis]) {
    position[axis] = cell % sizes_[axis];
  }
  return position;
}

void Game::advance(Position& position) const {
  for (std::size_t axis = sizes_.size(); axis-- > 0 && ++position[axis] == sizes_[axis];) {
    position[axis] = 0;
  }
}

void Game::list_options(std::uint64_t cell, const Position& position,
                        std::vector<std::uint64_t>& options) const {
  options.clear();
  for (const Move& move : moves_) {
    if (std::ranges::equal(move.amounts, position, std::less_equal{})) {
      options.push_back(cell - move.cells_back);
    }
  }
}

std::uint32_t Game::value(std::span<const std::uint32_t> option_values) const {
  const auto offered = [&](std::uint32_t value) {
    return std::ranges::find(option_values, value) != option_values.end();
  };
  if (misere_ && option_values.empty()) return grundy_ ? 1 : 0;
  if (!grundy_) return offered(1) ? 0 : 1;
  std::uint32_t mex = 0;
  while (offered(mex)) ++mex;
  return mex;
}

Table::Table(const Game& game)
    : game_(game), recent_(game.reach() + 1), position_(game.position(0)) {}

std::uint32_t Table::next() {
  game_.list_options(cell_, position_, options_);
  option_values_.clear();
  for (const std::uint64_t option : options_) {
    option_values_.push_back(recent_[option % recent_.size()]);
  }
  game_.advance(position_);
  return recent_[cell_++ % recent_.size()] = game_.value(option_values_);
}

void Tally::add(const Game& game, std::uint32_t value) {
  if (value == (game.grundy() ? 0 : 1)) ++p_positions;
  if (!game.grundy()) return;
  sum += value;
  max = std::max<std::uint64_t>(max, value);
}

}  // namespace nimbit::reference
