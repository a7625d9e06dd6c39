// The Grundy values of an octal game or Grundy's game, by the sparse-space method. A value is
// common if an odd number of its bits lie in a mask, and otherwise rare; the mask is chosen so that
// few heaps have rare values. A split has a common value only if one of its heaps is rare, so all
// common options are quickly listed. The other splits are searched only until every rare value
// below the least missing common one has turned up. The mask affects the speed, never a value.
#pragma once

#include <span>
#include <vector>

#include "host/games/heaps/rules.hpp"

namespace nimbit {

// These settings affect only the speed, so a cross-check varies them.
struct SparseTiling {
  u64 first_mask = 64;  // heaps before a mask is first chosen
  u64 batch = 32;       // splits tried between two updates of the mex
};

class SparseSpace {
 public:
  SparseSpace(const HeapRules& rules, SparseTiling tiling, bool misere = false);

  // Computes the next heap's value. Throws MachineFailure if it needs more than 16 bits.
  void extend();

  void assume(u16 value);  // takes the next heap's value on trust

  [[nodiscard]] std::span<const u16> values() const { return values_; }
  [[nodiscard]] u64 work() const { return work_; }  // the options examined so far

 private:
  struct Rare {
    u32 heap;
    u32 value;
  };

  [[nodiscard]] u32 key(u64 heap, u32 value) const;
  [[nodiscard]] bool is_common(u64 heap, u32 value) const;
  void choose_mask();
  void note_unsplit(u64 heap);
  void note_rare_splits(u64 rest);
  u32 search_splits(u64 heap);

  HeapRules rules_;
  SparseTiling tiling_;
  bool misere_;
  std::vector<u64> split_takes_;
  bool same_parity_ = true;  // whether all of split_takes_ are even, or all odd
  std::vector<u16> values_;
  u32 bound_ = 1;  // a power of two above all values, and so above their XORs
  std::vector<u8> seen_;
  u32 mask_ = 0;  // applies to key(); if 0, nothing is common and rare_ stays empty
  u64 next_choice_;
  std::vector<Rare> rare_;
  u64 work_ = 0;
};

}  // namespace nimbit
