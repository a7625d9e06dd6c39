// Typed device memory: an array that owns it, and copies to and from it.
#pragma once

#include <span>
#include <type_traits>

#include "kernels/device/devices.hpp"
#include "kernels/device/runtime.hpp"
#include "kernels/device/span.hpp"

namespace nimbit::cuda {

inline KernelError too_big(u128 bytes, u64 room) {
  return KernelError("this table needs " + std::to_string(low_word(bytes >> 20)) +
                         " MiB on the device, which can spare " + std::to_string(room >> 20) +
                         " MiB",
                     KernelError::kTooBig);
}

template <class T>
class DeviceArray {
 public:
  static_assert(std::is_trivially_copyable_v<T>);

  DeviceArray() = default;
  explicit DeviceArray(u64 size) : memory_(Allocation::Kind::kDevice, bytes(size)), size_(size) {}

  [[nodiscard]] u64 size() const { return size_; }
  [[nodiscard]] DeviceSpan<T> all() const { return {static_cast<T*>(memory_.data()), size_}; }
  [[nodiscard]] DeviceSpan<T> first(u64 count) const { return all().first(count); }

 private:
  static std::size_t bytes(u64 size) {
    if (size > kMaxU64 / sizeof(T)) throw KernelError("a device buffer's size overflows");
    return size * sizeof(T);
  }

  Allocation memory_;
  u64 size_ = 0;
};

template <class T>
void clear(Stream& stream, DeviceSpan<T> device) {
  stream.clear(device.data(), device.size() * sizeof(T));
}

// Copies to the start of `device`, and returns the part that it filled.
template <class T>
DeviceSpan<T> upload(Stream& stream, std::span<const std::type_identity_t<T>> host,
                     DeviceSpan<T> device) {
  const DeviceSpan<T> part = device.first(host.size());
  stream.upload(part.data(), host.data(), host.size_bytes());
  return part;
}

template <class T>
void download(Stream& stream, DeviceSpan<T> device, std::remove_const_t<T>* host) {
  stream.download(host, device.data(), device.size() * sizeof(T));
}

template <class T>
std::remove_const_t<T> download_one(Stream& stream, DeviceSpan<T> device, u64 index) {
  std::remove_const_t<T> value{};
  download(stream, device.part(index, 1), &value);
  return value;
}

}  // namespace nimbit::cuda
