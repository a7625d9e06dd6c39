# Without this flag, position-independent code cannot inline its own functions.
add_compile_options($<$<COMPILE_LANGUAGE:CXX>:-fno-semantic-interposition>)

# Highway compiles each kernel for AVX-512, AVX2 and the processor's baseline. It numbers its levels
# from the best down, so the last term leaves out the later variants of AVX-512.
add_library(nimbit_simd INTERFACE)
target_link_libraries(nimbit_simd INTERFACE hwy::hwy)
target_compile_definitions(nimbit_simd INTERFACE
  "$<$<COMPILE_LANGUAGE:CXX>:HWY_DISABLED_TARGETS=(HWY_SSSE3|HWY_SSE4|(HWY_AVX3-1))>")

# The SIMD back end, and the host code that both back ends share.
add_library(nimbit_cpu STATIC)
find_sources(sources base/*.cpp census/*.cpp heaps/*.cpp move_sieve/*.cpp numbers/*.cpp orbit/*.cpp rows/*.cpp table/*.cpp)
add_unit(nimbit_cpu kernels.cpp ${sources})
target_link_libraries(nimbit_cpu PUBLIC nimbit_settings nimbit_simd primesieve::primesieve)
target_precompile_headers(nimbit_cpu PRIVATE <algorithm> <array> <bit> <cmath> <functional> <memory> <span>
  <stdexcept> <vector> "$<$<STREQUAL:${CMAKE_SYSTEM_PROCESSOR},x86_64>:<immintrin.h$<ANGLE-R>>")
target_compile_options(nimbit_cpu PRIVATE ${lost_pragmas})

# A program links one CUDA back end: nimbit_cuda, or the tests' emulated one.
add_library(nimbit_cuda STATIC)
target_link_libraries(nimbit_cuda PUBLIC nimbit_cpu)
if(NOT NIMBIT_HAS_CUDA)
  target_sources(nimbit_cuda PRIVATE without_cuda.cpp)
  return()
endif()

find_sources(own_kernels *.cu)
list(FILTER own_kernels EXCLUDE REGEX "/steps\\.cu$")
add_unit(nimbit_cuda kernels.cu ${own_kernels})
target_link_libraries(nimbit_cuda PRIVATE CUDA::cudart_static ${CMAKE_DL_LIBS})
# Warn of register spills, except in steps.cu, where Thrust's own scan spills.
get_target_property(own_kernels nimbit_cuda SOURCES)
set_source_files_properties(${own_kernels} PROPERTIES
  COMPILE_OPTIONS "-Xptxas=--warn-on-spills,--warn-on-local-memory-usage")
target_sources(nimbit_cuda PRIVATE orbit/cuda/steps.cu device/runtime.cpp device/nvrtc.cpp)

# The program carries the text of the headers that NVRTC reads.
set(nvrtc_headers "")
foreach(header base/integers.hpp device/span.hpp device/warp.cuh table/levels.hpp
    table/cuda/band_view.cuh table/cuda/game_tile.cuh)
  file(READ ${header} text)
  string(APPEND nvrtc_headers "Header{\"kernels/${header}\", R\"header(${text})header\"},\n")
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${header})
endforeach()
file(CONFIGURE OUTPUT nvrtc_headers.inc CONTENT "@nvrtc_headers@" @ONLY)
set_source_files_properties(device/nvrtc.cpp PROPERTIES
  INCLUDE_DIRECTORIES ${CMAKE_CURRENT_BINARY_DIR}
  COMPILE_DEFINITIONS NIMBIT_CUDA_LIBRARIES="$<IF:$<BOOL:${NIMBIT_PORTABLE}>,/usr/local/cuda/lib,${CUDAToolkit_LIBRARY_DIR}>")
