// Compiles a kernel at run time with NVRTC, NVIDIA's compiler in a library. That library is loaded
// when it is first needed, so nimbit also runs where it is not installed.
#pragma once

#include <functional>
#include <optional>
#include <string>

namespace nimbit::cuda {

// A compilation asks this again and again, on any thread, and ends once the answer is true.
using Cancelled = std::function<bool()>;

// Returns machine code for an architecture such as 90, or none if the kernel would spill registers.
// The source may include the headers that kernels/CMakeLists.txt lists. Throws KernelError if there
// is no NVRTC, if the source does not compile, or if it is cancelled.
//
// A process remembers the result for each source, a failure too. From CUDA 12.9 on, NVRTC also
// keeps machine code on disk.
std::optional<std::string> compile(const std::string& source, int architecture,
                                   const Cancelled& cancelled = {});

// NVRTC's version and file, such as "12.9, /usr/local/cuda/lib64/libnvrtc.so.12". Throws
// KernelError unless it is there and compiles a small kernel.
std::string describe_nvrtc();

}  // namespace nimbit::cuda
