// Lists the multiples of many primes in a class, with a prime in each SIMD lane. Highway includes
// this file once for each SIMD level, which is why its guard toggles.
#if defined(NIMBIT_ORBIT_MULTIPLES) == defined(HWY_TARGET_TOGGLE)
#ifdef NIMBIT_ORBIT_MULTIPLES
#undef NIMBIT_ORBIT_MULTIPLES
#else
#define NIMBIT_ORBIT_MULTIPLES
#endif

#include <span>
#include <utility>

#include "kernels/orbit/cpu/lanes-inl.hpp"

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

}  // namespace nimbit::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
