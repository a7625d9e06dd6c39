// Finds the number that an equal thing was given before. The things themselves are kept elsewhere,
// in the order of their numbers, so a slot of this hash table takes only eight bytes.
#pragma once

#include <optional>
#include <utility>
#include <vector>

#include "kernels/base/integers.hpp"

namespace nimbit::blocks {

using Id = u32;

inline u64 mix(u64 hash, u64 word) {
  constexpr u64 kOddConstant = 0x9E37'79B9'7F4A'7C15;
  const u128 product = u128{hash ^ word ^ kOddConstant >> 3} * kOddConstant;
  return low_word(product) ^ high_word(product);
}

class Index {
 public:
  // is_it(id) says whether the thing with that number is the one sought.
  template <class IsIt>
  [[nodiscard]] std::optional<Id> find(u64 hash, IsIt is_it) const {
    const u32 tag = tag_of(hash);
    for (std::size_t at = start(tag); slots_[at].tag != 0; at = next(at)) {
      if (slots_[at].tag == tag && is_it(slots_[at].id)) return slots_[at].id;
    }
    return std::nullopt;
  }

  // Gives the next number to a thing that find() does not know.
  Id add(u64 hash) {
    if (2 * std::size_t{count_} >= slots_.size()) {
      for (const Slot slot : std::exchange(slots_, std::vector<Slot>(2 * slots_.size()))) {
        if (slot.tag != 0) put(slot);
      }
    }
    put({tag_of(hash), count_});
    return count_++;
  }

  [[nodiscard]] std::size_t bytes() const { return slots_.size() * sizeof(Slot); }

 private:
  struct Slot {
    u32 tag = 0;  // a part of the hash, and 0 in a free slot
    Id id = 0;
  };

  static u32 tag_of(u64 hash) { return static_cast<u32>(hash) | 1U << 31; }
  [[nodiscard]] std::size_t start(u32 tag) const { return tag & (slots_.size() - 1); }
  [[nodiscard]] std::size_t next(std::size_t at) const { return (at + 1) & (slots_.size() - 1); }

  void put(Slot slot) {
    std::size_t at = start(slot.tag);
    while (slots_[at].tag != 0) at = next(at);
    slots_[at] = slot;
  }

  std::vector<Slot> slots_ = std::vector<Slot>(64);
  Id count_ = 0;
};

}  // namespace nimbit::blocks
