#include "kernels/device/nvrtc.hpp"

#include "kernels/base/error.hpp"

#if __has_include(<nvrtc.h>)
#include <cuda_runtime_api.h>
#include <dlfcn.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <nvrtc.h>
#include <sys/prctl.h>
#include <sys/syscall.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstddef>
#include <cstdlib>
#include <future>
#include <map>
#include <memory>
#include <mutex>
#include <vector>

#include "kernels/device/runtime.hpp"

namespace nimbit::cuda {
namespace {

struct Header {
  const char* name;
  const char* text;
};

// The types have the widths that they have on the host.
constexpr const char* kIntegerTypes = R"(namespace std {
using uint8_t = unsigned char; using uint16_t = unsigned short;
using uint32_t = unsigned; using uint64_t = unsigned long;
using int32_t = int; using int64_t = long; })";

constexpr std::array kHeaders{
    Header{"cstdint", kIntegerTypes},
#include "nvrtc_headers.inc"
};

// The loaded program or library that holds an address.
std::string file_holding(const void* address) {
  Dl_info found{};
  return dladdr(address, &found) != 0 ? found.dli_fname : "";
}

// The folder of a path, with its closing slash.
std::string folder_of(const std::string& path) { return path.substr(0, path.rfind('/') + 1); }

struct Nvrtc {
  void* library;
  std::string file;
  std::string version;
};

std::optional<Nvrtc> open_nvrtc(const std::string& major) {
  const std::string name = "libnvrtc.so." + major;
  // The paths with $ORIGIN are where pip puts NVRTC 12 and later ones, beside the package nimbit.
  std::vector<std::string> folders{"$ORIGIN/../nvidia/cuda_nvrtc/lib/",
                                   "$ORIGIN/../nvidia/cu" + major + "/lib/"};
  if (const char* home = std::getenv("CUDA_HOME"))
    folders.insert(folders.end(), {std::string(home) + "/lib64/", std::string(home) + "/lib/"});
  folders.insert(folders.end(), {NIMBIT_CUDA_LIBRARIES "/", "/usr/local/cuda/lib64/", ""});
  for (const std::string& folder : folders) {
    void* const library = dlopen((folder + name).c_str(), RTLD_NOW);
    void* const ask = library != nullptr ? dlsym(library, "nvrtcVersion") : nullptr;
    std::array<int, 2> numbers{};
    if (ask == nullptr ||
        reinterpret_cast<decltype(&nvrtcVersion)>(ask)(&numbers[0], &numbers[1]) != NVRTC_SUCCESS)
      continue;
    Nvrtc nvrtc{.library = library,
                .file = file_holding(ask),
                .version = std::to_string(numbers[0]) + "." + std::to_string(numbers[1])};
    // NVRTC asks for this library by its name alone, which finds it only once it is loaded.
    dlopen((folder_of(nvrtc.file) + "libnvrtc-builtins.so." + nvrtc.version).c_str(), RTLD_NOW);
    return nvrtc;
  }
  return std::nullopt;
}

// Any NVRTC will do whose machine code the driver can load.
const Nvrtc& nvrtc() {
  static const Nvrtc kOpened = [] {
    constexpr int kOldestMajor = 12;
    for (int major = std::max(driver_version(), CUDART_VERSION) / 1000; major >= kOldestMajor;
         --major) {
      if (auto opened = open_nvrtc(std::to_string(major))) return *std::move(opened);
    }
    throw KernelError("NVRTC is not installed");
  }();
  return kOpened;
}

template <class Function>
Function* find_function(const char* name) {
  void* const address = dlsym(nvrtc().library, name);
  if (address == nullptr) throw KernelError("NVRTC " + nvrtc().version + " lacks " + name);
  return reinterpret_cast<Function*>(address);
}

#define NIMBIT_NVRTC(function) find_function<decltype(function)>(#function)

void check_nvrtc(nvrtcResult status) {
  if (status != NVRTC_SUCCESS) throw KernelError(NIMBIT_NVRTC(nvrtcGetErrorString)(status));
}

std::string log_of(nvrtcProgram program) {
  std::size_t size = 0;
  check_nvrtc(NIMBIT_NVRTC(nvrtcGetProgramLogSize)(program, &size));
  std::vector<char> log(size + 1);
  check_nvrtc(NIMBIT_NVRTC(nvrtcGetProgramLog)(program, log.data()));
  return log.data();
}

