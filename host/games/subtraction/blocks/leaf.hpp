// A leaf is the smallest block: a box whose cells are computed one by one. They depend only on the
// halo, the cells just below the leaf that a move can reach. The halo is cut into a face for each
// axis; a cell that lies below the leaf on several axes belongs to the face of the first of them.
// Moved by one side along its axis, a face lands on cells that the leaf knows. So a leaf takes a
// face on each axis, and gives one to its upper neighbour on each axis.
#pragma once

#include <array>
#include <numeric>
#include <span>
#include <vector>

#include "host/games/rules/finite_rules.hpp"

namespace nimbit::blocks {

inline constexpr std::size_t kMostHeaps = 3;
inline constexpr std::size_t kMostMoves = 1 << 12;

// Entries past the game's heaps are 0 in a position, and 1 in the sides of a box.
using Entries = std::array<u64, kMostHeaps>;

// A Grundy value. Where only outcomes are kept, it is 0 for P and 1 for N.
using Value = u16;

// The leaf with its halo, as one array in C order. A *place* is an index of that array.
class Leaf {
 public:
  // No side is made longer than a box with the sides `enough` needs, and then each is multiplied
  // by `stretch`. Throws Undecided if the moves are too long or too many for a leaf.
  Leaf(FiniteRules rules, const Entries& enough, u64 stretch);

  [[nodiscard]] const FiniteRules& rules() const { return rules_; }
  // What a face holds for a cell with a negative coordinate.
  [[nodiscard]] Value off_board() const { return static_cast<Value>(rules_.largest_value() + 1); }
  [[nodiscard]] const Entries& sides() const { return sides_; }
  [[nodiscard]] u64 cell_count() const { return sides_[0] * sides_[1] * sides_[2]; }
  [[nodiscard]] u64 place_count() const { return (sides_[0] + halo_[0]) * strides_[0]; }

  // About how many steps fill() takes.
  [[nodiscard]] u64 work() const { return cell_count() * rules_.moves.size() + place_count(); }

  // Takes the memory, and has to be called before the places are used.
  void lay_out();

  // The places of the leaf's own cells, in C order, and the places of a face that it takes.
  [[nodiscard]] std::span<const u32> cell_places() const { return cells_; }
  [[nodiscard]] std::span<const u32> face_places(std::size_t axis) const { return faces_[axis]; }

  // How many places apart two cells are, if they differ by `step`.
  [[nodiscard]] u64 distance(const Vec& step) const {
    return std::inner_product(
        step.begin(), step.end(), strides_.begin(), u64{0}, std::plus{},
        [](i64 entry, u64 stride) { return static_cast<u64>(entry) * stride; });
  }

  // The number of a cell among the leaf's own.
  [[nodiscard]] u64 cell_at(const Entries& position) const {
    return (position[0] * sides_[1] + position[1]) * sides_[2] + position[2];
  }

  // These three are called in this order. The last writes the face for the upper neighbour.
  void take_face(std::size_t axis, const Value* face);
  void fill(Value* cells);
  void give_face(std::size_t axis, Value* face) const;

 private:
  FiniteRules rules_;
  Entries halo_{};
  Entries sides_{};
  Entries strides_{};
  std::vector<u32> cells_;
  std::array<std::vector<u32>, kMostHeaps> faces_;
  std::vector<u32> move_distances_;
  std::vector<Value> values_;
  std::vector<u64> seen_at_;  // for each value, the last turn at which an option had it
  u64 turn_ = 0;
};

}  // namespace nimbit::blocks
