// A region is the part of a selection that lies in one block, measured from the block's corner.
// Most blocks of one height hold equal regions, such as the whole block or a margin along an edge.
// So what is wanted of a selection need be worked out only once for each block and region.
#pragma once

#include <map>

#include "host/cells/selection.hpp"
#include "host/games/subtraction/blocks/tree.hpp"

namespace nimbit::blocks {

// Numbers the regions of selections that have the same steps.
class Regions {
 public:
  // What lies in each half of the block, the lower one first.
  struct Halves {
    std::array<std::optional<Id>, 2> regions;
    double lower_share = 0;  // of the cells
  };

  // Throws Undecided, now or later, if time or memory runs out.
  Regions(const Tree& tree, Selection model, const Deadline& deadline)
      : tree_(tree), model_(std::move(model)), deadline_(deadline) {}

  // The cells have to lie in a block of this height at the origin.
  Id number(u32 height, const Selection& cells);

  Halves halves(Id region);  // of a height above 0

  // The values that a region of height 0 holds in this block.
  [[nodiscard]] std::vector<Value> values(Id region, Id block) const;

  // Counts the work on one pair of a block and a region, and the memory that the caller holds.
  void spend(std::size_t callers_bytes) const {
    deadline_.spend(kStepsForALookUp);
    tree_.require_room(bytes_ + callers_bytes);
  }

 private:
  struct Region {
    const LongPoint* key;  // the origin, then the counts, then the height
    std::optional<Halves> halves;
  };

  const Tree& tree_;
  Selection model_;
  const Deadline& deadline_;
  std::map<LongPoint, Id> numbers_;
  std::vector<Region> regions_;
  std::size_t bytes_ = 0;
};

// A block and a region, as the key of a hash table.
inline u64 key_of(Id block, Id region) { return u64{block} << 32 | region; }

// For each value, how many cells have it.
using Histogram = std::vector<mpz_class>;

// Its time and memory grow with the steps of the selection, but hardly with the number of cells.
Histogram count_by_regions(const Tree& tree, const Selection& cells, const Deadline& deadline);

}  // namespace nimbit::blocks
