// The Grundy values of an octal game or Grundy's game, by the sparse-space method.
//
// A mask sorts values by the parity of their masked bits into common and rare ones, and is chosen
// so that few heaps are rare. A split has a common value only if one of its heaps is rare, so all
// common options are soon listed. The other splits are searched only until every rare value below
// the first common gap has turned up. The mask decides the speed, and never a value.
#pragma once

#include <span>
#include <vector>

#include "host/heaps/rules.hpp"

namespace nimbit {

// No value depends on it; a cross-check varies it.
struct SparseTiling {
  u64 first_mask = 64;  // heaps before a mask is first chosen
  u64 batch = 32;       // splits between two looks at what is still missing
};

class SparseSpace {
 public:
  // Misere values are only for rules that split no heap.
  SparseSpace(const HeapRules& rules, SparseTiling tiling, bool misere = false);

  // Adds the next heap. Throws MachineFailure if its value passes 16 bits.
  void extend();

  [[nodiscard]] std::span<const u16> values() const { return values_; }

  // Options looked at so far.
  [[nodiscard]] u64 work() const { return work_; }

 private:
  struct Rare {
    u32 heap;
    u32 value;
  };

  [[nodiscard]] u32 key(u64 heap, u32 value) const;
  [[nodiscard]] bool is_common(u64 heap, u32 value) const;
  void choose_mask();
  void mark_unsplit(u64 heap);
  void mark_rare_splits(u64 rest);
  u32 search_splits(u64 heap);

  HeapRules rules_;
  SparseTiling tiling_;
  bool misere_;
  std::vector<u64> split_takes_;
  bool same_parity_ = true;  // of all of these
  std::vector<u16> values_;
  u32 bound_ = 1;  // a power of two above all values, and so above their XORs
  std::vector<u8> seen_;
  u32 mask_ = 0;  // on key(); with 0, nothing is common and no list is kept
  u64 next_choice_;
  std::vector<Rare> rare_;
  u64 work_ = 0;
};

}  // namespace nimbit
