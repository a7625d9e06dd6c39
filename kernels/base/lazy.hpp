// An array that may be too large to copy. It holds a function that reads any part of it, from
// wherever the items are: another layout in memory, a device, or a file.
#pragma once

#include <algorithm>
#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "kernels/base/integers.hpp"

namespace nimbit {

template <class T>
class Lazy {
 public:
  // Sets `out` to the items from `first` on.
  using Read = std::function<void(u64 first, std::span<T> out)>;

  Lazy() = default;
  Lazy(u64 size, Read read) : size_(size), read_(std::move(read)) {}

  // The items have to outlive the result.
  static Lazy view(std::span<const T> items) {
    return {items.size(), [items](u64 first, std::span<T> out) {
              std::ranges::copy(items.subspan(first, out.size()), out.begin());
            }};
  }

  template <class Container>
  static Lazy own(Container items) {
    const auto kept = std::make_shared<const Container>(std::move(items));
    return {kept->size(),
            [kept, all = view(*kept)](u64 first, std::span<T> out) { all.read(first, out); }};
  }

  // `count` arrays of `size` items each, one after another. read(i, first, out) reads array i.
  template <class ReadOne>
  static Lazy rows(u64 count, u64 size, const ReadOne& read) {
    return {count * size, [size, read](u64 first, std::span<T> out) {
              while (!out.empty()) {
                const u64 taken = lesser<u64>(out.size(), size - first % size);
                read(first / size, first % size, out.first(taken));
                first += taken;
                out = out.subspan(taken);
              }
            }};
  }

  static Lazy join(std::vector<Lazy> parts) {
    u64 size = 0;
    for (const Lazy& part : parts) size += part.size();
    return {size, [parts = std::move(parts)](u64 first, std::span<T> out) {
              for (const Lazy& part : parts) {
                const u64 taken = lesser<u64>(out.size(), minus_or_zero(part.size(), first));
                part.read(first, out.first(taken));
                first = minus_or_zero(first, part.size());
                out = out.subspan(taken);
              }
            }};
  }

  [[nodiscard]] u64 size() const { return size_; }

  void read(u64 first, std::span<T> out) const {
    if (!out.empty()) read_(first, out);
  }

  // Up to `count` items from `first` on.
  template <class Container = std::vector<T>>
  [[nodiscard]] Container copy(u64 first = 0, u64 count = kMaxU64) const {
    Container items(lesser(count, minus_or_zero(size_, first)), T{});
    read(first, items);
    return items;
  }

  [[nodiscard]] Lazy part(u64 first, u64 count = kMaxU64) const {
    return {lesser(count, minus_or_zero(size_, first)),
            [first, read = read_](u64 from, std::span<T> out) { read(first + from, out); }};
  }

  // Calls take(items) for the whole array, a mebibyte at a time.
  template <class Take>
  void for_each_piece(Take take) const {
    constexpr u64 kPiece = (1 << 20) / sizeof(T);
    for (u64 first = 0; first < size_; first += kPiece) take(copy(first, kPiece));
  }

 private:
  u64 size_ = 0;
  Read read_;
};

}  // namespace nimbit
