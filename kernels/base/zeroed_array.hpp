// A large array of zeros whose pages cost nothing until they are touched.
#pragma once

#include <sys/mman.h>

#include <cstddef>
#include <cstdlib>
#include <memory>
#include <new>

namespace nimbit {

template <class T>
class ZeroedArray {
 public:
  static constexpr std::size_t kAlignment = 64;

  explicit ZeroedArray(std::size_t size)
      : storage_(std::calloc(size + kAlignment, sizeof(T))) {  // NOLINT(*-no-malloc)
    if (!storage_) throw std::bad_alloc();
    void* start = storage_.get();
    std::size_t space = (size + kAlignment) * sizeof(T);
    data_ = static_cast<T*>(std::align(kAlignment, size * sizeof(T), start, space));
    // Huge pages spare a large array most of its page faults. It is only advice.
    if (std::align(kHugePage, kHugePage, start, space) != nullptr) {
      madvise(start, space / kHugePage * kHugePage, MADV_HUGEPAGE);
    }
  }

  [[nodiscard]] T* data() const { return data_; }
  T& operator[](std::size_t i) const { return data_[i]; }

 private:
  static constexpr std::size_t kHugePage = 2 << 20;

  struct Free {
    void operator()(void* block) const { std::free(block); }  // NOLINT(*-no-malloc)
  };

  std::unique_ptr<void, Free> storage_;
  T* data_;
};

}  // namespace nimbit
