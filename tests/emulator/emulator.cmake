# The CUDA back end once more, by the host compiler, against the emulator.
find_package(Boost REQUIRED CONFIG COMPONENTS context)

find_sources(cuda_sources ${PROJECT_SOURCE_DIR}/kernels/*.cu ${CMAKE_CURRENT_LIST_DIR}/*.cu)
list(APPEND cuda_sources ${PROJECT_SOURCE_DIR}/kernels/device/runtime.cpp)
set_source_files_properties(${cuda_sources} PROPERTIES LANGUAGE CXX)

# Makes test_emulated<suffix>. Only the kernels get the sanitizer's flags.
function(add_emulated suffix definition slowdown)
  add_library(simt${suffix} STATIC emulator/simt/runtime.cpp emulator/simt/scheduler.cpp)
  target_include_directories(simt${suffix} PUBLIC emulator)
  target_include_directories(simt${suffix} SYSTEM PUBLIC ${CUDAToolkit_INCLUDE_DIRS} ${NIMBIT_THRUST_DIR})
  target_compile_definitions(simt${suffix} PUBLIC ${definition} THRUST_DEVICE_SYSTEM=THRUST_DEVICE_SYSTEM_CPP)
  target_link_libraries(simt${suffix} PUBLIC nimbit_settings PRIVATE Boost::context)

  add_library(cuda_emulated${suffix} OBJECT)
  add_unit(cuda_emulated${suffix} kernels.cpp ${cuda_sources})
  target_link_libraries(cuda_emulated${suffix} PUBLIC simt${suffix} nimbit_cpu)
  target_compile_options(cuda_emulated${suffix} PRIVATE -O1 -g1 ${ARGN})

  add_test_program(test_emulated${suffix} SANITIZER ${ARGN} ENVIRONMENT TSAN_OPTIONS=halt_on_error=1
    SOURCES support/on_cuda.cpp emulator/emulator_test.cpp
    LIBRARIES cuda_emulated${suffix} kernel_tests)
  target_compile_definitions(test_emulated${suffix} PRIVATE NIMBIT_TEST_SLOWDOWN=${slowdown})
endfunction()

add_emulated("" SIMT_PLAIN 1)
find_sources(sources emulator/*_test.cpp)
list(FILTER sources EXCLUDE REGEX "/emulator_test")
add_unit(test_emulated behaviour.cpp ${sources})
add_emulated(_asan SIMT_ASAN 2 ${asan_flags})
add_emulated(_tsan SIMT_TSAN 16 ${tsan_flags})
add_test(NAME test_emulated_tsan_blocks COMMAND test_emulated_tsan)
set_tests_properties(test_emulated_tsan_blocks PROPERTIES
  ENVIRONMENT "TSAN_OPTIONS=halt_on_error=1;SIMT_RACE_SCOPE=blocks" TIMEOUT 1200)

# The whole program on the emulated device.
add_executable(nimbit_emulated)
target_link_libraries(nimbit_emulated PRIVATE nimbit_api nimbit_cli nimbit_host cuda_emulated)
