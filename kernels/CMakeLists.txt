# Without this flag, position-independent code cannot inline its own functions.
add_compile_options($<$<COMPILE_LANGUAGE:CXX>:-fno-semantic-interposition>)

add_library(nimbit_common STATIC
  census/long_games.cpp
  census/move_sets.cpp
  census/totals.cpp
  numbers/small_primes.cpp
  rows/histogram.cpp
  rows/intervals.cpp
  table/block_totals.cpp
  table/geometry.cpp
  table/halo.cpp
  table/ray_lines.cpp)
target_link_libraries(nimbit_common PUBLIC nimbit_settings primesieve::primesieve hwy::hwy)

add_library(nimbit_cpu STATIC
  base/simd.cpp
  census/cpu/census.cpp
  census/cpu/grundy.cpp
  census/cpu/jumps.cpp
  census/cpu/small_tables.cpp
  move_sieve/cpu/grundy_sieve.cpp
  move_sieve/cpu/layout.cpp
  move_sieve/cpu/outcome_sieve.cpp
  move_sieve/cpu/plane_sieve.cpp
  move_sieve/cpu/sieve.cpp
  move_sieve/cpu/strike.cpp
  move_sieve/cpu/tile_picker.cpp
  orbit/cpu/class_orders.cpp
  orbit/cpu/class_primes.cpp
  orbit/cpu/class_sieve.cpp
  orbit/cpu/large_factors.cpp
  orbit/cpu/lcm_steps.cpp
  orbit/cpu/order_plan.cpp
  orbit/cpu/order_sieve.cpp
  orbit/cpu/order_table.cpp
  orbit/cpu/power_queue.cpp
  orbit/cpu/powers.cpp
  orbit/cpu/prime_orders.cpp
  orbit/cpu/products.cpp
  orbit/cpu/ranked_bits.cpp
  orbit/cpu/sieving_primes.cpp
  orbit/cpu/sweep.cpp
  orbit/cpu/tabulator.cpp
  orbit/cpu/trial_division.cpp
  orbit/cpu/walker.cpp
  rows/cpu/evaluator.cpp
  rows/cpu/small_values.cpp
  table/cpu/far_moves.cpp
  table/cpu/ray_outcomes.cpp
  table/cpu/ray_slab.cpp
  table/cpu/ray_wavefront.cpp
  table/cpu/row_bits.cpp
  table/cpu/row_fill.cpp
  table/cpu/row_schedule.cpp
  table/cpu/strips.cpp
  table/cpu/unskew.cpp
  table/cpu/wavefront.cpp)
target_link_libraries(nimbit_cpu PUBLIC nimbit_common)

# A program links one CUDA back end: nimbit_cuda, or the tests' emulated one.
if(NOT NIMBIT_HAS_CUDA)
  add_library(nimbit_cuda STATIC without_cuda.cpp)
  target_link_libraries(nimbit_cuda PUBLIC nimbit_common)
  return()
endif()

set(own_kernels
  census/cuda/census.cu
  census/cuda/small_tables.cu
  move_sieve/cuda/strike.cu
  orbit/cuda/order_table.cu
  orbit/cuda/orders.cu
  orbit/cuda/prime_sieve.cu
  orbit/cuda/prime_tests.cu
  orbit/cuda/query.cu
  orbit/cuda/sieving_primes.cu
  orbit/cuda/singles.cu
  orbit/cuda/sums.cu
  orbit/cuda/sweep.cu
  orbit/cuda/terms.cu
  rows/cuda/evaluator.cu
  table/cuda/band_kernels.cu
  table/cuda/fill_ring.cu
  table/cuda/fill_tiles.cu
  table/cuda/game_kernel.cu
  table/cuda/ray_wavefront.cu
  table/cuda/wavefront.cu)
add_library(nimbit_cuda STATIC ${own_kernels} orbit/cuda/steps.cu device/runtime.cpp device/nvrtc.cpp)
target_link_libraries(nimbit_cuda PUBLIC nimbit_common PRIVATE CUDA::cudart_static ${CMAKE_DL_LIBS})
# Warn of register spills, except in steps.cu, where Thrust's own scan spills.
set_source_files_properties(${own_kernels} PROPERTIES
  COMPILE_OPTIONS "-Xptxas=--warn-on-spills,--warn-on-local-memory-usage")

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
  COMPILE_DEFINITIONS NIMBIT_CUDA_LIBRARIES="${CUDAToolkit_LIBRARY_DIR}")
