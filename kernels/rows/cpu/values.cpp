#include "kernels/rows/cpu/values.hpp"

#include <algorithm>
#include <array>
#include <utility>

#define HWY_TARGET_INCLUDE "kernels/rows/cpu/values.cpp"
#include "kernels/base/simd-inl.hpp"
#include "kernels/numbers/cpu/lanes-inl.hpp"

// The compiler turns the plain loops into vector code for each SIMD level.
HWY_BEFORE_NAMESPACE();
namespace nimbit::cpu::HWY_NAMESPACE {

// Products and quotients go through doubles, which hold numbers of this many bits with room to
// spare.
constexpr u32 kRealBits = 50;

// The result of an operation on narrow values. It sets a bit of `misfits` unless that is right and
// narrow too.
template <Operation kOperation>
HWY_INLINE i64 narrow_result(i64 a, i64 b, u64& misfits) {
  using enum Operation;
  const auto require = [&](bool holds) { misfits |= holds ? 0U : 1U; };
  const auto narrow = [&](i64 x) {
    misfits |= Values::excess(x, Values::kNarrowBits);
    return x;
  };
  if constexpr (kOperation >= kMultiply && kOperation <= kModulo) {
    misfits |= Values::excess(a, kRealBits) | Values::excess(b, kRealBits);
    const double x = to_real(a);
    const double y = to_real(b);
    const i64 rounded = to_integer(kOperation == kMultiply ? x * y : x / y);
    // A result that is too large, infinite or undefined has other leading bits.
    misfits |= Values::excess(rounded, kRealBits);
    if (kOperation == kMultiply) return rounded;
    const i64 rest = to_integer(x - to_real(rounded) * y);
    const i64 overshot = rest != 0 ? (rest ^ b) >> 63 : 0;
    if (kOperation == kDivide) misfits |= static_cast<u64>(rest);
    return kOperation == kModulo ? rest + (b & overshot) : rounded + overshot;
  }
  switch (kOperation) {
    case kNegate:
      return narrow(-a);
    case kAbs:
      return narrow(std::abs(a));
    case kSign:
      require(a != 0);
      return a < 0 ? -1 : 1;
    case kAdd:
      return narrow(a + b);
    case kSubtract:
      return narrow(a - b);
    default:
      return total_result(kOperation, a, b);
  }
}

// Returns false if the operation or a value does not suit the lanes.
template <Operation kOperation>
bool apply_to_narrow(const i64* a, const i64* b, std::size_t size, i64* HWY_RESTRICT out) {
  if constexpr (is_total(kOperation) || kOperation <= Operation::kSign ||
                (kOperation >= Operation::kAdd && kOperation <= Operation::kModulo)) {
    u64 misfits = 0;
    for (std::size_t i = 0; i < size; ++i) out[i] = narrow_result<kOperation>(a[i], b[i], misfits);
    return misfits == 0;
  }
  return false;
}

// The table of loop<operation>, for the operations up to the last with two operands.
template <class Loop>
constexpr auto loops_of(Loop loop) {
  return [=]<std::size_t... kAll>(std::index_sequence<kAll...>) {
    return std::array{loop(std::integral_constant<Operation, static_cast<Operation>(kAll)>())...};
  }
  (std::make_index_sequence<static_cast<std::size_t>(Operation::kIf)>());
}

bool apply_in_lanes(Operation operation, const Values& a, const Values& b, Values& out) {
  constexpr auto kLoops = loops_of([](auto which) { return &apply_to_narrow<which()>; });
  return kLoops.at(static_cast<std::size_t>(operation))(a.narrow(), b.narrow(), a.size(),
                                                        out.make_narrow(a.size()));
}

// The OR of each value less `least`.
u64 bits_above(const u64* values, std::size_t size, u64 least) {
  u64 bits = 0;
  for (const u64 value : std::span(values, size)) bits |= value - least;
  return bits;
}

void fill_words(i64* out, std::size_t size, i64 value) { std::fill_n(out, size, value); }

std::size_t find_words(const u64* values, std::size_t size, bool zeros, u32* places) {
  std::size_t count = 0;
  for (std::size_t first = 0; first < size; first += hn::Lanes(kInts)) {
    u32 bits = 0;
    for (std::size_t i = 0; i < hn::Lanes(kInts); i += hn::Lanes(kWords))
      bits |= bits_of(kWords, hn::Eq(load_words(values + first + i), hn::Zero(kWords))) << i;
    const auto lanes = static_cast<u32>(low_bits(lesser(size - first, hn::Lanes(kInts))));
    count += store_chosen(count_from(first), (zeros ? bits : ~bits) & lanes, places + count);
  }
  return count;
}

// The loops keep each verdict in a sign bit.
bool number_cells(const PositionColumns& columns, std::span<u64> numbers) {
  std::array<i64, 512> missing;
  std::array<i64, missing.size()> outside;
  i64 any_outside = 0;
  for (std::size_t first = 0; first < numbers.size(); first += missing.size()) {
    const std::size_t count = std::min(missing.size(), numbers.size() - first);
    u64* const cells = &numbers[first];
    for (std::size_t axis = 0; axis < columns.box.size(); ++axis) {
      const i64* values = columns.entries[axis]->narrow() + first;
      const i64 side = columns.box[axis];
      for (std::size_t i = 0; i < count; ++i) {
        missing[i] = (axis == 0 ? 0 : missing[i]) | values[i];
        outside[i] = (axis == 0 ? 0 : outside[i]) | (side - 1 - values[i]);
        cells[i] =
            (axis == 0 ? 0 : cells[i] * static_cast<u64>(side)) + static_cast<u64>(values[i]);
      }
    }
    for (const Values* guard : columns.guards) {
      const i64* values = guard->narrow() + first;
      for (std::size_t i = 0; i < count; ++i) missing[i] |= values[i] | -values[i];
    }
    const u64 offset = columns.first_number;
    for (std::size_t i = 0; i < count; ++i) {
      any_outside |= outside[i] & ~missing[i];
      cells[i] =
          (missing[i] | outside[i]) < 0 ? static_cast<u64>(missing[i]) >> 63 : cells[i] + offset;
    }
  }
  return any_outside >= 0;
}

}  // namespace nimbit::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace nimbit::cpu {

