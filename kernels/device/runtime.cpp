#include "kernels/device/runtime.hpp"

#include <cuda_runtime_api.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <string>
#include <string_view>

#include "kernels/device/devices.hpp"

namespace nimbit::cuda {
namespace {

constexpr std::size_t kStagingBytes = std::size_t{4} << 20;

std::string version_text(int version) {
  return std::to_string(version / 1000) + "." + std::to_string(version % 1000 / 10);
}

std::string compare_versions() {
  return "the NVIDIA driver supports CUDA " + version_text(driver_version()) +
         ", and this nimbit was built with CUDA " + version_text(CUDART_VERSION);
}

// What to do about a device for which this build has no code that the driver can use.
std::string advise_on_code() {
  const int own = architecture();
  const std::string card =
      "compute capability " + std::to_string(own / 10) + "." + std::to_string(own % 10);
  if (own < kOldestArchitecture) return "the card has " + card + ", and nimbit needs 7.5 or more";
  return "this build has no machine code for " + card + "; " + compare_versions() +
         "; build again with CUDAARCHS=" + std::to_string(own) + " in the environment";
}

std::string explain(cudaError_t status) {
  switch (status) {
    case cudaErrorInsufficientDriver:
      return compare_versions();
    case cudaErrorNoKernelImageForDevice:
      return advise_on_code();
    case cudaErrorUnsupportedPtxVersion:
      return advise_on_code() + ", or update the driver";
    case cudaErrorInitializationError:
      return "CUDA could not start, as happens in a process that was forked after its parent had "
             "used CUDA; in Python, use spawn as multiprocessing's start method";
    default:
      return cudaGetErrorString(status);
  }
}

void check(cudaError_t status, std::string_view call) {
  if (status == cudaSuccess) return;
  // The runtime also remembers the error, and would blame the next launch for it.
  static_cast<void>(cudaGetLastError());
  const std::string message = "CUDA: " + std::string(call) + " failed: " + explain(status);
  if (status == cudaErrorMemoryAllocation) throw KernelError(message, KernelError::kOutOfMemory);
  throw KernelError(message);
}

// It does without check(), which may call it.
int attribute(cudaDeviceAttr which) {
  int device = 0;
  int value = 0;
  cudaError_t status = cudaGetDevice(&device);
  if (status == cudaSuccess) status = cudaDeviceGetAttribute(&value, which, device);
  if (status == cudaSuccess) return value;
  static_cast<void>(cudaGetLastError());
  throw KernelError(std::string("CUDA: cannot ask about the device: ") +
                    cudaGetErrorString(status));
}

}  // namespace

int driver_version() {
  int version = 0;
  return cudaDriverGetVersion(&version) == cudaSuccess ? version : 0;
}

Inventory list_devices() {
  if (driver_version() == 0) return {.devices = {}, .problem = "no NVIDIA driver is installed"};
  int count = 0;
  const cudaError_t status = cudaGetDeviceCount(&count);
  static_cast<void>(cudaGetLastError());
  if (status == cudaErrorNoDevice || (status == cudaSuccess && count == 0)) {
    return {.devices = {}, .problem = "no CUDA device is visible"};
  }
  if (status != cudaSuccess) return {.devices = {}, .problem = explain(status), .suspicious = true};
  Inventory inventory;
  for (int i = 0; i < count; ++i) {
    cudaDeviceProp properties{};
    check(cudaGetDeviceProperties(&properties, i), "cudaGetDeviceProperties");
    inventory.devices.push_back(
        {properties.name, properties.major, properties.minor, properties.totalGlobalMem});
  }
  return inventory;
}

void use_device(int device) { check(cudaSetDevice(device), "cudaSetDevice"); }

int current_device() {
  int device = 0;
  check(cudaGetDevice(&device), "cudaGetDevice");
  return device;
}

u64 free_device_memory() {
  std::size_t free = 0;
  std::size_t total = 0;
  check(cudaMemGetInfo(&free, &total), "cudaMemGetInfo");
  return free;
}

bool has_fast_doubles() { return attribute(cudaDevAttrSingleToDoublePrecisionPerfRatio) <= 4; }

int architecture() {
  return 10 * attribute(cudaDevAttrComputeCapabilityMajor) +
         attribute(cudaDevAttrComputeCapabilityMinor);
}

void check_launch(const char* kernel, u64 threads) {
  if (const cudaError_t status = cudaGetLastError(); status != cudaSuccess)
    check(status, std::string("a launch of ") + kernel);
  static const char* const kLogPath = std::getenv("NIMBIT_KERNEL_LOG");
  if (kLogPath == nullptr) return;
  static std::FILE* const kLog = std::fopen(kLogPath, "ae");
  const std::string line =
      std::string(kernel, std::strcspn(kernel, "<")) + " " + std::to_string(threads) + "\n";
  if (kLog == nullptr || std::fputs(line.c_str(), kLog) < 0 || std::fflush(kLog) != 0)
    throw KernelError(std::string("cannot write NIMBIT_KERNEL_LOG, ") + kLogPath);
}

Allocation::Allocation(Kind kind, std::size_t bytes) {
  if (bytes == 0) return;
  const int device = current_device();
  const std::string size = " of " + std::to_string(bytes) + " bytes";
  void* data = nullptr;
  if (kind == Kind::kDevice) {
    check(cudaMalloc(&data, bytes), "cudaMalloc" + size);
  } else {
    check(cudaMallocHost(&data, bytes), "cudaMallocHost" + size);
  }
  data_ = {data, Release{kind, device}};
}

// Results are read only after a checked wait, so a failure to release cannot hide a wrong one.
void Allocation::Release::operator()(void* data) const {
  // Queued work may still use the memory, and freeing it is not sure to wait.
  static_cast<void>(cudaSetDevice(device));
  static_cast<void>(cudaDeviceSynchronize());
  static_cast<void>(kind == Kind::kDevice ? cudaFree(data) : cudaFreeHost(data));
}

Stream::Stream() : device_(current_device()), staging_(Allocation::Kind::kPinned, kStagingBytes) {
  check(cudaStreamCreateWithFlags(&handle_, cudaStreamNonBlocking), "cudaStreamCreateWithFlags");
}

Stream::~Stream() {
  static_cast<void>(cudaStreamSynchronize(handle_));
  static_cast<void>(cudaStreamDestroy(handle_));
}

CUstream_st* Stream::handle() const {
  if (current_device() != device_) use_device(device_);
  return handle_;
}

void Stream::wait() { check(cudaStreamSynchronize(handle_), "the device's work"); }

void Stream::clear(void* device, std::size_t bytes) {
  if (bytes > 0) check(cudaMemsetAsync(device, 0, bytes, handle()), "cudaMemsetAsync");
}

void Stream::upload(void* device, const void* host, std::size_t bytes) {
  for (std::size_t done = 0; done < bytes; done += kStagingBytes) {
    const std::size_t size = std::min(bytes - done, kStagingBytes);
    std::memcpy(staging_.data(), static_cast<const u8*>(host) + done, size);
    check(cudaMemcpyAsync(static_cast<u8*>(device) + done, staging_.data(), size,
                          cudaMemcpyHostToDevice, handle()),
          "cudaMemcpyAsync");
    wait();
  }
}

void Stream::download(void* host, const void* device, std::size_t bytes) {
  for (std::size_t done = 0; done < bytes; done += kStagingBytes) {
    const std::size_t size = std::min(bytes - done, kStagingBytes);
    check(cudaMemcpyAsync(staging_.data(), static_cast<const u8*>(device) + done, size,
                          cudaMemcpyDeviceToHost, handle()),
          "cudaMemcpyAsync");
    wait();
    std::memcpy(static_cast<u8*>(host) + done, staging_.data(), size);
  }
}

#if CUDART_VERSION >= 12080
LoadedKernel::LoadedKernel(std::string machine_code, const char* name)
    : machine_code_(std::move(machine_code)), name_(name) {
  check(cudaLibraryLoadData(&library_, machine_code_.data(), nullptr, nullptr, 0, nullptr, nullptr,
                            0),
        "cudaLibraryLoadData");
  const cudaError_t status = cudaLibraryGetKernel(&kernel_, library_, name);
  if (status != cudaSuccess) static_cast<void>(cudaLibraryUnload(library_));
  check(status, "cudaLibraryGetKernel");
}

LoadedKernel::~LoadedKernel() { static_cast<void>(cudaLibraryUnload(library_)); }
#else
LoadedKernel::LoadedKernel(std::string /*machine_code*/, const char* name) : name_(name) {
  throw KernelError("this nimbit was built with a CUDA older than 12.8");
}

LoadedKernel::~LoadedKernel() = default;
#endif

void LoadedKernel::launch(Stream& stream, u32 blocks, u32 threads,
                          std::span<void*> arguments) const {
  // The runtime remembers a failure, for check_launch() to find.
  static_cast<void>(
      cudaLaunchKernel(kernel_, {blocks}, {threads}, arguments.data(), 0, stream.handle()));
  check_launch(name_, u64{blocks} * threads);
}

}  // namespace nimbit::cuda
