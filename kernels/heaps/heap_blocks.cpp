#include "kernels/heaps/heap_blocks.hpp"

#include <algorithm>
#include <bit>
#include <numeric>
#include <utility>

#define HWY_TARGET_INCLUDE "kernels/heaps/heap_blocks.cpp"
#include "kernels/base/simd-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace nimbit::cpu::HWY_NAMESPACE {
constexpr u64 kHeaps = HeapBlocks::kHeaps;
using Bytes = HeapBlocks::Bytes;
using Words = hn::CappedTag<u64, 4>;
using Vector = hn::Vec<Words>;
constexpr u64 kSplitsInATest = 128;
constexpr u64 kVectors = kHeaps / sizeof(Vector);

u64 vector_bytes() { return sizeof(Vector); }

HWY_INLINE Vector load(const u8* bytes) {
  return hn::LoadU(Words(), reinterpret_cast<const u64*>(bytes));
}

// Takes the entries from `first` up to `end` of each list, and clears in `missing` the bits of the
// numbers that these splits give. Bit b of a byte that list c leads to counts as bit b XOR c. The
// lists are taken in the order of a Gray code, so that each step swaps bits at only one distance.
HWY_INLINE void strike(const u8* block, const HeapBlocks::Offsets& offsets, Bytes& missing) {
  std::array<Vector, kVectors> found;
  found.fill(hn::Zero(Words()));
#pragma GCC unroll 8
  for (u32 step = 8; step-- > 0;) {
    for (const i32 offset : offsets[step ^ step / 2]) {
      const u8* run = block + offset;
      __asm__("" : "+r"(run));
      for (u64 k = 0; k < kVectors; ++k)
        found[k] =
            hn::Or(found[k], load(run + HeapBlocks::spread(static_cast<i64>(k * sizeof(Vector)))));
    }
    if (step == 0) break;
    const int distance = 1 << lowest_bit(step);
    const Vector lower = hn::Set(Words(), kMaxU64 / ((u64{1} << distance) + 1));
    for (Vector& bits : found) {
      bits = hn::Or(hn::ShiftLeftSame(hn::And(bits, lower), distance),
                    hn::And(hn::ShiftRightSame(bits, distance), lower));
    }
  }
  for (u64 k = 0; k < kVectors; ++k) {
    u8* const bytes = &missing[k * sizeof(Vector)];
    hn::StoreU(hn::AndNot(found[k], load(bytes)), Words(), reinterpret_cast<u64*>(bytes));
  }
}

u64 search(const SplitGame& game, const u16* values, u64 heap, u32 value, u64 first) {
  const hn::CappedTag<u16, 32> d;
  const u64 lanes = hn::Lanes(d);
  const auto wanted = hn::Set(d, static_cast<u16>(value));
  const u64 last_end = game.end_of_parts(heap, game.split_takes[0]);
  // The takes have turns, since some of them may never give the value.
  for (u64 turn = 1024; first < last_end; first += turn, turn *= 2) {
    for (const u64 taken : game.split_takes) {
      const u64 end = std::min(first + turn, game.end_of_parts(heap, taken));
      const u64 rest = heap - taken;
      u64 part = first;
      for (; part + lanes <= end; part += lanes) {
        const auto partners = hn::Reverse(d, hn::LoadU(d, values + rest - part - (lanes - 1)));
        const auto hits = hn::Eq(hn::Xor(hn::LoadU(d, values + part), wanted), partners);
        if (!hn::AllFalse(d, hits)) return part + static_cast<u64>(hn::FindFirstTrue(d, hits));
      }
      for (; part < end; ++part) {
        if ((values[part] ^ values[rest - part]) == value) return part;
      }
    }
  }
  return 0;
}

void strike_far(const HeapBlocks& blocks, u64 first, std::vector<Bytes>& missing) {
  for (u32 plane = 0; plane < blocks.groups; ++plane) {
    for (u32 group = 0; group < blocks.rare_parts.size(); ++group) {
      if ((plane ^ group) < blocks.groups)
        strike(blocks.place(plane, first), blocks.rare_parts[group], missing[plane ^ group]);
    }
  }
}

u64 guess_block(const HeapBlocks& blocks, u16* values, u64 first,
                const std::vector<Bytes>& missing) {
  std::vector<u16> last_offered_to(16 * std::bit_ceil(blocks.groups));
  for (u16 nth = 1; nth <= kHeaps; ++nth) {
    const u64 heap = first + nth - 1;
#pragma GCC unroll 4
    for (const auto [distance, value] : blocks.near_options)
      last_offered_to[values[heap - distance] ^ value] = nth;
    u32 word = 0;
    u64 candidates = 0;
    u32 number = 0;
    do {
      for (; candidates == 0; ++word) {
        if (8 * word >= blocks.groups) return heap;
        for (u32 group = std::min(8 * word + 8, blocks.groups); group-- > 8 * word;)
          candidates = candidates << 8 | missing[group][nth - 1];
      }
      number = 64 * (word - 1) + lowest_bit(candidates);
      candidates &= candidates - 1;
      values[heap] = static_cast<u16>(blocks.value_of(number, heap, true));
    } while (last_offered_to[values[heap]] == nth);
    blocks.enter(heap, number);
  }
  return first + kHeaps;
}

