// A subtraction game's table, one cell at a time from its options.
#pragma once

#include <algorithm>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

namespace nimbit::reference {

using Position = std::vector<std::uint64_t>;

// Cells are numbered in C order. A value is a Grundy value, or without `grundy` 1 for P, 0 for N.
class SubtractionGame {
 public:
  // The moves offset + k * step, for k >= 1.
  struct Ray {
    Position offset;
    Position step;
  };

  // The moves in ascending order, each as the number of the cell that it takes to the origin.
  using MoveCells = std::shared_ptr<const std::vector<std::uint64_t>>;

  SubtractionGame(Position sizes, const std::vector<Position>& moves, bool grundy, bool misere,
                  std::vector<Ray> rays = {});
  SubtractionGame(Position sizes, MoveCells moves, bool grundy, bool misere);

  [[nodiscard]] const Position& sizes() const { return sizes_; }
  [[nodiscard]] bool grundy() const { return grundy_; }
  [[nodiscard]] bool misere() const { return misere_; }

  // How many cells back the furthest option lies.
  [[nodiscard]] std::uint64_t reach() const;

  [[nodiscard]] Position position(std::uint64_t cell) const;
  void advance(Position& position) const;

  // Replaces `options` with the cells that one move leads to from `cell`, which is at `position`.
  void list_options(std::uint64_t cell, const Position& position,
                    std::vector<std::uint64_t>& options) const;

  // Calls visit(cells_back) for the moves that take at most `room` from each heap and lead from
  // `least` to `most` cells back, until it returns false. A move on two rays comes twice.
  template <class Visit>
  void for_each_move(const Position& room, std::uint64_t least, std::uint64_t most,
                     Visit visit) const {
    for (auto move = std::ranges::lower_bound(*moves_, least);
         move != moves_->end() && *move <= most; ++move) {
      if (fits(*move, room) && !visit(*move)) return;
    }
    for (const Ray& ray : rays_) {
      const std::uint64_t offset = cell(ray.offset);
      const std::uint64_t step = cell(ray.step);
      const std::uint64_t members = members_in(ray, room);
      for (std::uint64_t k = least > offset ? (least - offset - 1) / step + 1 : 1;
           k <= members && offset + k * step <= most; ++k) {
        if (!visit(offset + k * step)) return;
      }
    }
  }

  [[nodiscard]] std::uint32_t value(std::span<const std::uint32_t> option_values) const;

 private:
  [[nodiscard]] std::uint64_t cell(const Position& position) const;
  [[nodiscard]] static std::uint64_t members_in(const Ray& ray, const Position& room);

  [[nodiscard]] bool fits(std::uint64_t move, const Position& room) const {
    for (std::size_t axis = sizes_.size(); axis-- > 1; move /= sizes_[axis]) {
      if (move % sizes_[axis] > room[axis]) return false;
    }
    return move <= room[0];
  }

  Position sizes_;
  MoveCells moves_;
  std::vector<Ray> rays_;
  bool grundy_;
  bool misere_;
};

// Yields the values of all cells in order, and keeps only those that a move can still reach.
class Table {
 public:
  explicit Table(const SubtractionGame& game);

  static double bytes(const SubtractionGame& game) {
    return 4.0 * static_cast<double>(game.reach() + 1);
  }

  std::uint32_t next();

  // These two resume a table in the middle, from earlier values that are taken on trust.
  void assume(std::uint64_t cell, std::uint32_t value) { recent_[cell % recent_.size()] = value; }
  void go_to(std::uint64_t cell) { position_ = game_.position(cell_ = cell); }

  // The cell must be recent enough for a move to reach it.
  [[nodiscard]] std::uint32_t recent(std::uint64_t cell) const {
    return recent_[cell % recent_.size()];
  }

 private:
  const SubtractionGame& game_;
  std::vector<std::uint32_t> recent_;
  std::uint64_t cell_ = 0;
  Position position_;
  std::vector<std::uint64_t> options_;
  std::vector<std::uint32_t> option_values_;
};

// Works like Table, for the outcomes of one heap. Each P-position marks the heaps that can move to
// it, which is far quicker where the moves are many and the P-positions few.
class OneHeapOutcomes {
 public:
  explicit OneHeapOutcomes(const SubtractionGame& game) : game_(game), wins_(game.sizes()[0]) {}

  static double bytes(const SubtractionGame& game) {
    return static_cast<double>(game.sizes()[0]) / 8;
  }

  std::uint32_t next();

 private:
  const SubtractionGame& game_;
  std::vector<bool> wins_;  // the heap has a move to a P-position
  std::uint64_t heap_ = 0;
};

struct Tally {
  std::uint64_t p_positions = 0;
  std::uint64_t sum = 0;  // of Grundy values
  std::uint64_t max = 0;

  void add(const SubtractionGame& game, std::uint32_t value);
};

}  // namespace nimbit::reference