// NVRTC installs handlers for SIGINT and SIGTERM that end the whole process, be it a notebook's.
// This has Linux refuse every change of a handler by the calling thread, for as long as it lives.
void forbid_signal_handlers() {
  std::array<sock_filter, 4> rules{{BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(seccomp_data, nr)),
                                    BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_rt_sigaction, 0, 1),
                                    BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | EPERM),
                                    BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW)}};
  const sock_fprog filter{rules.size(), rules.data()};
  // A kernel without such filters still compiles, with the risk that is described above.
  if (prctl(PR_SET_NO_NEW_PRIVS, 1UL, 0UL, 0UL, 0UL) == 0)
    static_cast<void>(prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &filter));
}

void allow_cancelling(nvrtcProgram program, Cancelled& cancelled) {
  // Only NVRTC 12.8 and later have this function.
  using SetCallback = nvrtcResult(nvrtcProgram, int (*)(void*, void*), void*);
  void* const set = dlsym(nvrtc().library, "nvrtcSetFlowCallback");
  if (set == nullptr || !cancelled) return;
  const auto ask = [](void* question, void* /*reserved*/) {
    return (*static_cast<Cancelled*>(question))() ? 1 : 0;
  };
  check_nvrtc(reinterpret_cast<SetCallback*>(set)(program, ask, &cancelled));
}

// It needs a thread of its own.
std::optional<std::string> compile_anew(const std::string& source, int architecture,
                                        Cancelled cancelled) {
  forbid_signal_handlers();
  std::vector<const char*> names;
  std::vector<const char*> texts;
  for (const auto [name, text] : kHeaders) {
    names.push_back(name);
    texts.push_back(text);
  }
  const auto destroy = NIMBIT_NVRTC(nvrtcDestroyProgram);
  nvrtcProgram program = nullptr;
  check_nvrtc(NIMBIT_NVRTC(nvrtcCreateProgram)(&program, source.c_str(), "kernel.cu",
                                               kHeaders.size(), texts.data(), names.data()));
  const std::unique_ptr<nvrtcProgram, decltype(destroy)> owner(&program, destroy);
  allow_cancelling(program, cancelled);
  const std::string target = "-arch=sm_" + std::to_string(architecture);
  const std::array options{target.c_str(),
                           "-std=c++20",
                           "-device-int128",
                           "-Xptxas=-warn-spills",
                           "-Xptxas=-warn-lmem-usage",
                           "-Xptxas=-Werror"};
  if (NIMBIT_NVRTC(nvrtcCompileProgram)(program, options.size(), options.data()) != NVRTC_SUCCESS) {
    const std::string log = log_of(program);
    // Both of the warnings that are made errors above speak of local memory.
    if (log.find("ocal memory") != std::string::npos) return std::nullopt;
    throw KernelError("NVRTC failed: " + log.substr(0, log.find('\n')));
  }
  std::size_t size = 0;
  check_nvrtc(NIMBIT_NVRTC(nvrtcGetCUBINSize)(program, &size));
  std::string machine_code(size, '\0');
  check_nvrtc(NIMBIT_NVRTC(nvrtcGetCUBIN)(program, machine_code.data()));
  return machine_code;
}

}  // namespace

std::optional<std::string> compile(const std::string& source, int architecture,
                                   const Cancelled& cancelled) {
  static std::mutex mutex;
  static std::map<std::pair<std::string, int>, std::shared_future<std::optional<std::string>>>
      known;
  const std::lock_guard lock(mutex);
  auto& result = known[{source, architecture}];
  if (!result.valid()) {
    result = std::async(std::launch::async, compile_anew, source, architecture, cancelled);
    result.wait();
    if (cancelled && cancelled()) {
      result = {};
      throw KernelError("compiling was cancelled");
    }
  }
  return result.get();
}

std::string describe_nvrtc() {
  static_cast<void>(compile("__global__ void trial() {}", kOldestArchitecture));
  return nvrtc().version + ", " + nvrtc().file;
}

}  // namespace nimbit::cuda
#else
namespace nimbit::cuda {

std::string describe_nvrtc() { throw KernelError("this nimbit was built without NVRTC's header"); }

std::optional<std::string> compile(const std::string& /*source*/, int /*architecture*/,
                                   const Cancelled& /*cancelled*/) {
  return describe_nvrtc();
}

}  // namespace nimbit::cuda
#endif
