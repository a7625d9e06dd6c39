// The sparse-space method for a block of heaps at once, in a stretch of heaps that follows the last
// rare heap. Each heap is first *guessed* to have the least common value that no option has. The
// guess is then *proved*, by finding an option for every rare value below it. The first guess that
// has no proof is a new rare heap. Only a small part of the work has to wait for the block before.
//
// The values of each class are given *numbers* that keep their order and their XORs: one bit of the
// mask follows from the others, and is left out. Eight consecutive numbers are a *group*. Each
// group has a *plane* with a byte for each heap, in which a common heap sets the bit of its number.
// The splits of a whole block that have a given part are then one run of bytes in each plane. The
// XOR with that part's number only permutes the planes, and the bits of each byte.
#pragma once

#include <array>
#include <span>

#include "kernels/base/zeroed_array.hpp"
#include "kernels/heaps/split_game.hpp"

namespace nimbit::cpu {

// The data are public only for the code of each SIMD level.
struct HeapBlocks {
  static constexpr u64 kHeaps = 256;        // in a block
  static constexpr u64 kLeastFirst = 4096;  // from here on, heaps are far larger than any take

  // A bit for each number of one group, for each heap of a block.
  struct alignas(64) Bytes : std::array<u8, kHeaps> {};

  // Places in the planes, relative to a heap. List c is for the parts whose number is c modulo 8.
  using Offsets = std::array<std::vector<i32>, 8>;

  // An option of every heap: the value of the heap `distance` before it, XOR `value`.
  struct NearOption {
    u32 distance;
    u32 value;
  };

  // Whether the planes for such values are few enough to be quick, and small enough to be kept.
  static bool suits(u32 largest_value, u64 last_rare_heap);

  // The stretch begins after the given values, of which `largest_value` is the greatest. Up to
  // `open_blocks` blocks may be under way at once, each on a thread of its own.
  HeapBlocks(SplitGame split_game, std::span<const u16> values, u32 largest_value,
             u64 last_rare_heap, u64 open_blocks);

  // These are the three steps for the block that begins at the heap `first`. The first finds the
  // common numbers that no far split gives. It needs the guesses of all blocks that are not open.
  [[nodiscard]] std::vector<Bytes> find_candidates(u64 first) const;

  // Needs all earlier guesses. Returns the end of the block, or a heap whose value has no plane.
  u64 guess(u16* values, u64 first, const std::vector<Bytes>& candidates);

  // Returns the first wrong guess before `guessed`, or else `guessed`.
  [[nodiscard]] u64 prove(const u16* values, u64 first, u64 guessed) const;

  [[nodiscard]] u32 number_of(u32 value) const {
    return (value & (omitted_bit - 1)) | (value / 2 & ~(omitted_bit - 1));
  }

  [[nodiscard]] u32 value_of(u32 number, u64 heap, bool common) const {
    const u32 value = number + (number & ~(omitted_bit - 1));
    return game.is_common(heap, value) == common ? value : value + omitted_bit;
  }

  // Each cache line of a plane has 64 heaps, and begins 32 heaps after the line before. Any 32
  // consecutive heaps can then be loaded from one line, which is half again as quick as from two.
  static constexpr i64 spread(i64 heaps) { return heaps + (heaps & -32); }

  [[nodiscard]] u8* place(u64 group, u64 heap) const {
    return &planes[group * pitch] + spread(static_cast<i64>(heap - origin));
  }

  void enter(u64 heap, u32 number) const {
    u8* const byte = place(number / 8, heap);
    byte[0] = byte[-32] = static_cast<u8>(1 << number % 8);
  }

  SplitGame game;
  u32 omitted_bit;  // of a value, in its number
  u32 groups;
  u64 origin;  // the heap at the start of each plane, modulo 2^64
  u64 end;     // of the stretch
  u64 pitch;
  ZeroedArray<u8> planes;
  u64 work_for_a_heap = 0;  // in about the time that the method for one heap takes for an option

  // The moves that leave one heap, and the splits of a rare part and a heap of an open block.
  std::vector<NearOption> near_options;
  std::vector<Offsets> rare_parts;  // the *far* splits: all others with a rare part, by its group

  // Proofs look at the splits with some small common parts, whose partners lie in the fullest
  // planes.
  std::vector<Offsets> common_parts;  // by their group
  std::vector<u32> fullest_planes;

  // The values of the first heaps, in falling order of the heaps, and the low bytes of these
  // values.
  std::vector<u16> small_values;
  std::vector<u8> small_bytes;
};

}  // namespace nimbit::cpu
