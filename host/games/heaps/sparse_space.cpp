#include "host/games/heaps/sparse_space.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <utility>

#include "host/base/errors.hpp"
#include "host/base/stopwatch.hpp"

namespace nimbit {
namespace {

constexpr u32 kValueLimit = 1 << 16;
constexpr u64 kSplitsSearchedForOneNoted = 8;  // in the same time
constexpr u64 kBlocksInATurn = 64;
constexpr unsigned kMostUsefulThreads = 4;  // with more, too many options are near ones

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

SparseSpace::SparseSpace(const HeapRules& rules, SparseTiling tiling, bool misere, unsigned threads)
    : rules_(rules),
      game_{.unequal = rules.unequal},
      tiling_(std::move(tiling)),
      misere_(misere),
      seen_(2),
      next_choice_(tiling_.first_mask),
      pool_(std::min(threads, kMostUsefulThreads)) {
  NIMBIT_ASSERT(!misere || !rules.splits());
  for (u64 taken = 0; taken < rules.code.size(); ++taken) {
    if ((rules.code[taken] & kLeavesOneHeap) != 0) game_.plain_takes.push_back(taken);
    if ((rules.code[taken] & kLeavesTwoHeaps) != 0) game_.split_takes.push_back(taken);
  }
}

void SparseSpace::choose_mask() {
  const u64 heaps = known_;
  next_choice_ = heaps + heaps / 2;
  const bool same_parity = std::ranges::all_of(
      game_.split_takes, [&](u64 taken) { return (taken - game_.split_takes[0]) % 2 == 0; });
  const u32 usable_bits = same_parity ? ~0U : ~1U;
  std::vector<i64> surplus(2 * (seen_.size() - 1));
  for (u64 heap = 1; heap < heaps; ++heap) ++surplus[game_.key(heap, values_[heap]) & usable_bits];
  walsh_transform(surplus);
  const auto best = std::ranges::min_element(surplus);
  // If over a third of the heaps are rare, listing them costs about as much as trying every split.
  const bool is_sparse = -*best > static_cast<i64>(heaps / 3);
  const u32 mask = is_sparse ? static_cast<u32>(best - surplus.begin()) & usable_bits : 0;
  if (mask == std::exchange(game_.mask, mask)) return;
  rare_.clear();
  for (u32 heap = 1; mask != 0 && heap < heaps; ++heap) {
    if (!game_.is_common(heap, values_[heap])) rare_.push_back({heap, values_[heap]});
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
  const std::vector<u64>& takes = game_.split_takes;
  const u64 last_end = takes.empty() ? 0 : game_.end_of_parts(heap, takes[0]);
  u32 gap = 0;
  for (u64 first = 1, batch = tiling_.batch;;) {
    while (seen[gap] != 0) ++gap;
    if (first >= last_end || game_.is_common(heap, gap)) return gap;
    for (const u64 taken : takes) {
      const u64 end = std::min(first + batch, game_.end_of_parts(heap, taken));
      const u64 rest = heap - taken;
#pragma GCC unroll 8
      for (u64 part = first; part < end; ++part) seen[values[part] ^ values[rest - part]] = 1;
      work_ += minus_or_zero(end, first);
    }
    first += batch;
    batch += batch / 8;
    if (seen[gap] != 0 || first * takes.size() < 4 * seen_.size()) continue;
    // Few values are still missing by now. A search for one of them is far quicker for each split.
    // The next batch takes about as long as that search, in case many are missing after all.
    const u64 part = cpu::find_split(game_, values, heap, gap, first);
    const u64 cost = minus_or_zero(part != 0 ? part : last_end, first) / kSplitsSearchedForOneNoted;
    work_ += cost * takes.size();
    if (part == 0) return gap;
    seen[gap] = 1;
    batch = tiling_.batch + cost;
  }
}

void SparseSpace::add_one_heap() {
  const u64 heap = known_;
  std::ranges::fill(seen_, 0);
  note_unsplit(heap);
  for (const u64 taken : game_.split_takes) {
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

// Each thread takes the next block through all its steps. The stretch of the blocks ends at the
// first heap that they get wrong, and all work on later heaps is then dropped.
void SparseSpace::add_blocks(u64 end) {
  constexpr u64 kBlock = cpu::HeapBlocks::kHeaps;
  const u64 start = known_;
  const u64 count =
      std::min(divide_up(std::min(end, blocks_->end) - start, kBlock), kBlocksInATurn);
  values_.resize(start + count * kBlock);
  std::mutex mutex;
  std::condition_variable changed;
  std::atomic<u64> guessed = start;
  std::atomic<bool> has_failed = false;
  const auto tell = [&](auto& state, auto value) {
    const std::lock_guard lock(mutex);
    state = value;
    changed.notify_all();
  };
  // The wait is mostly shorter than a sleep. But a thread that only yields starves on a busy
  // machine.
  const auto await = [&](u64 heap) {
    const auto is_over = [&] { return guessed >= heap || has_failed; };
    for (const Stopwatch waited; !is_over() && waited.seconds() < 1e-4;) {
    }
    std::unique_lock lock(mutex);
    changed.wait(lock, is_over);
    return guessed >= heap;
  };
  std::vector<u64> first_wrong(count, values_.size());
  pool_.run(count, [&](u64 part, unsigned /*member*/) {
    const u64 first = values_.size() - (part + 1) * kBlock;  // the pool begins with the last part
    u64 right = first;
    try {
      if (await(first - (pool_.size() - 1) * kBlock) && !has_failed) {
        const auto candidates = blocks_->find_candidates(first);
        if (await(first)) {
          const u64 reached = blocks_->guess(values_.data(), first, candidates);
          tell(guessed, reached);
          right = blocks_->prove(values_.data(), first, reached);
        }
      }
    } catch (...) {
      tell(has_failed, true);
      throw;
    }
    if (right == first + kBlock) return;
    first_wrong[part] = right;
    tell(has_failed, true);
  });
  threads_used_ = pool_.size();
  values_.resize(std::ranges::min(first_wrong));
  if (tiling_.intercept) tiling_.intercept(std::span(values_).subspan(start));
  work_ += (values_.size() - start) * blocks_->work_for_a_heap;
  if (has_failed || values_.size() == blocks_->end) blocks_.reset();
}

void SparseSpace::extend(u64 end) {
  if (known_ == values_.size() && blocks_) add_blocks(end);
  if (known_ == values_.size() && !blocks_) {
    add_one_heap();
    // To lay out the planes takes time in proportion to the last rare heap.
    const u64 last = last_rare_heap();
    if (game_.mask > 1 && known_ >= cpu::HeapBlocks::kLeastFirst &&
        minus_or_zero(known_, last + last / 64) > tiling_.quiet_heaps &&
        cpu::HeapBlocks::suits(largest_, last)) {
      blocks_.emplace(game_, values(), largest_, last, pool_.size());
    }
    return;
  }
  while (known_ < std::min(end, values_.size())) add_known_heap();
}

void SparseSpace::assume(u16 value) {
  values_.push_back(value);
  add_known_heap();
}

void SparseSpace::add_known_heap() {
  const u32 heap = static_cast<u32>(known_++);
  const u32 value = values_[heap];
  if (value > largest_) seen_.resize(std::bit_ceil((largest_ = value) + 1) + 1);
  if (game_.mask != 0 && !game_.is_common(heap, value)) rare_.push_back({heap, value});
  if (known_ == next_choice_ && !game_.split_takes.empty()) choose_mask();
}

}  // namespace nimbit
