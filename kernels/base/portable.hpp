// Lets one function serve both back ends: nvcc builds it for the host and the device, any other
// compiler for the host alone.
#pragma once

#ifdef __CUDACC__
#define NIMBIT_HD __host__ __device__
#else
#define NIMBIT_HD
#endif

#ifdef __CUDA_ARCH__
#define NIMBIT_DEVICE_OR_HOST(device, host) (device)
#else
#define NIMBIT_DEVICE_OR_HOST(device, host) (host)
#endif
