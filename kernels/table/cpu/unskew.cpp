#include "kernels/table/cpu/unskew.hpp"

#include <algorithm>
#include <cstring>

#define HWY_TARGET_INCLUDE "kernels/table/cpu/unskew.cpp"
#include "kernels/base/simd-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace nimbit::cpu::HWY_NAMESPACE {
using Bytes = hn::CappedTag<u8, kWidthGrain>;

// In every byte, swaps the bits of `low` under mask << kShift with the bits of `high` under `mask`.
template <int kShift, class V>
HWY_INLINE void trade(V& low, V& high, u8 mask) {
  const auto change = hn::And(hn::Xor(hn::ShiftRight<kShift>(low), high), hn::Set(Bytes(), mask));
  high = hn::Xor(high, change);
  low = hn::Xor(low, hn::ShiftLeft<kShift>(change));
}

// An 8 x 8 bit transpose in place: from a byte per level and a bit per eighth, to the reverse.
HWY_INLINE void transpose_bits(u8* bytes, std::size_t width) {
  const auto load = [&](std::size_t i) HWY_ATTR { return hn::Load(Bytes(), bytes + i * width); };
  const auto store = [&](std::size_t i, auto v)
                         HWY_ATTR { hn::Store(v, Bytes(), bytes + i * width); };
  auto v0 = load(0), v1 = load(1), v2 = load(2), v3 = load(3);
  auto v4 = load(4), v5 = load(5), v6 = load(6), v7 = load(7);
  trade<1>(v0, v1, 0x55), trade<1>(v2, v3, 0x55), trade<1>(v4, v5, 0x55), trade<1>(v6, v7, 0x55);
  trade<2>(v0, v2, 0x33), trade<2>(v1, v3, 0x33), trade<2>(v4, v6, 0x33), trade<2>(v5, v7, 0x33);
  trade<4>(v0, v4, 0x0F), trade<4>(v1, v5, 0x0F), trade<4>(v2, v6, 0x0F), trade<4>(v3, v7, 0x0F);
  store(0, v0), store(1, v1), store(2, v2), store(3, v3);
  store(4, v4), store(5, v5), store(6, v6), store(7, v7);
}

// Transposes 64 levels into a 64-bit word, kept as two halves, for each of the 8 * width rows.
void transpose_levels(u8* levels, std::size_t width, u32* halves, std::size_t half_pitch) {
  const Bytes d;
  for (std::size_t i = 0; i < width; i += hn::Lanes(d)) {
    for (std::size_t group = 0; group < 8; ++group) {
      transpose_bits(levels + 8 * group * width + i, width);
    }
    for (std::size_t half = 0; half < 2; ++half) {
      for (std::size_t eighth = 0; eighth < 8; ++eighth) {
        const u8* from = levels + (32 * half + eighth) * width + i;
        hn::StoreInterleaved4(
            hn::Load(d, from), hn::Load(d, from + 8 * width), hn::Load(d, from + 16 * width),
            hn::Load(d, from + 24 * width), d,
            reinterpret_cast<u8*>(halves + half * half_pitch + eighth * width + i));
      }
    }
  }
}

// ORs into each row of `plane` its `words` words of levels, which begin at `run_level`.
void deposit_rows(const u32* halves, std::size_t pitch, u64 words, u64 run_level,
                  std::span<const u64> first_levels, u64 columns, u64* plane) {
  u64 row_start = 0;
  for (const u64 first_level : first_levels) {
    const auto word = [&](u64 i) {
      return halves[2 * i * pitch] | u64{halves[(2 * i + 1) * pitch]} << 32;
    };
    // Levels outside the row hold zeros, so only its start needs care.
    const u64 early = minus_or_zero(first_level, run_level);
    u64 column = minus_or_zero(run_level, first_level);
    u64 i = early / 64;
    if (i < words && early % 64 != 0) {
      add_bits(plane, row_start, word(i++) >> early % 64);
      column = 64 - early % 64;
    }
    if (i < words && column < columns) {
      const u64 end = std::min(words, i + divide_up(columns - column, 64));
      const u64 shift = (row_start + column) % 64;
      u64* out = plane + (row_start + column) / 64;
      for (u64 ahead = 0; ahead <= words; ahead += 8)
        __builtin_prefetch(out + columns / 32 + ahead, 1);
      u64 spill = 0;
      for (; i < end; ++i) {
        const u64 bits = word(i);
        *out++ |= bits << shift | spill;
        spill = bits >> 1 >> (63 - shift);
      }
      *out |= spill;
    }
    row_start += columns;
    ++halves;
  }
}

// One binary digit of the Grundy values: the OR of the planes of the values that have it.
void gather_digit(const BandLayout& layout, std::size_t slot, u32 planes, u32 digit, u8* out) {
  const Bytes d;
  for (std::size_t i = 0; i < layout.width; i += hn::Lanes(d)) {
    auto bits = hn::Zero(d);
    for (u32 plane = 1U << digit; plane < planes; plane = (plane + 1) | 1U << digit) {
      bits = hn::Or(bits, hn::Load(d, layout.level_bytes(plane, slot) + i));
    }
    hn::Store(bits, d, out + i);
  }
}

}  // namespace nimbit::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace nimbit::cpu {

Unskewer::Unskewer(const Geometry& geometry, const Band& band, std::size_t width)
    : first_levels_(band.end_row - band.first_row),
      columns_(geometry.columns),
      width_(width),
      cells_(band.first_row * columns_, first_levels_.size() * columns_, geometry.digits()),
      levels_(std::size_t{geometry.digits()} * 64 * width),
      halves_(geometry.digits() * kRunWords * 2 * half_pitch()),
      run_level_(band.levels.first) {
  Point start = geometry.row_start(band.first_row);
  for (u64& level : first_levels_) {
    level = level_of(start);
    geometry.next_row(start);
  }
}

void Unskewer::add(const BandLayout& layout, std::size_t slot, u32 planes) {
  u8* out = &levels_[pending_levels_ * width_];
  if (layout.grundy) {
    for (u32 digit = 0; digit < cells_.digits(); ++digit, out += 64 * width_) {
      NIMBIT_SIMD(gather_digit)(layout, slot, planes, digit, out);
    }
  } else {
    std::memcpy(out, layout.level_bytes(0, slot), width_);
  }
  if (++pending_levels_ == 64) transpose_word();
}

void Unskewer::transpose_word() {
  for (std::size_t digit = 0; digit < cells_.digits(); ++digit) {
    u8* levels = &levels_[digit * 64 * width_];
    std::fill(levels + pending_levels_ * width_, levels + 64 * width_, 0);
    u32* halves = &halves_[(digit * kRunWords + words_) * 2 * half_pitch()];
    NIMBIT_SIMD(transpose_levels)(levels, width_, halves, half_pitch());
  }
  pending_levels_ = 0;
  if (++words_ == kRunWords) deposit_run();
}

void Unskewer::deposit_run() {
  for (u32 digit = 0; digit < cells_.digits(); ++digit) {
    NIMBIT_SIMD(deposit_rows)
    (&halves_[digit * kRunWords * 2 * half_pitch()], half_pitch(), words_, run_level_,
     first_levels_, columns_, cells_.plane(digit));
  }
  run_level_ += 64 * words_;
  words_ = 0;
}

CellBlock Unskewer::finish() {
  if (pending_levels_ > 0) transpose_word();
  deposit_run();
  return std::move(cells_);
}

}  // namespace nimbit::cpu
#endif
