// Reads cells of a tree. A cursor remembers the blocks that hold its position, so after a move it
// descends only from the lowest block that holds both the old position and the new one.
#pragma once

#include <random>

#include "host/cells/selection.hpp"
#include "host/games/subtraction/blocks/tree.hpp"

namespace nimbit::blocks {

// A coordinate, split as a tree needs it.
struct Coordinate {
  std::vector<u64> leaf;  // how many leaves lie below it: words, from the lowest to the last not 0
  u64 offset = 0;         // within its own leaf
};

// It starts at the origin. The tree must have grown, and every position must lie in its root.
class Cursor {
 public:
  explicit Cursor(const Tree& tree);

  [[nodiscard]] Coordinate split(std::size_t axis, const mpz_class& coordinate) const;

  // Each sets one coordinate of the position.
  void seek(std::size_t axis, const Coordinate& coordinate);
  void seek(std::size_t axis, const mpz_class& coordinate) { seek(axis, split(axis, coordinate)); }
  void seek(std::size_t axis, u64 coordinate);

  void seek(const LongPoint& position) {
    for (std::size_t axis = 0; axis < position.size(); ++axis) seek(axis, position[axis]);
  }

  // Adds to one coordinate. split() also takes a negative number for this.
  void advance(std::size_t axis, const Coordinate& step) {
    const u64 side = tree_.leaf().sides()[axis];
    const bool carry = (offsets_[axis] += step.offset) >= side;
    if (carry) offsets_[axis] -= side;
    if (carry || !step.leaf.empty()) advance_leaf(axis, step, carry);
  }

  // The block of this height that holds the position.
  Id block(u32 height) {
    for (; known_ > height; --known_) {
      const std::size_t axis = tree_.axis_at(known_);
      const u32 bit = tree_.doublings(known_ - 1, axis);
      path_[known_ - 1] =
          tree_.block(path_[known_]).halves[leaves_[axis][bit / 64] >> bit % 64 & 1];
    }
    return path_[height];
  }

  // The position within its leaf.
  [[nodiscard]] const Entries& offsets() const { return offsets_; }

  // Points at the position's value, among the cells of its leaf.
  const Value* cell() { return tree_.cells(block(0)) + tree_.leaf().cell_at(offsets_); }

  Value value() { return *cell(); }

 private:
  void set_word(std::size_t axis, std::size_t place, u64 word);
  void advance_leaf(std::size_t axis, const Coordinate& step, bool carry);

  const Tree& tree_;
  std::array<std::vector<u64>, kMostHeaps> leaves_;   // as in Coordinate
  std::array<std::vector<u32>, kMostHeaps> heights_;  // at which each bit of leaves_ chooses a half
  Entries offsets_{};
  std::vector<Id> path_;  // by height; it is right from known_ up
  u32 known_;
};

// The values of `count` cells of the selection, from its cell `first` on.
std::vector<Value> read_values(const Tree& tree, const Selection& cells, u64 first, u64 count);

// A coordinate below `bound`, whose highest and lowest 64 bits are random.
inline mpz_class random_below(const mpz_class& bound, std::mt19937_64& random) {
  const mpz_class high = bound * random() >> 64;
  return (high + random()) % bound;
}

}  // namespace nimbit::blocks
