// Grundy cycles of games with short moves, one game (a GrundyWindow) in each SIMD lane. The mex is
// computed with bit operations on the values' binary digits, so all lanes run the same code. Games
// differ widely in length, so after each word of positions a finished lane takes the next.
#include <array>

#include "kernels/census/cpu/lanes.hpp"
#include "kernels/census/grundy_window.hpp"

#define HWY_TARGET_INCLUDE "kernels/census/cpu/grundy.cpp"
#include "kernels/base/simd-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace nimbit::cpu::HWY_NAMESPACE {
constexpr u32 kHistoryWords = 1 << 11;

template <class Word>
class GrundyLanes {
 public:
  explicit GrundyLanes(const LaneWork& work)
      : work_(work),
        budget_(work.first_budget != 0 ? work.first_budget : kHistoryWords),
        mask_(work.ranking.mask(work.ranks.first)),
        scratch_(hn::Lanes(D()) * Window::words(budget_)) {}

  std::vector<u32> run() {
    const std::size_t lanes = hn::Lanes(D());
    for (std::size_t lane = 0; lane < lanes; ++lane) take_game(lane);
    while (finished_ < work_.ranks.count) {
      advance();
      for (std::size_t lane = 0; lane < lanes; ++lane) {
        if (places_[lane] < work_.ranks.count) tend(lane);
      }
    }
    return std::move(unsolved_);
  }

 private:
  static constexpr std::size_t kMostLanes = 16;
  using D = hn::CappedTag<Word, kMostLanes>;
  using V = hn::Vec<D>;
  using Window = GrundyWindow<Word>;
  using Row = std::array<Word, kMostLanes>;
  static constexpr u32 kBits = Window::kBits;
  static constexpr u32 kDigits = Window::kDigits;

  // Group g is the values 4g to 4g + 3. XOR with kFlips[g] turns their digits 2 and up into ones.
  static constexpr auto kFlips = [] {
    std::array<std::array<Word, 4>, kBits / 4> flips{};
    for (Word group = 0; group < flips.size(); ++group) {
      for (u32 d = 0; d < 4; ++d) flips[group][d] = (group >> d & 1) - 1;
    }
    return flips;
  }();

  template <int kDigit>
  HWY_INLINE static void shift_in(V value, const Row& mark, V& digits, V& changed) {
    const V top = hn::Set(D(), Word{1} << (kBits - 1));
    digits =
        hn::Or(hn::ShiftRight<1>(digits), hn::And(hn::ShiftLeft<kBits - 1 - kDigit>(value), top));
    changed = hn::Or(changed, hn::Xor(digits, hn::LoadU(D(), mark.data())));
  }

