// The Grundy values of an octal game or Grundy's game, by the sparse-space method. The mask of
// split_game.hpp is chosen so that few heaps have rare values. All common options of a heap are
// then quickly listed. The other splits are searched only until every rare value below the least
// missing common one has turned up. The mask affects the speed, never a value.
//
// While rare heaps keep coming, heaps are computed one at a time. After the last, HeapBlocks takes
// over, on several threads.
#pragma once

#include <optional>

#include "host/games/heaps/rules.hpp"
#include "host/run/thread_pool.hpp"
#include "kernels/heaps/heap_blocks.hpp"

namespace nimbit {

// These settings affect only the speed, so a cross-check varies them.
struct SparseTiling {
  u64 first_mask = 64;     // heaps before a mask is first chosen
  u64 batch = 32;          // the least number of splits tried between two updates of the mex
  u64 quiet_heaps = 1024;  // blocks begin after this many heaps without a rare one

  // Lets tests plant a fault in the values that blocks have proved.
  std::function<void(std::span<u16>)> intercept{};
};

class SparseSpace {
 public:
  SparseSpace(const HeapRules& rules, SparseTiling tiling, bool misere, unsigned threads);

  // Works for at most some milliseconds on the next values, and adds those that are ready, for
  // heaps below `end`. Throws MachineFailure if a value needs more than 16 bits.
  void extend(u64 end);

  void assume(u16 value);  // takes the next heap's value on trust; it may not follow extend()

  [[nodiscard]] std::span<const u16> values() const { return {values_.data(), known_}; }
  [[nodiscard]] u64 work() const { return work_; }  // in units of one option examined
  [[nodiscard]] unsigned threads_used() const { return threads_used_; }

 private:
  struct Rare {
    u32 heap;
    u32 value;
  };

  void choose_mask();
  void note_unsplit(u64 heap);
  void note_rare_splits(u64 rest);
  u32 search_splits(u64 heap);
  void add_one_heap();
  void add_blocks(u64 end);
  void add_known_heap();
  [[nodiscard]] u64 last_rare_heap() const { return rare_.empty() ? 0 : rare_.back().heap; }

  HeapRules rules_;
  cpu::SplitGame game_;
  SparseTiling tiling_;
  bool misere_;

  // Callers see the first known_ values. The rest of a block may follow.
  std::vector<u16> values_;
  u64 known_ = 0;

  u32 largest_ = 0;       // of the known values
  std::vector<u8> seen_;  // has a place for each XOR of known values, and one more
  u64 next_choice_;
  std::vector<Rare> rare_;  // is empty without a mask
  u64 work_ = 0;
  std::optional<cpu::HeapBlocks> blocks_;
  ThreadPool pool_;
  unsigned threads_used_ = 1;
};

}  // namespace nimbit
