#include "kernels/orbit/cpu/ranked_bits.hpp"

#include <algorithm>

#define HWY_TARGET_INCLUDE "kernels/orbit/cpu/ranked_bits.cpp"
#include "kernels/base/simd-inl.hpp"
#include "kernels/numbers/cpu/lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace nimbit::cpu::HWY_NAMESPACE {

u32 rank_words(std::span<const u32> words, u32* ranks) {
  u32 count = 0;
  for (const u32 word : words) {
    *ranks++ = count;
    count += count_ones(word);
  }
  return count;
}

void list_bits(std::span<const u32> words, u32* out) {
  const auto lanes = static_cast<u32>(hn::Lanes(kInts));
  Ints places = hn::Iota(kInts, 0);
  for (const u32 word : words) {
    for (u32 first = 0; first < 32; first += lanes) {
      out += store_chosen(places, word >> first & ((1U << lanes) - 1), out);
      places = hn::Add(places, hn::Set(kInts, lanes));
    }
  }
}

// It is here to get the processor's own instruction for counting bits.
HWY_FLATTEN void arrange_values(const RankedBits& ranked, std::span<const u32> bits,
                                const u64* values, u64* out) {
  for (const u32 bit : bits) out[ranked.rank(bit)] = *values++;
}

}  // namespace nimbit::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace nimbit::cpu {

void RankedBits::reset(u32 size, bool value, u32 spare) {
  size_ = size;
  const u32 words = size / 32 + 1;
  std::fill_n(room_for(words_, words + spare / 4), words, value ? kMaxU32 : 0);
  room_for(ranks_, words);
}

std::span<u32> RankedBits::list(Buffer<u32>& buffer) {
  const auto words = std::span(words_).first(size_ / 32 + 1);
  words.back() &= (1U << size_ % 32) - 1;
  std::fill_n(words_.data() + words.size(), kVectorSlack, 0);
  const u32 count = NIMBIT_SIMD(rank_words)(words, ranks_.data());
  NIMBIT_SIMD(list_bits)(words, room_for(buffer, count));
  return std::span(buffer).first(count);
}

void RankedBits::arrange(std::span<const u32> bits, const u64* values, u64* out) const {
  NIMBIT_SIMD(arrange_values)(*this, bits, values, out);
}

}  // namespace nimbit::cpu
#endif