HWY_INLINE u64 ones_in(const Bytes& bytes) {
  u64 ones = 0;
  for (const u64 word : std::bit_cast<std::array<u64, kHeaps / 8>>(bytes))
    ones += static_cast<u64>(__builtin_popcountll(word));
  return ones;
}

// Whether one of the next kSplitsInATest parts and its partner XOR to the value.
template <class Lane>
HWY_INLINE bool has_match(const Lane* parts, const Lane* partners, u32 value) {
  const hn::CappedTag<Lane, 64 / sizeof(Lane)> d;
  const auto wanted = hn::Set(d, static_cast<Lane>(value));
  auto hits = hn::FirstN(d, 0);
  for (u64 i = 0; i < kSplitsInATest; i += hn::Lanes(d))
    hits =
        hn::Or(hits, hn::Eq(hn::Xor(hn::LoadU(d, parts + i), wanted), hn::LoadU(d, partners + i)));
  return !hn::AllFalse(d, hits);
}

// Begins with the small parts, and there with the low bytes. `bytes` points to that of the heap.
HWY_INLINE bool has_option(const HeapBlocks& blocks, const u16* values, const u8* bytes, u64 heap,
                           u32 value) {
  const u64 small = blocks.small_values.size();
  for (u64 i = 0; i < small; i += kSplitsInATest) {
    for (const u64 taken : blocks.game.split_takes) {
      const u64 back = taken + small - i;
      if (has_match(&blocks.small_bytes[i], bytes - back, value) &&
          has_match(&blocks.small_values[i], values + heap - back, value))
        return true;
    }
  }
  for (const u64 taken : blocks.game.plain_takes) {
    if (values[heap - taken] == value) return true;
  }
  return search(blocks.game, values, heap, value, small + 1) != 0;
}

u64 prove_block(const HeapBlocks& blocks, const u16* values, u64 first, u64 end) {
  // Values that differ only below the omitted bit are of one class, and the classes alternate in
  // the two runs that differ only in that bit.
  Bytes whole_groups{};
  Bytes last_group{};
  const u32 bit = blocks.omitted_bit;
  for (u64 heap = first; heap < end; ++heap) {
    const u32 rare_below = (values[heap] / 2 & ~(bit - 1)) + (values[heap] & bit);
    whole_groups[heap - first] = static_cast<u8>(rare_below / 8);
    last_group[heap - first] = static_cast<u8>(low_bits(rare_below % 8));
  }
  std::vector<Bytes> missing(std::ranges::max(whole_groups) + 1);
  std::vector<u64> left;
  for (u8 group = 0, groups = static_cast<u8>(missing.size()); group < groups; ++group) {
    Bytes bytes;
    for (u64 i = 0; i < kHeaps; ++i)
      bytes[i] = (whole_groups[i] > group ? 0xFF : 0) |
                 ((whole_groups[i] == group ? 0xFF : 0) & last_group[i]);
    left.push_back(ones_in(missing[group] = bytes));
  }
  // A plane is tried if that is likely to be quicker than a search for each missing value.
  u64 least = 12;
  for (const u32 plane : blocks.fullest_planes) {
    for (u32 group = 0; group < missing.size(); ++group) {
      if (left[group] < least || (plane ^ group) >= blocks.common_parts.size()) continue;
      strike(blocks.place(plane, first), blocks.common_parts[plane ^ group], missing[group]);
      left[group] = ones_in(missing[group]);
    }
    least += 4;
  }
  const u64 start = first - blocks.small_values.size() - blocks.game.split_takes.back();
  const std::vector<u8> low_bytes(values + start, values + end);
  for (u32 group = 0; group < missing.size(); ++group) {
    const auto words = std::bit_cast<std::array<u64, kHeaps / 8>>(missing[group]);
    for (u64 word = 0; word < words.size(); ++word) {
      for (u64 bits = words[word]; bits != 0; bits &= bits - 1) {
        const u64 heap = first + 8 * word + lowest_bit(bits) / 8;
        const u32 value = blocks.value_of(8 * group + lowest_bit(bits) % 8, heap, false);
        if (heap < end && !has_option(blocks, values, &low_bytes[heap - start], heap, value))
          end = heap;
      }
    }
  }
  return end;
}

}  // namespace nimbit::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace nimbit::cpu {
namespace {

constexpr u64 kWitnessParts = 1 << 14;  // witnesses are splits with a part below this
constexpr u64 kWitnessesInAList = 32;
constexpr u64 kScatter = 5063;  // is odd; neighbouring parts would tend to fail together
constexpr u64 kLeastStretch = 1 << 17;
constexpr u64 kMostPlaneBytes = 1 << 29;

// How many heaps before a block its splits may look at.
u64 reach_of(u64 last_rare_heap) {
  return round_up(std::max(last_rare_heap, kWitnessParts), 32) + HeapBlocks::kLeastFirst;
}

u64 stretch_of(u64 last_rare_heap) {
  return round_up(std::max(last_rare_heap, kLeastStretch), HeapBlocks::kHeaps);
}

// A witness is a split with a small common part. It is likely to give a value of some group if the
// plane that its other part then has to lie in is well filled.
void choose_witnesses(HeapBlocks& blocks, std::span<const u16> values) {
  const u64 first = values.size();
  const SplitGame& game = blocks.game;
  const u64 end = game.end_of_parts(first, game.split_takes.back());
  std::vector<u64> filling(blocks.groups);
  const u64 parts = std::bit_floor(std::min(kWitnessParts, end));
  for (u64 i = 1; i < parts; ++i) {
    const u64 part = i * kScatter % parts;
    ++filling[blocks.number_of(values[first - part]) / 8];
    const u32 number = blocks.number_of(values[part]);
    std::vector<i32>& list = blocks.common_parts[number / 8][number % 8];
    const u64 taken = game.split_takes[list.size() % game.split_takes.size()];
    if (game.is_common(part, values[part]) && list.size() < kWitnessesInAList)
      list.push_back(static_cast<i32>(HeapBlocks::spread(-static_cast<i64>(part + taken))));
  }
  std::iota(blocks.fullest_planes.begin(), blocks.fullest_planes.end(), 0);
  std::ranges::stable_sort(blocks.fullest_planes, std::greater(),
                           [&](u32 plane) { return filling[plane]; });
  const u64 small = std::bit_floor(std::min(kWitnessParts, end - 1));
  blocks.small_values.assign(values.rend() - static_cast<i64>(small + 1), values.rend() - 1);
  blocks.small_bytes.assign(blocks.small_values.begin(), blocks.small_values.end());
}

}  // namespace

