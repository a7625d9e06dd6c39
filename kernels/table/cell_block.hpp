// Consecutive cells of a table in C order, the form in which every back end hands them over.
#pragma once

#include <span>

#include "kernels/base/integers.hpp"
#include "kernels/base/zeroed_array.hpp"

namespace nimbit {

// The 64 bits from bit `place` on. The word after the one that holds it must exist.
inline u64 bits_at(const u64* words, u64 place) {
  return words[place / 64] >> place % 64 | words[place / 64 + 1] << 1 << (63 - place % 64);
}

// ORs 64 bits in from bit `place` on.
inline void add_bits(u64* words, u64 place, u64 bits) {
  words[place / 64] |= bits << place % 64;
  words[place / 64 + 1] |= bits >> 1 >> (63 - place % 64);
}

// A cell holds what is printed for it: its Grundy value, or 1 for a P-position. Each binary digit
// has a plane of its own, with the first cell in the lowest bit and zeros past the last.
class CellBlock {
 public:
  CellBlock(u64 first, u64 count, u32 digits)
      : first_(first), count_(count), digits_(digits), words_(digits * plane_words(count)) {}

  [[nodiscard]] std::span<u64> words() { return {words_.data(), digits_ * plane_words(count_)}; }

  static u64 plane_words(u64 count) { return count / 64 + 2; }

  [[nodiscard]] u64 first() const { return first_; }
  [[nodiscard]] u64 count() const { return count_; }
  [[nodiscard]] u64 end() const { return first_ + count_; }
  [[nodiscard]] u32 digits() const { return digits_; }

  [[nodiscard]] u64* plane(u32 digit) { return &words_[digit * plane_words(count_)]; }
  [[nodiscard]] const u64* plane(u32 digit) const { return &words_[digit * plane_words(count_)]; }

  // One digit of the 64 cells from `cell` on. Cells are numbered as in the whole table.
  [[nodiscard]] u64 bits(u32 digit, u64 cell) const { return bits_at(plane(digit), cell - first_); }

  [[nodiscard]] u32 value(u64 cell) const {
    const u64 place = cell - first_;
    u32 value = 0;
    for (u32 digit = 0; digit < digits_; ++digit) {
      value |= static_cast<u32>(plane(digit)[place / 64] >> place % 64 & 1) << digit;
    }
    return value;
  }

  // Which of the 64 cells from `cell` on have this value.
  [[nodiscard]] u64 cells_with(u32 value, u64 cell) const {
    u64 cells = low_bits(end() - cell);
    for (u32 digit = 0; digit < digits_; ++digit)
      cells &= (value >> digit & 1) != 0 ? bits(digit, cell) : ~bits(digit, cell);
    return cells;
  }

  // Calls visit(cell) for each cell whose lowest digit is 1. In outcomes, such a cell is P.
  template <class Visit>
  void for_each_odd(Visit visit) const {
    for (u64 word = 0; word < divide_up(count_, 64); ++word) {
      for (u64 bits = words_[word]; bits != 0; bits &= bits - 1)
        visit(first_ + 64 * word + lowest_bit(bits));
    }
  }

  // Copies `count` cells of `source`, from cell `from` on, to the cells from `to` on, which are 0.
  void copy(const CellBlock& source, u64 from, u64 to, u64 count) {
    for (u32 digit = 0; digit < source.digits_; ++digit) {
      for (u64 i = 0; i < count; i += 64) {
        add_bits(plane(digit), to + i - first_, source.bits(digit, from + i) & low_bits(count - i));
      }
    }
  }

  // Copies in a block that lies inside this one. Its cells here must still be 0.
  void include(const CellBlock& part) { copy(part, part.first(), part.first(), part.count()); }

  void set(u64 cell, u32 value) {  // the cell must still be 0
    const u64 place = cell - first_;
    for (u32 digit = 0; digit < digits_; ++digit) {
      plane(digit)[place / 64] |= u64{value >> digit & 1} << place % 64;
    }
  }

  // Gives `value` to cell + i for each bit i of `mask`. Each such cell must still be 0.
  void set_each(u64 cell, u64 mask, u32 value) {
    for (; value != 0; value &= value - 1) add_bits(plane(lowest_bit(value)), cell - first_, mask);
  }

 private:
  u64 first_;
  u64 count_;
  u32 digits_;
  ZeroedArray<u64> words_;
};

}  // namespace nimbit
