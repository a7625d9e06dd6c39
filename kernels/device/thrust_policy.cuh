// The execution policy of a Thrust step: on our stream with our scratch memory, or, on the
// emulator, Thrust's serial system once the stream has caught up.
#pragma once

#include <thrust/execution_policy.h>

#include "kernels/device/compiler.cuh"
#include "kernels/device/scratch.hpp"

namespace nimbit::cuda {

#ifdef __CUDACC__
inline auto on(Stream& stream, Scratch& scratch) {
  return thrust::cuda::par_nosync(scratch).on(stream.handle());
}
#else
inline auto on(Stream& stream, Scratch& /*scratch*/) {
  simt::begin_library_step(stream.handle());
  return thrust::device;
}
#endif

}  // namespace nimbit::cuda
