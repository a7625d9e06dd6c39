#include "host/games/heaps/sparse_space.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "host/base/errors.hpp"

namespace nimbit {
namespace {

constexpr u32 kValueLimit = 1 << 16;

// Afterwards, entry m is the number of keys of even parity under the mask m, minus the others.
void walsh_transform(std::vector<i64>& counts) {
  for (std::size_t half = 1; half < counts.size(); half *= 2) {
    for (std::size_t i = 0; i < counts.size(); ++i) {
      if ((i & half) != 0) continue;
      const i64 other = counts[i + half];
      counts[i + half] = counts[i] - other;
      counts[i] += other;
    }
  }
}

}  // namespace

SparseSpace::SparseSpace(const HeapRules& rules, SparseTiling tiling, bool misere)
    : rules_(rules),
      tiling_(tiling),
      misere_(misere),
      seen_(bound_ + 1),
      next_choice_(tiling.first_mask) {
  NIMBIT_ASSERT(!misere || !rules.splits());
  for (u64 taken = 0; taken < rules.code.size(); ++taken) {
    if ((rules.code[taken] & kLeavesTwoHeaps) == 0) continue;
    split_takes_.push_back(taken);
    same_parity_ = same_parity_ && (taken - split_takes_[0]) % 2 == 0;
  }
}

// Appends a parity bit to the value. If all splits take an even number of beans, or all an odd one,
// this bit XORs under a split as a value's bits do. Some games are sparse only with that bit.
u32 SparseSpace::key(u64 heap, u32 value) const {
  return 2 * value + (same_parity_ ? static_cast<u32>((heap + split_takes_[0]) % 2) : 0);
}

bool SparseSpace::is_common(u64 heap, u32 value) const {
  return mask_ != 0 && __builtin_parity(key(heap, value) & mask_) != 0;
}

void SparseSpace::choose_mask() {
  const u64 heaps = values_.size();
  next_choice_ = heaps + heaps / 2;
  std::vector<i64> surplus(2 * std::size_t{bound_});
  for (u64 heap = 1; heap < heaps; ++heap) ++surplus[key(heap, values_[heap])];
  walsh_transform(surplus);
  const auto best = std::ranges::min_element(surplus);
  // If over a third of the heaps are rare, listing them costs about as much as trying every split.
  mask_ = -*best > static_cast<i64>(heaps / 3) ? static_cast<u32>(best - surplus.begin()) : 0;
  rare_.clear();
  for (u32 heap = 1; mask_ != 0 && heap < heaps; ++heap) {
    if (!is_common(heap, values_[heap])) rare_.push_back({heap, values_[heap]});
  }
}

void SparseSpace::note_unsplit(u64 heap) {
  for (u64 taken = 1; taken < rules_.code.size() && taken <= heap; ++taken) {
    const u8 needed = taken == heap ? kLeavesNothing : kLeavesOneHeap;
    if ((rules_.code[taken] & needed) != 0) seen_[values_[heap - taken]] = 1;
  }
  work_ += rules_.code.size();
}

void SparseSpace::note_rare_splits(u64 rest) {
  // The pointers are local, as the compiler must assume that a store through u8* changes members.
  u8* const seen = seen_.data();
  const u16* const values = values_.data();
  const u64 forbidden = rules_.unequal && rest % 2 == 0 ? rest / 2 : 0;
  const Rare* end = rare_.data() + rare_.size();
  while (end != rare_.data() && end[-1].heap >= rest) --end;
#pragma GCC unroll 4
  for (const Rare* rare = rare_.data(); rare != end; ++rare) {
    if (rare->heap != forbidden) seen[rare->value ^ values[rest - rare->heap]] = 1;
  }
  work_ += rare_.size();
}

u32 SparseSpace::search_splits(u64 heap) {
  u8* const seen = seen_.data();
  const u16* const values = values_.data();
  const u64 spare = rules_.unequal ? 1 : 0;
  u32 gap = 0;
  for (u64 first = 1, batch = tiling_.batch;; first += batch, batch += batch / 8) {
    while (seen[gap] != 0) ++gap;
    if (split_takes_.empty() || 2 * first + spare + split_takes_[0] > heap) return gap;
    if (is_common(heap, gap)) return gap;
    for (const u64 taken : split_takes_) {
      const u64 end = std::min(first + batch, minus_or_zero(heap, taken + spare) / 2 + 1);
      const u64 rest = heap - taken;
#pragma GCC unroll 8
      for (u64 part = first; part < end; ++part) seen[values[part] ^ values[rest - part]] = 1;
      work_ += minus_or_zero(end, first);
    }
  }
}

void SparseSpace::extend() {
  const u64 heap = values_.size();
  std::ranges::fill(seen_, 0);
  note_unsplit(heap);
  for (const u64 taken : split_takes_) {
    if (taken < heap) note_rare_splits(heap - taken);
  }
  const bool terminal = misere_ && std::ranges::count(seen_, 1) == 0;
  const u32 value = terminal ? 1 : search_splits(heap);
  if (value >= kValueLimit) {
    throw MachineFailure(fmt::format(
        "the Grundy value of heap {} passes the limit of 65535; stop before that heap", heap));
  }
  assume(static_cast<u16>(value));
}

void SparseSpace::assume(u16 value) {
  const u64 heap = values_.size();
  while (value >= bound_) {
    bound_ *= 2;
    seen_.resize(bound_ + 1);
  }
  values_.push_back(value);
  if (mask_ != 0 && !is_common(heap, value)) rare_.push_back({static_cast<u32>(heap), value});
  if (heap + 1 == next_choice_ && !split_takes_.empty()) choose_mask();
}

}  // namespace nimbit
