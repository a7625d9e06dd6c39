// Compiles a kernel at run time with NVRTC, NVIDIA's compiler in a library. That library is loaded
// when it is first needed, so nimbit also runs where it is not installed.
#pragma once

#include <string>

namespace nimbit::cuda {

// Returns machine code for an architecture such as 90. The source may include the headers that
// kernels/CMakeLists.txt lists. A process compiles each source once, and from CUDA 12.9 on, NVRTC
// also keeps its results on disk. Throws KernelError if there is no NVRTC, or if the kernel does
// not compile or would spill registers.
std::string compile(const std::string& source, int architecture);

}  // namespace nimbit::cuda
