#include "kernels/move_sieve/cpu/tile_picker.hpp"

#include <algorithm>

#define HWY_TARGET_INCLUDE "kernels/move_sieve/cpu/tile_picker.cpp"
#include "kernels/base/simd-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace nimbit::cpu::HWY_NAMESPACE {
HWY_INLINE void strike_from(const TilePicker::Work& work, TilePlace place) {
  constexpr u64 kRowBytes = TilePicker::kRowBytes;
  const hn::CappedTag<u8, 64> d;
  const u64 modulus = work.modulus;
  u8* const tiles = reinterpret_cast<u8*>(work.open.data());
  const u8* const all_moves = work.moves.data();
  for (const u64 of_move : work.classes) {
    const u64 carry = place.residue + of_move >= modulus ? 1 : 0;
    const u64 first = place.bit + carry;
    u8* open = tiles + (place.residue + of_move - carry * modulus) * kRowBytes;
    const u8* moves = all_moves + ((of_move * 8 + first % 8) * 2 + 1) * kRowBytes - first / 8;
    for (u64 i = 0; i < kRowBytes; i += hn::Lanes(d))
      hn::Store(hn::AndNot(hn::LoadU(d, moves + i), hn::Load(d, open + i)), d, open + i);
  }
}

// A bit for each word of the tile in which some class has an open position.
HWY_INLINE u64 open_words(const TilePicker::Work& work) {
  const hn::CappedTag<u64, 8> d;
  u64 words = 0;
  for (u64 i = 0; i < TilePicker::kPitch; i += hn::Lanes(d)) {
    auto any = hn::Load(d, &work.open[i]);
    for (u64 residue = 1; residue < work.modulus; ++residue)
      any = hn::Or(any, hn::Load(d, &work.open[residue * TilePicker::kPitch + i]));
    std::array<u8, 8> bits{};
    hn::StoreMaskBits(d, hn::Ne(any, hn::Zero(d)), bits.data());
    words |= u64{bits[0]} << i;
  }
  return words;
}

std::size_t pick_all(TilePicker& picker, TilePicker::Work& work, bool as_moves) {
  const u64 modulus = work.modulus;
  const u64* const open = work.open.data();
  TilePlace* const found = work.found.data();
  std::size_t count = 0;
  // A P-position never strikes itself, so its bit stays set, and the two masks skip it.
  for (u64 later = kMaxU64; (later &= open_words(work)) != 0; later &= later - 1) {
    const u32 word = lowest_bit(later);
    for (u64 ahead = kMaxU64;;) {
      u64 any = 0;
      for (u64 residue = 0; residue < modulus; ++residue)
        any |= open[residue * TilePicker::kPitch + word];
      if ((any &= ahead) == 0) break;
      const u32 bit = lowest_bit(any);
      for (u32 residue = 0; residue < modulus; ++residue) {
        if ((open[residue * TilePicker::kPitch + word] >> bit & 1) == 0) continue;
        const TilePlace place{64 * word + bit, residue};
        found[count++] = place;
        if (as_moves) picker.add_move(place);
        strike_from(work, place);
      }
      ahead = kMaxU64 << bit << 1;
    }
  }
  return count;
}

}  // namespace nimbit::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace nimbit::cpu {

TilePicker::TilePicker(u64 modulus)
    : work_{modulus,
            ZeroedArray<u64>(modulus * kPitch),
            ZeroedArray<u8>(modulus * 8 * 2 * kRowBytes),
            {},
            std::vector<TilePlace>(modulus * kTileBits)} {}

void TilePicker::add_move(TilePlace move) {
  if (std::ranges::count(work_.classes, move.residue) == 0) work_.classes.push_back(move.residue);
  for (u64 shift = 0; shift < 8; ++shift) {
    const u64 bit = move.bit + shift;
    work_.moves[((u64{move.residue} * 8 + shift) * 2 + 1) * kRowBytes + bit / 8] |=
        static_cast<u8>(1U << bit % 8);
  }
}

std::span<const TilePlace> TilePicker::pick(const u64* open, u64 pitch, bool as_moves) {
  for (u64 residue = 0; residue < work_.modulus; ++residue)
    std::copy_n(open + residue * pitch, kTileWords, &work_.open[residue * kPitch]);
  return {work_.found.data(), NIMBIT_SIMD(pick_all)(*this, work_, as_moves)};
}

}  // namespace nimbit::cpu
#endif
