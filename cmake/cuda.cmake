# Finds the CUDA toolkit, and sets NIMBIT_HAS_CUDA.
set(NIMBIT_HAS_CUDA OFF)
if(NIMBIT_CUDA)
  include(CheckLanguage)
  check_language(CUDA)
endif()
if(NOT NIMBIT_CUDA OR NOT CMAKE_CUDA_COMPILER)
  message(STATUS "nimbit: no nvcc, or NIMBIT_CUDA is off: building without the cuda back end")
  return()
endif()

# Asked directly, since an old nvcc would not get through enable_language.
execute_process(COMMAND ${CMAKE_CUDA_COMPILER} --version OUTPUT_VARIABLE nvcc_banner)
if(nvcc_banner MATCHES "release ([0-9]+)" AND CMAKE_MATCH_1 LESS 12)
  message(STATUS "nimbit: nvcc is older than 12: building without the cuda back end")
  return()
endif()

# Machine code for the H100, and PTX that the driver compiles for any other device since Turing.
if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES AND NOT DEFINED ENV{CUDAARCHS})
  set(CMAKE_CUDA_ARCHITECTURES "75-virtual;90-real" CACHE STRING "Devices to compile for")
endif()
enable_language(CUDA)
if(NOT CMAKE_CUDA20_STANDARD_COMPILE_OPTION)
  # CMake learnt this flag only in 3.25.2.
  set(CMAKE_CUDA20_STANDARD_COMPILE_OPTION -std=c++20)
  set(CMAKE_CUDA20_EXTENSION_COMPILE_OPTION -std=c++20)
endif()
set(CMAKE_CUDA_STANDARD 20)
set(CMAKE_CUDA_RUNTIME_LIBRARY Static)
find_package(CUDAToolkit REQUIRED)
find_path(NIMBIT_THRUST_DIR thrust/version.h REQUIRED
  HINTS ${CUDAToolkit_INCLUDE_DIRS} ${CMAKE_CUDA_TOOLKIT_INCLUDE_DIRECTORIES} PATH_SUFFIXES cccl)
set(NIMBIT_HAS_CUDA ON)
