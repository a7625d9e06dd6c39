// A view of device memory. Only a DeviceArray can make one, so no host pointer reaches a kernel.
#pragma once

#include "kernels/base/integers.hpp"

#ifndef __CUDACC_RTC__
#include "kernels/base/error.hpp"
#endif

namespace nimbit::cuda {

template <class T>
class DeviceSpan {
 public:
  DeviceSpan() = default;

  // A view of values converts to a view of constant values, as their pointers do.
  template <class U>
  NIMBIT_HD DeviceSpan(DeviceSpan<U> other)  // NOLINT(google-explicit-constructor)
      : data_(other.data()), size_(other.size()) {}

  [[nodiscard]] NIMBIT_HD T* data() const { return data_; }
  [[nodiscard]] NIMBIT_HD u64 size() const { return size_; }
  [[nodiscard]] NIMBIT_HD bool empty() const { return size_ == 0; }
  NIMBIT_HD T& operator[](u64 i) const { return data_[i]; }

#ifndef __CUDACC_RTC__  // NVRTC compiles no code for the host
  [[nodiscard]] DeviceSpan part(u64 first, u64 count) const {
    if (first > size_ || count > size_ - first) throw KernelError("a device buffer is too small");
    return {data_ + first, count};
  }
  [[nodiscard]] DeviceSpan first(u64 count) const { return part(0, count); }
#endif

 private:
  template <class>
  friend class DeviceArray;

  NIMBIT_HD DeviceSpan(T* data, u64 size) : data_(data), size_(size) {}

  T* data_ = nullptr;
  u64 size_ = 0;
};

}  // namespace nimbit::cuda
