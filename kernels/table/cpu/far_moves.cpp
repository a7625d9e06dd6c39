#include "kernels/table/cpu/far_moves.hpp"

#include <array>
#include <bit>

// The compiler vectorises these loops for each SIMD level.

#define HWY_TARGET_INCLUDE "kernels/table/cpu/far_moves.cpp"
#include "kernels/base/simd-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace nimbit::cpu::HWY_NAMESPACE {

constexpr u64 kWords = FarMoves::kChunkWords;

// Adds one move's options to `offered`. They begin at bit `place` of the rings, and the first
// `skipped` cells lack the move. Each digit in turn splits the sets of cells that the lower ones
// have told apart, and the highest digit's halves go straight to `offered`.
void add_options(std::span<const ZeroedArray<u64>> rings, u64 place, u64 skipped, u64 values,
                 u64* HWY_RESTRICT sets, u64* HWY_RESTRICT offered) {
  std::fill_n(sets, kWords, kMaxU64);
  for (u64 i = 0; 64 * i < skipped; ++i) sets[i] = ~low_bits(skipped - 64 * i);
  HWY_ALIGN std::array<u64, kWords> ones;
  for (u64 digit = 0, count = 1; digit < rings.size(); ++digit, count *= 2) {
    const u64* ring = &rings[digit][place / 64];
    for (u64 i = 0; i < kWords; ++i)
      ones[i] = ring[i] >> place % 64 | ring[i + 1] << 1 << (63 - place % 64);
    for (u64 low = 0; low < count * kWords; low += kWords) {
      const u64 high = low + count * kWords;
      if (digit + 1 < rings.size()) {
        for (u64 i = 0; i < kWords; ++i) sets[high + i] = sets[low + i] & ones[i];
        for (u64 i = 0; i < kWords; ++i) sets[low + i] &= ~ones[i];
        continue;
      }
      for (u64 i = 0; i < kWords; ++i) offered[low + i] |= sets[low + i] & ~ones[i];
      if (high >= values * kWords) continue;
      for (u64 i = 0; i < kWords; ++i) offered[high + i] |= sets[low + i] & ones[i];
    }
  }
}

}  // namespace nimbit::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace nimbit::cpu {

// A digit's ring is made when a value first needs it, and games seldom reach values of 64.
double FarMoves::bytes(const Geometry& geometry) {
  return static_cast<double>(geometry.halo_cells) / 8 * std::min(geometry.digits(), 6U);
}

FarMoves::FarMoves(const Geometry& geometry)
    : digits_per_cell_(geometry.digits()),
      ring_words_(geometry.halo_cells / 64 + kChunkWords + 2) {}

void FarMoves::keep(const CellBlock& block, u64 first, u64 end, u32 values) {
  values_ = std::max(values, 2U);
  while (values_ > u64{1} << rings_.size()) rings_.emplace_back(ring_words_ + kChunkWords + 1);
  for (u32 digit = 0; digit < rings_.size(); ++digit) {
    u64* ring = rings_[digit].data();
    u64 word = first / 64 % ring_words_;
    for (u64 cell = first; cell < end; cell += 64 - cell % 64) {
      ring[word] = (ring[word] & low_bits(cell % 64)) | block.bits(digit, cell) << cell % 64;
      if (word <= kChunkWords) ring[ring_words_ + word] = ring[word];
      if (++word == ring_words_) word = 0;
    }
  }
}

void FarMoves::decode(std::span<const Move> moves, u64 cell, u64 column) {
  chunk_ = cell;
  offered_.assign(values_ * kChunkWords + 1, 0);
  scratch_.resize(std::bit_ceil(values_) * kChunkWords);
  for (const Move& move : moves) {
    const u64 skipped = minus_or_zero(move.columns, column);
    if (skipped >= kChunkCells) continue;
    const u64 place = (cell + 64 * ring_words_ - move.distance) % (64 * ring_words_);
    NIMBIT_SIMD(add_options)(rings_, place, skipped, values_, scratch_.data(), offered_.data());
  }
}

LazyCells FarMoves::cells(u64 first, u64 end) const {
  return {first, end, digits_per_cell_, [this](u32 digit, u64 from, u64 to, u64* bits) {
            for (; digit < rings_.size() && from < to; from += 64)
              *bits++ =
                  bits_at(rings_[digit].data(), from % (64 * ring_words_)) & low_bits(to - from);
          }};
}

}  // namespace nimbit::cpu
#endif
