// Infinite sets of positions of a heap game, among them that of all misere P-positions.
//
// Each heap that has a move is a layer, counted from 1. A set S of positions with the heaps up to
// layer k is a sequence of sets of layer k - 1: entry i has the X with X + i H(k) in S. Such a set
// is kept as a node, with the shortest prefix and cycle of that sequence, so that equal sets are
// the same node. The shift S/X is the set of the Y with X + Y in S. Two positions are congruent
// exactly if they shift the P-positions to the same set, so the shifts are the misere quotient.
#pragma once

#include <map>
#include <memory>

#include "host/base/deadline.hpp"
#include "host/games/heaps/rules.hpp"

namespace nimbit::misere {

class PositionSets {
 public:
  using Id = u32;  // a node of some layer

  // Every method throws Undecided at the deadline, or at a limit, which the message names.
  PositionSets(HeapRules rules, u64 most_nodes_in_layer);

  // Adds the layers up to this heap, and returns the set of P-positions in the last.
  Id p_positions(u64 heap, const Deadline& deadline);

  // These two take a node of the last layer.
  Id shift_by_heap(Id set, u64 heap) { return shift(layers_.size() - 1, set, layer_of_[heap]); }
  [[nodiscard]] bool has_empty_position(Id set) const;

 private:
  static constexpr Id kNothing = 0;
  static constexpr Id kOnlyEmpty = 1;  // the set of the empty position
  static constexpr Id kUnknown = kMaxU32;

  struct Sequence {
    std::vector<Id> entries;
    u32 cycle_start;

    [[nodiscard]] u64 cycle() const { return entries.size() - cycle_start; }
    [[nodiscard]] Id at(u64 i) const {
      return entries[i < entries.size() ? i : cycle_start + (i - cycle_start) % cycle()];
    }
    void shorten();

    auto operator<=>(const Sequence&) const = default;
  };

  // The last three are filled in as they are needed.
  struct Node {
    const Sequence* sequence;
    std::vector<Id> shifts{};                // by the heap of each layer
    std::optional<std::vector<Id>> moved{};  // its shifts by the options of the next layer's heap
    std::vector<u8> meets{};                 // for each earlier node: 1 for no, and 2 for yes
  };

  // A solution is remembered with its reason: the forbidden sets that it needed. It also solves any
  // list that has the reason's sets, and no set that meets it. The reasons are the paths of a trie.
  struct Reason {
    Id last;
    u32 before;
    Id solution = kUnknown;
    std::vector<std::pair<Id, u32>> longer{};
  };

  struct Layer {
    std::vector<std::pair<u32, u32>> options{};  // of its heap, as two layers; 0 for no heap
    std::map<Sequence, Id> ids{};
    std::vector<std::unique_ptr<Node>> nodes{};  // a node stays in place while others are added
    std::vector<Reason> reasons{{kNothing, 0}};
    std::vector<bool> is_forbidden{};  // in the call of solve() that is under way
  };

  void add_layer(u64 heap);
  void count_bytes(u64 bytes);
  Id node_of(u64 layer, Sequence sequence);
  Id shift(u64 layer, Id set, u64 by_layer);
  const std::vector<Id>& moved(u64 layer, Id set);
  bool meet(u64 layer, Id a, Id b);

  // Finds the one set whose members are the positions that are in no forbidden set, and that have
  // no option in it. Returns the place of its reason.
  u32 solve(u64 layer, const std::vector<Id>& forbidden, const Deadline& deadline);
  u32 recall(u64 layer, u32 reason, const std::vector<Id>& forbidden);
  u32 remember(u64 layer, std::vector<Id> needed, Id solution);

  HeapRules rules_;
  u64 most_nodes_;
  double bytes_left_;
  std::vector<u32> layer_of_;  // each heap; 0 if it has no move
  std::vector<Layer> layers_;
};

}  // namespace nimbit::misere