u64 find_split(const SplitGame& game, const u16* values, u64 heap, u32 value, u64 first) {
  return NIMBIT_SIMD(search)(game, values, heap, value, first);
}

bool HeapBlocks::suits(u32 largest_value, u64 last_rare_heap) {
  const u64 most_groups = std::bit_ceil(largest_value + 1) / 16;
  return most_groups <= 2 * NIMBIT_SIMD(vector_bytes)() &&
         2 * most_groups * (reach_of(last_rare_heap) + stretch_of(last_rare_heap)) <=
             kMostPlaneBytes;
}

HeapBlocks::HeapBlocks(SplitGame split_game, std::span<const u16> values, u32 largest_value,
                       u64 last_rare_heap, u64 open_blocks)
    : game(std::move(split_game)),
      omitted_bit(1U << lowest_bit(game.mask / 2)),
      groups(number_of(largest_value | (omitted_bit - 1)) / 8 + 1),
      origin(values.size() - reach_of(last_rare_heap) - 32),
      end(values.size() + stretch_of(last_rare_heap)),
      pitch(2 * (end - origin)),
      planes(groups * pitch),
      common_parts(groups),
      fullest_planes(groups) {
  const u64 first = values.size();
  for (u64 heap = minus_or_zero(first - 1, reach_of(last_rare_heap)) + 1; heap < first; ++heap) {
    if (game.is_common(heap, values[heap])) enter(heap, number_of(values[heap]));
  }
  for (const u64 taken : game.plain_takes) near_options.push_back({static_cast<u32>(taken), 0});
  u64 far_options = 0;
  for (u64 part = 1; part <= last_rare_heap; ++part) {
    if (game.is_common(part, values[part])) continue;
    const u32 number = number_of(values[part]);
    for (const u64 taken : game.split_takes) {
      if (part + taken < open_blocks * kHeaps) {
        near_options.push_back({static_cast<u32>(part + taken), values[part]});
        continue;
      }
      rare_parts.resize(std::max<u64>(rare_parts.size(), number / 8 + 1));
      rare_parts[number / 8][number % 8].push_back(
          static_cast<i32>(spread(-static_cast<i64>(part + taken))));
      ++far_options;
    }
  }
  work_for_a_heap = near_options.size() + groups * (far_options / 32 + 16);
  choose_witnesses(*this, values);
}

std::vector<HeapBlocks::Bytes> HeapBlocks::find_candidates(u64 first) const {
  std::vector<Bytes> candidates(groups);
  for (Bytes& bytes : candidates) bytes.fill(0xFF);
  NIMBIT_SIMD(strike_far)(*this, first, candidates);
  return candidates;
}

u64 HeapBlocks::guess(u16* values, u64 first, const std::vector<Bytes>& candidates) {
  return NIMBIT_SIMD(guess_block)(*this, values, first, candidates);
}

u64 HeapBlocks::prove(const u16* values, u64 first, u64 guessed) const {
  return NIMBIT_SIMD(prove_block)(*this, values, first, guessed);
}

}  // namespace nimbit::cpu
#endif
