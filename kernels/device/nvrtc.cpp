#include "kernels/device/nvrtc.hpp"

#include "kernels/base/error.hpp"

#if __has_include(<nvrtc.h>)
#include <cuda_runtime_api.h>
#include <dlfcn.h>
#include <nvrtc.h>

#include <array>
#include <map>
#include <memory>
#include <mutex>
#include <vector>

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

// Looks where the system keeps libraries, and then in the toolkit that built this program.
void* open_library() {
  const std::string name = "libnvrtc.so." + std::to_string(CUDART_VERSION / 1000);
  for (const std::string& path : {name, NIMBIT_CUDA_LIBRARIES "/" + name}) {
    if (void* library = dlopen(path.c_str(), RTLD_NOW)) return library;
  }
  throw KernelError("NVRTC (" + name + ") is not installed");
}

template <class Function>
Function* find_function(const char* name) {
  static void* const kLibrary = open_library();
  void* const address = dlsym(kLibrary, name);
  if (address == nullptr) throw KernelError(std::string("NVRTC lacks ") + name);
  return reinterpret_cast<Function*>(address);
}

#define NIMBIT_NVRTC(function) find_function<decltype(function)>(#function)

void check(nvrtcResult status) {
  if (status != NVRTC_SUCCESS) throw KernelError(NIMBIT_NVRTC(nvrtcGetErrorString)(status));
}

std::string first_line_of_log(nvrtcProgram program) {
  std::size_t size = 0;
  check(NIMBIT_NVRTC(nvrtcGetProgramLogSize)(program, &size));
  std::vector<char> log(size + 1);
  check(NIMBIT_NVRTC(nvrtcGetProgramLog)(program, log.data()));
  const std::string text = log.data();
  return text.substr(0, text.find('\n'));
}

std::string compile_anew(const std::string& source, int architecture) {
  std::vector<const char*> names;
  std::vector<const char*> texts;
  for (const auto [name, text] : kHeaders) {
    names.push_back(name);
    texts.push_back(text);
  }
  const auto destroy = NIMBIT_NVRTC(nvrtcDestroyProgram);
  nvrtcProgram program = nullptr;
  check(NIMBIT_NVRTC(nvrtcCreateProgram)(&program, source.c_str(), "kernel.cu", kHeaders.size(),
                                         texts.data(), names.data()));
  const std::unique_ptr<nvrtcProgram, decltype(destroy)> owner(&program, destroy);
  const std::string target = "-arch=sm_" + std::to_string(architecture);
  const std::array options{target.c_str(),
                           "-std=c++20",
                           "-device-int128",
                           "-Xptxas=-warn-spills",
                           "-Xptxas=-warn-lmem-usage",
                           "-Xptxas=-Werror"};
  if (NIMBIT_NVRTC(nvrtcCompileProgram)(program, options.size(), options.data()) != NVRTC_SUCCESS)
    throw KernelError("NVRTC failed: " + first_line_of_log(program));
  std::size_t size = 0;
  check(NIMBIT_NVRTC(nvrtcGetCUBINSize)(program, &size));
  std::string machine_code(size, '\0');
  check(NIMBIT_NVRTC(nvrtcGetCUBIN)(program, machine_code.data()));
  return machine_code;
}

}  // namespace

std::string compile(const std::string& source, int architecture) {
  static std::mutex mutex;
  static std::map<std::pair<std::string, int>, std::string> compiled;
  const std::lock_guard lock(mutex);
  std::string& machine_code = compiled[{source, architecture}];
  if (machine_code.empty()) machine_code = compile_anew(source, architecture);
  return machine_code;
}

}  // namespace nimbit::cuda
#else
std::string nimbit::cuda::compile(const std::string& /*source*/, int /*architecture*/) {
  throw KernelError("this nimbit was built without NVRTC's header");
}
#endif
