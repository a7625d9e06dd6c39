// A strike on SIMD lanes.
#include <algorithm>
#include <array>
#include <vector>

#include "kernels/move_sieve/engine.hpp"

#define HWY_TARGET_INCLUDE "kernels/move_sieve/cpu/strike.cpp"
#include "kernels/base/simd-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace nimbit::cpu::HWY_NAMESPACE {
constexpr std::size_t kReadBytes = 8 * (kTileWords + 1);

using Bytes = hn::CappedTag<u8, 64>;
using Words = hn::CappedTag<u64, 8>;

// ORs together the kReadBytes bytes at pool + places[8 * i], for i < count. They may be unaligned.
HWY_INLINE void gather(const u8* pool, const u64* places, std::size_t count, u8* out) {
  const Bytes d;
  const std::size_t lanes = hn::Lanes(d);
  // Eight vectors are read at a time, or four where four already cover a tile.
  constexpr bool kEight = 8 * hn::MaxLanes(Bytes()) <= kReadBytes;
  for (std::size_t start = 0; start < kReadBytes; start += (kEight ? 8 : 4) * lanes) {
    auto v0 = hn::Zero(d), v1 = v0, v2 = v0, v3 = v0, v4 = v0, v5 = v0, v6 = v0, v7 = v0;
    for (std::size_t i = 0; i < count; ++i) {
      const u8* from = pool + places[8 * i] + start;
      const auto add = [&](auto& v, std::size_t k)
                           HWY_ATTR { v = hn::Or(v, hn::LoadU(d, from + k * lanes)); };
      add(v0, 0), add(v1, 1), add(v2, 2), add(v3, 3);
      if (kEight) add(v4, 4), add(v5, 5), add(v6, 6), add(v7, 7);
    }
    const auto store = [&](auto v, std::size_t k)
                           HWY_ATTR { hn::Store(v, d, out + start + k * lanes); };
    store(v0, 0), store(v1, 1), store(v2, 2), store(v3, 3);
    if (kEight) store(v4, 4), store(v5, 5), store(v6, 6), store(v7, 7);
  }
}

// The reads are grouped by their bit shift, 0 to 7, and byte i of `counts` is the size of group i.
// So each group is ORed unshifted, and shifted once. Returns false if no bit is left open.
HWY_NOINLINE bool strike_tile(u64* open, const u8* pool, const u64* places, u64 counts) {
  constexpr std::size_t kRow = kTileWords + 9;
  const Words d;
  HWY_ALIGN std::array<u64, 8 * kRow> unions;
  for (std::size_t shift = 0; shift < 8; ++shift) {
    gather(pool, places + shift, counts >> 8 * shift & 0xFF,
           reinterpret_cast<u8*>(&unions[shift * kRow]));
    unions[shift * kRow + kTileWords + 1] = 0;
  }
  HWY_ALIGN std::array<u64, kTileWords + 1> struck;
  for (std::size_t i = 0; i < struck.size(); i += hn::Lanes(d)) {
    auto all = hn::Load(d, &unions[i]);
    for (int shift = 1; shift < 8; ++shift) {
      const u64* row = &unions[static_cast<std::size_t>(shift) * kRow + i];
      all = hn::Or(all, hn::Or(hn::ShiftRightSame(hn::Load(d, row), shift),
                               hn::ShiftLeftSame(hn::LoadU(d, row + 1), 64 - shift)));
    }
    hn::Store(all, d, &struck[i]);
  }
  u64 left = 0;
  for (std::size_t i = 0; i < kTileWords; ++i) left |= open[i] &= ~struck[i];
  return left != 0;
}

[[gnu::flatten]] u64 strike_live(const Strike& strike, std::vector<u64>& live) {
  // A long batch spreads a tile's fixed cost. At this length, one tile's reads are still in the L1
  // cache when the next tile reads nearly the same addresses.
  constexpr u64 kBatch = 150;
  static_assert(kBatch + kMostSources <= 0xFF);
  const auto* pool = reinterpret_cast<const u8*>(strike.pool.data());
  std::array<u64, std::size_t{8} * 256> places;  // pool offsets, in 8 columns by bit shift
  StrikeBatches batches(strike.sources);
  u64 work = 0;
  while (!live.empty()) {
    // Eight one-byte counters share a register, so that counting does not wait for memory.
    u64 counts = 0;
    const auto sort = [&counts, &places](u64 address) HWY_ATTR {
      const u64 shift = address % 8;
      places[(counts >> 8 * shift & 0xFF) * 8 + shift] = address / 8;
      counts += u64{1} << 8 * shift;
    };
    if (!batches.next(kBatch, sort)) break;
    work += live.size() * (counts * 0x0101'0101'0101'0101 >> 56);
    std::size_t kept = 0;
    for (const u64 tile : live) {
      live[kept] = tile;
      if (strike_tile(&strike.open[tile * kTileWords], pool + tile * kTileWords * 8, places.data(),
                      counts))
        ++kept;
    }
    live.resize(kept);
  }
  return work;
}

}  // namespace nimbit::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace nimbit::cpu {

u64 strike_tiles(const Strike& strike, u64 first, u64 end) {
  thread_local std::vector<u64> live;  // the tiles that still have an open bit
  live.clear();
  for (u64 tile = first; tile < end; ++tile) {
    const auto words = strike.open.subspan(tile * kTileWords, kTileWords);
    if (std::ranges::any_of(words, [](u64 word) { return word != 0; })) live.push_back(tile);
  }
  return NIMBIT_SIMD(strike_live)(strike, live);
}

}  // namespace nimbit::cpu
#endif
