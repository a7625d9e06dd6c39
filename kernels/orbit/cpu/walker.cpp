#include "kernels/orbit/cpu/walker.hpp"

#include <algorithm>
#include <array>
#include <future>
#include <type_traits>

#include "kernels/numbers/montgomery.hpp"

#define HWY_TARGET_INCLUDE "kernels/orbit/cpu/walker.cpp"
#include "kernels/base/simd-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace nimbit::cpu::HWY_NAMESPACE {
using Stretch = Walker::Stretch;

// Five vectors keep the arithmetic units busy, and fit AVX2's 16 registers with totals and moduli.
constexpr std::size_t kVectors = 5;

// Below this modulus, the total of a stretch fits 32 bits.
constexpr u64 kNarrowLimit = (u64{1} << 32) / Walker::kLongestStretch;

// In terms of w = N - 2x, the step x -> min(2x, N - 2x) is w -> |2w - N|.
template <class D, class V>
HWY_INLINE void walk_step(D d, V& w, V& total, V modulus) {
  total = hn::Add(total, w);
  if constexpr (std::is_floating_point_v<hn::TFromD<D>>) {
    w = hn::Abs(hn::MulSub(w, hn::Set(d, 2.0), modulus));
  } else {
    w = hn::Abs(hn::Sub(hn::Add(w, w), modulus));
  }
}

// Walks one stretch in each lane, and returns how many. They must be sorted, the longest first.
template <class T>
std::size_t walk_group(const Stretch* stretches, std::size_t available) {
  const hn::CappedTag<T, 16> d;
  const std::size_t lanes = hn::Lanes(d);
  const std::size_t count = std::min(available, kVectors * lanes);
  HWY_ALIGN std::array<T, kVectors * 16> ws{};
  HWY_ALIGN std::array<T, kVectors * 16> moduli{};
  HWY_ALIGN std::array<T, kVectors * 16> totals{};
  for (std::size_t i = 0; i < count; ++i) {
    ws[i] = static_cast<T>(static_cast<i64>(stretches[i].modulus - 2 * stretches[i].start));
    moduli[i] = static_cast<T>(static_cast<i64>(stretches[i].modulus));
  }
  const auto load = [&](const auto& array, std::size_t v) {
    return hn::Load(d, &array[v * lanes]);
  };
  auto w0 = load(ws, 0), w1 = load(ws, 1), w2 = load(ws, 2), w3 = load(ws, 3), w4 = load(ws, 4);
  auto t0 = hn::Zero(d), t1 = t0, t2 = t0, t3 = t0, t4 = t0;
  u32 done = 0;
  for (std::size_t i = count; i-- > 0;) {
    const Stretch& stretch = stretches[i];
    if (done < stretch.length) {
      for (; done < stretch.length; ++done) {
        walk_step(d, w0, t0, load(moduli, 0));
        walk_step(d, w1, t1, load(moduli, 1));
        walk_step(d, w2, t2, load(moduli, 2));
        walk_step(d, w3, t3, load(moduli, 3));
        walk_step(d, w4, t4, load(moduli, 4));
      }
      hn::Store(t0, d, &totals[0 * lanes]);
      hn::Store(t1, d, &totals[1 * lanes]);
      hn::Store(t2, d, &totals[2 * lanes]);
      hn::Store(t3, d, &totals[3 * lanes]);
      hn::Store(t4, d, &totals[4 * lanes]);
    }
    using Unsigned = std::conditional_t<std::is_floating_point_v<T>, i64, u32>;
    const auto total = static_cast<u64>(static_cast<Unsigned>(totals[i]));
    *stretch.total += (stretch.length * stretch.modulus - total) / 2;
  }
  return count;
}

void walk_stretches(const Stretch* stretches, std::size_t count) {
  const bool narrow = std::all_of(stretches, stretches + count,
                                  [](const Stretch& s) { return s.modulus < kNarrowLimit; });
  for (std::size_t done = 0; done < count;) {
    done += narrow ? walk_group<std::int32_t>(stretches + done, count - done)
                   : walk_group<double>(stretches + done, count - done);
  }
}

}  // namespace nimbit::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace nimbit::cpu {
namespace {

// A multiple of the number of stretches that walk_group() takes, at every vector width.
constexpr std::size_t kBatch = 80 * 8;

void walk_and_clear(std::vector<Walker::Stretch>& stretches) {
  NIMBIT_SIMD(walk_stretches)(stretches.data(), stretches.size());
  stretches.clear();
}

}  // namespace

Walker::Walker(u32 stretch, u32 threads)
    : stretch_(std::min(stretch, kLongestStretch)), threads_(std::max(threads, 1U)) {}

void Walker::add(u64 modulus, u64 first, u64 length, u128* total) {
  constexpr u64 kLeastPart = 1 << 23;
  const u64 parts = std::clamp<u64>(length / kLeastPart, 1, threads_);
  const u64 each = length / parts;
  std::vector<std::future<u128>> others;
  for (u64 part = 1; part < parts; ++part, first += each, length -= each) {
    others.push_back(std::async(std::launch::async, [=, stretch = stretch_] {
      Walker walker(stretch);
      u128 sum = 0;
      walker.add_stretches(modulus, first, each, &sum);
      walker.finish();
      return sum;
    }));
  }
  add_stretches(modulus, first, length, total);
  for (auto& other : others) *total += other.get();
}

void Walker::add_stretches(u64 modulus, u64 first, u64 length, u128* total) {
  const Montgomery<u64> ring(modulus);
  const u64 jump = length > stretch_ ? ring.power_of_two(stretch_) : 0;
  // `residue` is not in Montgomery form and `jump` is, so their product needs no decoding.
  u64 residue = ring.decode(ring.power_of_two(first));
  for (; length >= stretch_; length -= stretch_) {
    whole_.push_back({modulus, std::min(residue, modulus - residue), stretch_, total});
    if (whole_.size() == kBatch) walk_and_clear(whole_);
    residue = ring.multiply(residue, jump);
  }
  if (length > 0) {
    partial_.push_back(
        {modulus, std::min(residue, modulus - residue), static_cast<u32>(length), total});
  }
}

void Walker::finish() {
  std::ranges::sort(partial_, std::greater{}, &Stretch::length);
  whole_.insert(whole_.end(), partial_.begin(), partial_.end());
  partial_.clear();
  walk_and_clear(whole_);
}

}  // namespace nimbit::cpu
#endif
