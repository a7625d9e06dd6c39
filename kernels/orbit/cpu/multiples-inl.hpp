// Lists the multiples of primes in a class, with a prime or a bitmap word in each SIMD lane.
// Highway includes this file once for each SIMD level, which is why its guard toggles.
#if defined(NIMBIT_ORBIT_MULTIPLES) == defined(HWY_TARGET_TOGGLE)
#ifdef NIMBIT_ORBIT_MULTIPLES
#undef NIMBIT_ORBIT_MULTIPLES
#else
#define NIMBIT_ORBIT_MULTIPLES
#endif

#include <span>
#include <utility>

#include "kernels/numbers/cpu/lanes-inl.hpp"
#include "kernels/orbit/cpu/ranked_bits.hpp"

HWY_BEFORE_NAMESPACE();
namespace nimbit::cpu::HWY_NAMESPACE {

// Pairs of a cell and a prime. A list is worked off while it still fits the first-level cache.
struct Hits {
  static constexpr u32 kFull = 1024;
  static constexpr u32 kRoom = kFull + 48;

  // They are filled before they are read.
  Hits() {}  // NOLINT(*-member-init,*-equals-default)

  // Calls fill(add), where add(cells, primes, bits) lists the chosen lanes, and calls work_off()
  // when the list is full. Meanwhile the count stays in a register.
  template <class WorkOff, class Fill>
  HWY_INLINE void collect(WorkOff work_off, Fill fill) {
    std::size_t size = count;
    fill([&](Ints of_cells, Ints of_primes, u32 chosen) HWY_ATTR {
      store_chosen(of_cells, chosen, &cells[size]);
      size += store_chosen(of_primes, chosen, &primes[size]);
      if (HWY_LIKELY(size < kFull)) return;
      count = std::exchange(size, 0);
      work_off();
    });
    count = size;
  }

  // Lets whole vectors be read up to the end.
  HWY_INLINE void pad(u32 cell) {
    hn::StoreU(hn::Set(kInts, cell), kInts, &cells[count]);
    hn::StoreU(hn::Set(kInts, 1), kInts, &primes[count]);
  }

  alignas(64) std::array<u32, kRoom> cells;
  alignas(64) std::array<u32, kRoom> primes;
  std::size_t count = 0;
};

// Calls visit(cells, primes, bits of the lanes that count) until every lane has passed `cells`. The
// arrays are padded to whole vectors. A lane that does not count holds the cell `cells`.
template <class Visit>
HWY_INLINE void for_each_multiple(std::span<const u32> primes, const u32* starts, u32 cells,
                                  Visit visit) {
  const Ints end = hn::Set(kInts, cells);
  for (std::size_t i = 0; i < primes.size(); i += hn::Lanes(kInts)) {
    const Ints prime = hn::LoadU(kInts, primes.data() + i);
    Ints cell = hn::Min(hn::LoadU(kInts, starts + i), end);
    // The count of rounds changes slowly from one vector to the next, so it is well predicted.
    for (u32 covered = 0; covered < cells; covered += primes[i]) {
      visit(cell, prime, bits_of(kInts, is_below(cell, end)));
      cell = hn::Min(hn::Add(cell, prime), end);
    }
  }
}

// Calls visit(cells, bits of the lanes that count) for the set bits among first + j * stride, with
// a word of the bitmap in each lane. The stride is above `first` and at least 32, so a word holds
// at most one of them. Call bits.list() first, which clears the words that are read past the end.
template <class Visit>
HWY_INLINE void for_each_set_multiple(const RankedBits& bits, u32 first, u32 stride, Visit visit) {
  const auto lanes = static_cast<u32>(hn::Lanes(kInts));
  // For each lane, how far its next multiple lies past the first bit of its word.
  std::array<u32, hn::MaxLanes(kInts)> gaps{first};
  for (u32 lane = 1; lane < lanes; ++lane)
    gaps[lane] = lesser(gaps[lane - 1] - 32, gaps[lane - 1] - 32 + stride);
  const Ints back = hn::Set(kInts, 32 * lanes % stride);
  const Ints on = hn::Sub(hn::Set(kInts, stride), back);
  Ints gap = hn::LoadU(kInts, gaps.data());
  Ints start = hn::ShiftLeft<5>(hn::Iota(kInts, 0));
  const u32* words = bits.words();
  for (u32 i = 0, last = bits.size() / 32; i <= last; i += lanes) {
    const Ints place = hn::Min(gap, hn::Set(kInts, 31));
    const auto is_set = hn::TestBit(hn::Load(kInts, words + i), hn::Shl(hn::Set(kInts, 1), place));
    visit(hn::Add(start, gap), bits_of(kInts, hn::And(hn::Eq(place, gap), is_set)));
    gap = hn::Min(hn::Sub(gap, back), hn::Add(gap, on));
    start = hn::Add(start, hn::Set(kInts, 32 * lanes));
  }
}

}  // namespace nimbit::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
