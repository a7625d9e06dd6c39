// Holds what is known of each position of a game: in an array for the positions of a box, and in a
// hash table for all others. A *key* is one number for a position or a Nim heap, and a *code* says
// what is known of it.
#pragma once

#include "host/games/rules/vectors.hpp"
#include "host/run/journal.hpp"
#include "kernels/base/zeroed_array.hpp"

namespace nimbit::general {

// The box of `limits` holds `box`, and has at most 2^62 cells. No position lies outside it.
struct Layout {
  Vec box{};
  Vec limits{};
  bool is_dense = true;   // if false, the positions of `box` are in the hash table too
  u64 largest_value = 1;  // of a position in `box`

  [[nodiscard]] u32 code_bytes() const {
    return largest_value <= 250 ? 1 : largest_value <= 65000 ? 2 : 4;
  }
  [[nodiscard]] double array_bytes() const { return is_dense ? volume(box) * code_bytes() : 0; }
};

// In both layouts, the limits are as wide as they can be. The second has no array.
Layout layout_around(const Vec& box, u64 largest_value);
Layout sparse_layout(const Vec& box);

// "(3,5)", or "17" for one heap.
inline std::string describe_position(const Vec& x) {
  return x.size() == 1 ? std::to_string(x[0]) : describe(x);
}

// A position has the code kUnknown, the code kNoOption if it is off the board, or else kValues plus
// its table cell.
enum Code : u64 { kUnknown, kNoOption, kValues };

class Store {
 public:
  // A key below this one is its own code: kUnknown stands for any position past the limits,
  // kNoOption for an option that does not exist, and kValues + V for a small Nim heap V. The keys
  // of the box follow in C order, then those of other positions, and last the large Nim heaps.
  static constexpr u64 kFirstCell = 64;
  static constexpr u64 kLargeNimHeaps = u64{1} << 63;

  // The caller must have checked that the array fits in memory.
  explicit Store(Layout layout);

  [[nodiscard]] const Layout& layout() const { return layout_; }
  [[nodiscard]] u64 key_of(const Vec& x) const;
  static u64 key_of_nim_heap(u64 size) {
    return kValues + size + (kValues + size < kFirstCell ? 0 : kLargeNimHeaps);
  }

  // The box in which the keys of an option's part are consecutive.
  static std::span<const i64> box_of_part(bool is_nim_heap, const Vec& box) {
    static constexpr std::array<i64, 1> kSmallNimHeaps{kFirstCell - kValues};
    return is_nim_heap ? kSmallNimHeaps : std::span<const i64>(box);
  }

  // A Nim heap V comes as the single entry -1 - V.
  void find_position(u64 key, Vec& x) const;
  [[nodiscard]] Vec position_of(u64 key) const;

  [[nodiscard, gnu::always_inline]] u64 load(u64 key) const {
    if (key >= array_end_) return load_hashed(key);
    if (code_bytes_ == 1) return bytes()[key];
    return code_bytes_ == 2 ? halves_[key] : words_[key];
  }

  // Throws a Refusal if the hash table outgrows the memory.
  void set(u64 key, u64 code) {
    if (key >= array_end_) return set_hashed(key, code);
    if (code_bytes_ == 1) bytes()[key] = static_cast<u8>(code);
    if (code_bytes_ == 2) halves_[key] = static_cast<u16>(code);
    if (code_bytes_ == 4) words_[key] = static_cast<u32>(code);
  }

  // The array, by keys, if each of its codes takes one byte.
  [[nodiscard]] u8* bytes() const { return reinterpret_cast<u8*>(words_.data()); }

  // Calls visit(the array), with the type of its codes.
  void visit_array(const auto& visit) const {
    if (code_bytes_ == 1) return visit(bytes());
    if (code_bytes_ == 2) return visit(halves_);
    visit(words_.data());
  }

  // Gives the table cells of consecutive keys, and 0 for a position that is off the board.
  void read(u64 first_key, std::span<u32> cells) const;

  // Visits each position with a value until a visit returns false, and returns whether none did.
  bool for_each_known(const std::function<bool(const Vec&)>& visit) const;

  // Saves the codes, or restores them into a new store. `known` is the number of positions with a
  // value.
  void list(Archive& archive, u64& known);

 private:
  struct Slot {
    u64 cell;  // the key less kFirstCell
    u64 code;
  };

  [[nodiscard]] std::size_t slot_of(u64 cell) const;
  [[nodiscard]] u64 load_hashed(u64 key) const;
  void set_hashed(u64 key, u64 code);

  Layout layout_;
  u32 code_bytes_;
  u64 box_end_;    // the key after those of the box
  u64 array_end_;  // the key after those of the array
  ZeroedArray<u32> words_;
  u16* halves_;  // the memory of words_, for codes of two bytes
  std::vector<Slot> slots_;
  u64 hashed_ = 0;
};

}  // namespace nimbit::general