  // Computes one word of positions in every lane.
  void advance() {
    const D d;
    const auto load = [&](u32 digit) { return hn::LoadU(d, &digits_[digit * kMostLanes]); };
    const V options = hn::LoadU(d, options_.data());
    const V zero = hn::Zero(d);
    const V deciding = hn::Set(d, Window::deciding(work_.largest));
    V d0 = load(0), d1 = load(1), d2 = load(2), d3 = load(3);
    V d4 = load(4), d5 = load(kDigits - 1);
    auto missed = hn::Eq(zero, zero);
    V misses = zero;
    // The mex tries at least as many groups as at any earlier step, so its branch is predictable.
    u32 groups = 1;
    for (u32 step = 0; step < kBits; ++step) {
      const V lower = hn::AndNot(d1, options), upper = hn::And(d1, options);
      const V ends0 = hn::AndNot(d0, lower), ends1 = hn::And(d0, lower);
      const V ends2 = hn::AndNot(d0, upper), ends3 = hn::And(d0, upper);
      auto offered = hn::Eq(zero, zero);
      V value = zero;
      for (u32 group = 0;;) {
        const auto& flips = kFlips[group];
        V members = hn::And(hn::Xor(d2, hn::Set(d, flips[0])), hn::Xor(d3, hn::Set(d, flips[1])));
        members = hn::And(members, hn::Xor(d4, hn::Set(d, flips[2])));
        if constexpr (kDigits > 5) members = hn::And(members, hn::Xor(d5, hn::Set(d, flips[3])));
        const auto count = [&](V ends) {
          offered = hn::AndNot(hn::Eq(hn::And(ends, members), zero), offered);
          value = hn::Sub(value, hn::VecFromMask(d, offered));
        };
        count(ends0), count(ends1), count(ends2), count(ends3);
        if (++group < groups) continue;
        if (hn::AllFalse(d, offered)) break;
        ++groups;
      }
      V changed = zero;
      shift_in<0>(value, marks_[0], d0, changed);
      shift_in<1>(value, marks_[1], d1, changed);
      shift_in<2>(value, marks_[2], d2, changed);
      shift_in<3>(value, marks_[3], d3, changed);
      shift_in<4>(value, marks_[4], d4, changed);
      if constexpr (kDigits > 5) shift_in<5>(value, marks_[5], d5, changed);
      missed = hn::AndNot(hn::Eq(hn::And(changed, deciding), zero), missed);
      misses = hn::Sub(misses, hn::VecFromMask(d, missed));
    }
    const auto store = [&](V digits, u32 digit) {
      hn::StoreU(digits, d, &digits_[digit * kMostLanes]);
    };
    store(d0, 0), store(d1, 1), store(d2, 2), store(d3, 3);
    store(d4, 4);
    if constexpr (kDigits > 5) store(d5, 5);
    hn::StoreU(misses, d, misses_.data());
  }

  void tend(std::size_t lane) {
    Window& window = windows_[lane];
    const Cycle cycle =
        window.template append<1>(&scratch_[lane * Window::words(budget_)], &digits_[lane],
                                  kMostLanes, static_cast<u32>(misses_[lane]));
    if (cycle.period == 0 && window.filled < budget_) {
      if (!window.move_mark()) return;
      for (u32 d = 0; d < kDigits; ++d) marks_[d][lane] = digits_[d * kMostLanes + lane];
      return;
    }
    work_.out[places_[lane]] = cycle;
    if (cycle.period == 0) unsolved_.push_back(places_[lane]);
    ++finished_;
    take_game(lane);
  }

  void take_game(std::size_t lane) {
    places_[lane] = taken_;
    if (taken_ == work_.ranks.count) return;
    ++taken_;
    windows_[lane] = {};
    options_[lane] = Window::options(mask_);
    const Word start = Window::start(mask_, work_.misere);
    for (u32 d = 0; d < kDigits; ++d) digits_[d * kMostLanes + lane] = marks_[d][lane] = start;
    mask_ = work_.ranking.mask_after(work_.ranks.first + places_[lane], mask_);
  }

  const LaneWork& work_;
  u32 budget_;
  u64 mask_;  // of the next game
  u32 taken_ = 0;
  u32 finished_ = 0;
  std::vector<Word> scratch_;
  std::vector<u32> unsolved_;
  std::array<u32, kMostLanes> places_{};  // each lane's game; ranks.count if it is idle
  std::array<Window, kMostLanes> windows_{};
  alignas(64) Row options_{};
  Row misses_{};
  std::array<Word, kDigits * kMostLanes> digits_{};
  std::array<Row, kDigits> marks_{};
};

std::vector<u32> run_grundy_lanes(const LaneWork& work) {
  return work.largest <= kLargestInWord<u32> ? GrundyLanes<u32>(work).run()
                                             : GrundyLanes<u64>(work).run();
}

}  // namespace nimbit::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace nimbit::cpu {

std::vector<u32> find_grundy_cycles(const LaneWork& work) {
  return NIMBIT_SIMD(run_grundy_lanes)(work);
}

}  // namespace nimbit::cpu
#endif
