// Small tables on the CPU, where SIMD lanes share the rows of the move bitmap.
#include <vector>

#include "kernels/census/small_table.hpp"

#define HWY_TARGET_INCLUDE "kernels/census/cpu/small_tables.cpp"
#include "kernels/base/simd-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace nimbit::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

// The bitmaps have this many spare rows, which a last vector may write.
constexpr u32 kMostRowLanes = 8;

struct OneThread {
  static u32 member() { return 0; }
  static u32 size() { return 1; }
  static void sync() {}

  // A few rows of moves are usually sparse too, and then their own bits are fewer than those taken.
  static void block(const Blocking& blocking) {
    const hn::CappedTag<u64, kMostRowLanes> tag;
    if (blocking.rows <= kMostRowLanes) {
      for (u32 dx = 0; dx < blocking.rows; ++dx) blocking.apply(dx);
      return;
    }
    const auto add = [&](auto cells, u32 x, u32 w) HWY_ATTR {
      u64* place = &blocking.blocked.at(x, w);
      hn::StoreU(hn::Or(hn::LoadU(tag, place), cells), tag, place);
    };
    for (u32 dw = 0; dw < blocking.words; ++dw) {
      for (u32 dx = 0; dx < blocking.rows; dx += static_cast<u32>(hn::Lanes(tag))) {
        const auto moves = hn::LoadU(tag, &blocking.moves.at(dx, dw));
        if (hn::AllTrue(tag, hn::Eq(moves, hn::Zero(tag)))) continue;
        const auto halved = hn::ShiftRight<1>(moves);
        auto low = hn::Zero(tag);
        auto high = hn::Zero(tag);
        for (u64 left = blocking.taken; left != 0; left &= left - 1) {
          const auto shift = static_cast<int>(lowest_bit(left));
          low = hn::Or(low, hn::ShiftLeftSame(moves, shift));
          high = hn::Or(high, hn::ShiftRightSame(halved, 63 - shift));
        }
        add(low, blocking.x + dx, blocking.w + dw);
        if (blocking.w + dw + 1 < blocking.width) add(high, blocking.x + dx, blocking.w + dw + 1);
      }
    }
  }
};

HWY_FLATTEN SmallResult solve_small(SmallTables job, std::span<const u32> moves,
                                    std::vector<u64>& memory) {
  const u32 stride = job.rows + (job.rows > kMostRowLanes ? kMostRowLanes : 0);
  memory.resize(SmallTables::kBitmaps * stride * job.width());
  return SmallTable<OneThread>(job, memory.data(), stride)
      .solve(moves.data(), static_cast<u32>(moves.size()));
}

}  // namespace nimbit::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace nimbit {

void SmallTableEngine::solve(SmallTables job, std::span<const u32> starts,
                             std::span<const u32> moves, std::span<SmallResult> out) {
  std::vector<u64> memory;
  for (std::size_t i = 0; i < out.size(); ++i)
    out[i] =
        NIMBIT_SIMD(solve_small)(job, moves.subspan(starts[i], starts[i + 1] - starts[i]), memory);
}

}  // namespace nimbit
#endif
