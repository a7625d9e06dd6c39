// Typed device memory: an array that owns it, and copies to and from it.
#pragma once

#include <span>
#include <type_traits>
#include <vector>

#include "kernels/device/devices.hpp"
#include "kernels/device/runtime.hpp"
#include "kernels/device/span.hpp"

namespace nimbit::cuda {

// The bytes that one job may take. The rest is left to the driver and to other programs.
inline u64 spare_device_memory() { return free_device_memory() / 4 * 3; }

inline void require_room(u128 bytes, u64 room) {
  if (bytes <= room) return;
  throw KernelError("this table needs " + std::to_string(low_word(bytes >> 20)) +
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

  // As first(), but an array that is too small is replaced. It at least doubles, so that is rare.
  DeviceSpan<T> room_for(u64 count) {
    if (size_ < count) *this = DeviceArray(greater(count, 2 * size_));
    return first(count);
  }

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

// Uploads to an array, which grows as needed.
template <class T>
DeviceSpan<T> upload(Stream& stream, std::span<const std::type_identity_t<T>> host,
                     DeviceArray<T>& device) {
  return upload(stream, host, device.room_for(host.size()));
}

template <class T>
void download(Stream& stream, DeviceSpan<T> device, std::remove_const_t<T>* host) {
  stream.download(host, device.data(), device.size() * sizeof(T));
}

template <class T>
std::vector<std::remove_const_t<T>> download(Stream& stream, DeviceSpan<T> device) {
  std::vector<std::remove_const_t<T>> host(device.size());
  download(stream, device, host.data());
  return host;
}

template <class T>
std::remove_const_t<T> download_one(Stream& stream, DeviceSpan<T> device, u64 index) {
  std::remove_const_t<T> value{};
  download(stream, device.part(index, 1), &value);
  return value;
}

}  // namespace nimbit::cuda