bool number_cells(const PositionColumns& columns, std::span<u64> numbers) {
  return NIMBIT_SIMD(number_cells)(columns, numbers);
}

namespace {

template <Operation kOperation>
HWY_FLATTEN void apply_to_wide(const Values& a, const Values& b, Values& out) {
  out.generate(a.size(), [&](std::size_t i) { return apply(kOperation, a[i], b[i]); });
}

}  // namespace

const u64* Values::words(u32 least, u32 bits) const {
  const auto* values = reinterpret_cast<const u64*>(narrow());
  const bool fits = is_narrow_ && NIMBIT_SIMD(bits_above)(values, size_, least) >> bits == 0;
  return fits ? values : nullptr;
}

void Values::gather(const u64* column, RowList rows) {
  auto* values = reinterpret_cast<u64*>(make_narrow(rows.size()));
  if (!rows.empty() && rows.back() + std::size_t{1} == rows.size()) {
    std::copy_n(column, rows.size(), values);
  } else {
    std::ranges::transform(rows, values, [=](u32 row) { return column[row]; });
  }
  if (NIMBIT_SIMD(bits_above)(values, size_, 0) >> kNarrowBits != 0)
    std::copy_n(values, size_, make_wide(size_));
}

void Values::fill(std::size_t size, i128 value) {
  if (is_narrow_value(value)) {
    NIMBIT_SIMD(fill_words)(make_narrow(size), size, static_cast<i64>(value));
  } else {
    std::fill_n(make_wide(size), size, value);
  }
}

void Values::widen() {
  if (is_narrow_) std::copy_n(narrow(), size_, make_wide(size_));
}

RowList Values::find(bool zeros, Buffer<u32>& places) const {
  u32* found = room_for(places, size_);
  if (is_narrow_) {
    return {found,
            NIMBIT_SIMD(find_words)(reinterpret_cast<const u64*>(narrow()), size_, zeros, found)};
  }
  std::size_t count = 0;
  for (u32 i = 0; i < size_; ++i) {
    found[count] = i;
    count += (wide_[i] == 0) == zeros && wide_[i] != kFailure ? 1U : 0U;
  }
  return {found, count};
}

void apply_to_columns(Operation operation, const Values& a, const Values& b, Values& out) {
  if (a.is_narrow() && b.is_narrow() && NIMBIT_SIMD(apply_in_lanes)(operation, a, b, out)) return;
  constexpr auto kLoops =
      HWY_NAMESPACE::loops_of([](auto which) { return &apply_to_wide<which()>; });
  kLoops.at(static_cast<std::size_t>(operation))(a, b, out);
}

}  // namespace nimbit::cpu
#endif
