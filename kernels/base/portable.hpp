// Macros for functions that both back ends share: nvcc builds them for the device as well.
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
