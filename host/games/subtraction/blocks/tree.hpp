// A table of any size, as a tree in which equal blocks are computed and stored only once.
//
// A block is a box of cells. It is decided by the faces below it (leaf.hpp), and most games with
// finitely many moves are periodic in a few sectors, so a huge table has few different blocks. This
// is the idea of Gosper's Hashlife (docs/algorithms.md). It is exact, and guesses nothing.
//
// A leaf has height 0. A block of height h is two blocks of height h - 1, side by side along one
// axis, which is the same for all blocks of that height. Its face on that axis is the face of one
// half, and on any other axis it is a pair of faces. Equal faces get equal numbers, so a block is
// looked up by its height and three numbers. The root is the block whose faces are off the board.
//
// A regular game adds about as many blocks at each height. An irregular one multiplies them, and
// then a fill is far quicker.
#pragma once

#include <gmpxx.h>

#include "host/base/deadline.hpp"
#include "host/base/machine.hpp"
#include "host/games/subtraction/blocks/index.hpp"
#include "host/games/subtraction/blocks/leaf.hpp"

namespace nimbit::blocks {

// The counted work of a look-up in a large hash table, which waits for memory.
inline constexpr u64 kStepsForALookUp = 150;

// The memory for a tree. It leaves room for the rest of a job, and for a vector that grows.
inline double usual_bytes() { return usable_memory() / 4; }

using Faces = std::array<Id, kMostHeaps>;
using Pair = std::array<Id, 2>;  // the lower half, then the upper

struct Block {
  u32 height;
  Faces in;     // the faces that it takes
  Faces out;    // the faces that it gives to its upper neighbours
  Pair halves;  // a leaf has instead its number among the leaves, twice
};

class Tree {
 public:
  // All that has been computed, each kind in the order of its numbers.
  struct Parts {
    std::vector<Block> blocks;
    std::vector<Value> cells;                          // of the leaves
    std::array<std::vector<Value>, kMostHeaps> faces;  // of leaves, by axis
    std::vector<Pair> pairs;                           // of faces
  };

  // The tree will cover a box with these sides, one for each heap. Nothing is computed yet. Another
  // `stretch` gives leaves of another size. Throws Undecided if the moves do not suit a leaf.
  Tree(FiniteRules rules, const std::vector<mpz_class>& sides, u64 stretch = 1);

  // Doubles the root until it covers the box. Throws Undecided, with the size that was reached, if
  // a limit is passed. A later call goes on from there.
  void grow(const Deadline& deadline, double most_bytes = usual_bytes());

  // Throws Undecided if `bytes` of memory, for work on this tree, passes the limit given to grow().
  void require_room(std::size_t bytes) const;

  [[nodiscard]] const Leaf& leaf() const { return leaf_; }
  [[nodiscard]] const FiniteRules& rules() const { return leaf_.rules(); }
  [[nodiscard]] u32 height() const { return static_cast<u32>(levels_.size() - 1); }  // of the root

  // The axis along which the halves of a block of this height lie.
  [[nodiscard]] std::size_t axis_at(u32 height) const { return levels_[height].axis; }

  // A block of this height is 2^doublings leaves long.
  [[nodiscard]] u32 doublings(u32 height, std::size_t axis) const {
    return levels_[height].doublings[axis];
  }

  [[nodiscard]] mpz_class side(u32 height, std::size_t axis) const {
    return mpz_class(leaf_.sides()[axis]) << doublings(height, axis);
  }

  // The rest is for a tree that has grown.
  [[nodiscard]] Id root() const { return root_; }
  [[nodiscard]] const Block& block(Id id) const { return parts_.blocks[id]; }

  // The values in a block of height 0, in C order.
  [[nodiscard]] const Value* cells(Id id) const {
    return &parts_.cells[block(id).halves[0] * leaf_.cell_count()];
  }

  [[nodiscard]] const Parts& parts() const { return parts_; }
  [[nodiscard]] Parts& parts() { return parts_; }  // lets tests plant a fault

 private:
  struct Level {
    std::size_t axis = 0;
    std::array<u32, kMostHeaps> doublings{};
  };

  Id find_block(u32 height, const Faces& in);
  void fill_leaf(Block& block);
  void join_halves(Block& block);
  Id intern_face(std::size_t axis);  // the one in face_
  Id intern_pair(Pair pair);
  void check_limits(u64 steps);
  [[nodiscard]] std::string describe_progress() const;

  Leaf leaf_;
  std::vector<Level> levels_;  // by height
  Parts parts_;
  Index block_index_;
  Index pair_index_;
  std::array<Index, kMostHeaps> face_indexes_;
  std::vector<Value> face_;
  Id root_ = 0;
  u32 heights_grown_ = 0;
  const Deadline* deadline_ = nullptr;  // during grow()
  double most_bytes_ = 0;
};

}  // namespace nimbit::blocks
