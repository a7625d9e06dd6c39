// The values of a formula or of a part of it, for a list of rows. Each such column has its own
// type: it is *narrow*, in words, if all its values are below 2^62 in size, and wide otherwise.
#pragma once

#include <algorithm>
#include <span>

#include "kernels/numbers/cpu/buffer.hpp"
#include "kernels/rows/formula.hpp"

namespace nimbit::cpu {

// Places among the rows of a batch, ascending.
using RowList = std::span<const u32>;

class Values {
 public:
  // The result is 0 exactly if the number is below 2^bits in size, or is -2^bits.
  static u64 excess(i64 x, u32 bits) {
    return (static_cast<u64>(x) + (u64{1} << bits)) >> bits >> 1;
  }
  static constexpr u32 kNarrowBits = 62;

  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] bool is_narrow() const { return is_narrow_; }
  i128 operator[](std::size_t row) const { return is_narrow_ ? narrow_[row] : wide_[row]; }

  // The values of a narrow column, with kVectorSlack more elements.
  [[nodiscard]] const i64* narrow() const { return narrow_.data(); }

  // The values as words, or null unless they are narrow, and from `least` to least + 2^bits - 1.
  [[nodiscard]] const u64* words(u32 least = 0, u32 bits = kNarrowBits) const;

  // These give the column a size and a type, and return the memory for its values.
  i64* make_narrow(std::size_t size) {
    is_narrow_ = true;
    return room_for(narrow_, size_ = size);
  }
  i128* make_wide(std::size_t size) {
    is_narrow_ = false;
    return room_for(wide_, size_ = size);
  }

  // Takes the listed rows of a whole batch's column.
  void gather(const u64* column, RowList rows);

  // Sets each value to value_at(its place).
  template <class ValueAt>
  void generate(std::size_t size, ValueAt value_at) {
    i64* words = make_narrow(size);
    for (std::size_t i = 0; i < size; ++i) {
      const i128 value = value_at(i);
      if (is_narrow_value(value)) {
        words[i] = static_cast<i64>(value);
        continue;
      }
      i128* values = std::copy_n(words, i, make_wide(size));
      for (*values++ = value; ++i < size;) *values++ = value_at(i);
    }
  }

  void fill(std::size_t size, i128 value);
  void widen();

  // Lists the places whose values are 0, or else neither 0 nor a failure.
  RowList find(bool zeros, Buffer<u32>& places) const;

 private:
  static bool is_narrow_value(i128 x) {
    return (static_cast<u128>(x) + (u64{1} << kNarrowBits)) >> (kNarrowBits + 1) == 0;
  }

  std::size_t size_ = 0;
  bool is_narrow_ = true;
  Buffer<i64> narrow_;
  Buffer<i128> wide_;
};

// Sets `out` to the results of an operation that is not costly. One with one operand takes `a`.
void apply_to_columns(Operation operation, const Values& a, const Values& b, Values& out);

// Narrow columns that give each row a position, unless one of its guards is not 0.
struct PositionColumns {
  std::span<const Values* const> guards;
  std::span<const Values* const> entries;
  std::span<const i64> box{};
  u64 first_number = 2;  // of the box's cells, which are numbered in C order; it is at least 2
};

// Sets each row's number to that of its cell. The number is 1 if a guard is not 0 or an entry is
// negative, and else 0 if the position is outside the box. Returns whether no number is 0.
bool number_cells(const PositionColumns& columns, std::span<u64> numbers);

}  // namespace nimbit::cpu
