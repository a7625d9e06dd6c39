// The CUDA runtime as nimbit uses it. Every call to it is made, and checked, in runtime.cpp.
#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <string>

#include "kernels/base/integers.hpp"

// NOLINTBEGIN(readability-identifier-naming): the names are CUDA's.
struct CUkern_st;
struct CUlib_st;
struct CUstream_st;
// NOLINTEND(readability-identifier-naming)

namespace nimbit::cuda {

// The newest CUDA that the driver supports, such as 12090 for 12.9, or 0 if there is no driver.
int driver_version();

u64 free_device_memory();

// True on data-centre devices. On the others, doubles are 32 or 64 times as slow as floats.
bool has_fast_doubles();

// The least compute capability that the kernels are written for, in the form of architecture().
inline constexpr int kOldestArchitecture = 75;

// The current device's compute capability, such as 90 for 9.0.
int architecture();

// One allocation, on the device or pinned on the host. The destructor makes the allocation's device
// the thread's current one, and waits for it.
class Allocation {
 public:
  enum class Kind : u8 { kDevice, kPinned };

  Allocation() = default;
  Allocation(Kind kind, std::size_t bytes);

  [[nodiscard]] void* data() const { return data_.get(); }

 private:
  struct Release {
    Kind kind;
    int device;
    void operator()(void* data) const;
  };

  std::unique_ptr<void, Release> data_;
};

class Stream {
 public:
  Stream();
  Stream(const Stream&) = delete;
  Stream& operator=(const Stream&) = delete;
  ~Stream();

  // Also makes the stream's device the thread's current one, which a launch requires.
  [[nodiscard]] CUstream_st* handle() const;

  // A kernel's failure surfaces here.
  void wait();

  void clear(void* device, std::size_t bytes);

  // Both copies take unpinned host memory, run after the queued work, and block until done.
  void upload(void* device, const void* host, std::size_t bytes);
  void download(void* host, const void* device, std::size_t bytes);

 private:
  int device_;
  Allocation staging_;
  CUstream_st* handle_ = nullptr;
};

// A kernel whose machine code was made at run time, by compile().
class LoadedKernel {
 public:
  LoadedKernel(std::string machine_code, const char* name);
  LoadedKernel(const LoadedKernel&) = delete;
  LoadedKernel& operator=(const LoadedKernel&) = delete;
  ~LoadedKernel();

  // `arguments` has the address of each of the kernel's arguments.
  void launch(Stream& stream, u32 blocks, u32 threads, std::span<void*> arguments) const;

 private:
  std::string machine_code_;  // the driver may load it as late as the first launch
  const char* name_;
  CUlib_st* library_ = nullptr;
  CUkern_st* kernel_ = nullptr;
};

// Throws if the launch just made on this thread was refused. If the variable NIMBIT_KERNEL_LOG
// names a file, it adds a line there with the kernel's name and its number of threads.
void check_launch(const char* kernel, u64 threads);

}  // namespace nimbit::cuda
