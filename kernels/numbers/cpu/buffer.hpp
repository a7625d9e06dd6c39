// Scratch memory for loops over SIMD vectors.
#pragma once

#include <new>
#include <vector>

namespace nimbit::cpu {

// A loop over vectors may touch this many elements past the end of its data.
inline constexpr std::size_t kVectorSlack = 64;

// A vector that straddles two cache lines costs two accesses.
inline constexpr std::size_t kCacheLine = 64;

template <class T>
struct LineAllocator {
  using value_type = T;

  T* allocate(std::size_t count) {
    return static_cast<T*>(::operator new (count * sizeof(T), std::align_val_t{kCacheLine}));
  }
  void deallocate(T* data, std::size_t /*count*/) {
    ::operator delete (data, std::align_val_t{kCacheLine});
  }
  bool operator==(const LineAllocator&) const = default;
};

template <class T>
using Buffer = std::vector<T, LineAllocator<T>>;

// Makes room for `size` elements and the slack. It never shrinks, so no element is zeroed twice.
template <class T>
T* room_for(Buffer<T>& buffer, std::size_t size) {
  if (buffer.size() < size + kVectorSlack) buffer.resize(size + kVectorSlack);
  return buffer.data();
}

}  // namespace nimbit::cpu
