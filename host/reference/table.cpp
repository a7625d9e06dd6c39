#include "host/reference/table.hpp"

#include <functional>
#include <limits>
#include <utility>

namespace nimbit::reference {

SubtractionGame::SubtractionGame(Position sizes, const std::vector<Position>& moves, bool grundy,
                                 bool misere, std::vector<Ray> rays)
    : sizes_(std::move(sizes)), rays_(std::move(rays)), grundy_(grundy), misere_(misere) {
  std::vector<std::uint64_t> cells;
  for (const Position& move : moves) {
    if (std::ranges::equal(move, sizes_, std::less{})) cells.push_back(cell(move));
  }
  std::ranges::sort(cells);
  moves_ = std::make_shared<const std::vector<std::uint64_t>>(std::move(cells));
}

SubtractionGame::SubtractionGame(Position sizes, MoveCells moves, bool grundy, bool misere)
    : sizes_(std::move(sizes)), moves_(std::move(moves)), grundy_(grundy), misere_(misere) {}

std::uint64_t SubtractionGame::cell(const Position& position) const {
  std::uint64_t cell = 0;
  for (std::size_t axis = 0; axis < sizes_.size(); ++axis)
    cell = cell * sizes_[axis] + position[axis];
  return cell;
}

std::uint64_t SubtractionGame::members_in(const Ray& ray, const Position& room) {
  std::uint64_t members = std::numeric_limits<std::uint64_t>::max();
  for (std::size_t axis = 0; axis < room.size(); ++axis) {
    if (ray.offset[axis] > room[axis]) return 0;
    if (ray.step[axis] > 0)
      members = std::min(members, (room[axis] - ray.offset[axis]) / ray.step[axis]);
  }
  return members;
}

std::uint64_t SubtractionGame::reach() const {
  Position corner = sizes_;
  for (std::uint64_t& side : corner) --side;
  std::uint64_t reach = moves_->empty() ? 0 : moves_->back();
  for (const Ray& ray : rays_) {
    reach = std::max(reach, cell(ray.offset) + members_in(ray, corner) * cell(ray.step));
  }
  return reach;
}

Position SubtractionGame::position(std::uint64_t cell) const {
  Position position(sizes_.size());
  for (std::size_t axis = sizes_.size(); axis-- > 0; cell /= sizes_[axis]) {
    position[axis] = cell % sizes_[axis];
  }
  return position;
}

void SubtractionGame::advance(Position& position) const {
  for (std::size_t axis = sizes_.size(); axis-- > 0 && ++position[axis] == sizes_[axis];) {
    position[axis] = 0;
  }
}

void SubtractionGame::list_options(std::uint64_t cell, const Position& position,
                                   std::vector<std::uint64_t>& options) const {
  options.clear();
  for_each_move(position, 1, cell, [&](std::uint64_t cells_back) {
    options.push_back(cell - cells_back);
    return true;
  });
}

std::uint32_t SubtractionGame::value(std::span<const std::uint32_t> option_values) const {
  if (misere_ && option_values.empty()) return grundy_ ? 1 : 0;
  if (!grundy_) return std::ranges::find(option_values, 1U) == option_values.end() ? 1 : 0;
  std::vector<bool> offered(option_values.size() + 1);
  for (const std::uint32_t value : option_values) {
    if (value < offered.size()) offered[value] = true;
  }
  std::uint32_t mex = 0;
  while (offered[mex]) ++mex;
  return mex;
}

Table::Table(const SubtractionGame& game)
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

std::uint32_t OneHeapOutcomes::next() {
  const std::uint64_t heap = heap_++;
  if (wins_[heap]) return 0;
  bool has_move = false;
  game_.for_each_move({heap}, 1, heap, [&](std::uint64_t) {
    has_move = true;
    return false;
  });
  if (game_.misere() && !has_move) return 0;
  const std::uint64_t room = wins_.size() - 1 - heap;
  game_.for_each_move({room}, 1, room, [&](std::uint64_t move) {
    wins_[heap + move] = true;
    return true;
  });
  return 1;
}

void Tally::add(const SubtractionGame& game, std::uint32_t value) {
  if (value == (game.grundy() ? 0 : 1)) ++p_positions;
  if (!game.grundy()) return;
  sum += value;
  max = std::max<std::uint64_t>(max, value);
}

}  // namespace nimbit::reference
