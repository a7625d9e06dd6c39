find_package(GTest REQUIRED CONFIG)

add_library(test_support STATIC support/cases.cpp support/files.cpp support/greys.cpp support/program.cpp)
target_link_libraries(test_support PUBLIC nimbit_host GTest::gmock PNG::PNG)

# Tests are compiled once and lightly: the code under test is what has to be fast, or instrumented.
function(add_test_objects name)
  add_library(${name} OBJECT ${ARGN})
  target_link_libraries(${name} PUBLIC test_support)
  target_compile_options(${name} PRIVATE -O1)
endfunction()

# Objects come before libraries, so an inline function is linked in its instrumented form.
function(add_test_program name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LIBRARIES")
  add_executable(${name} ${arg_SOURCES})
  target_link_libraries(${name} PRIVATE ${arg_LIBRARIES} test_support)
  target_compile_options(${name} PRIVATE -O1)
  add_test(NAME ${name} COMMAND ${name})
  set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 1800)
endfunction()

# Builds the sources of `library` again, with other options.
function(add_rebuild name library)
  get_target_property(sources ${library} SOURCES)
  get_target_property(folder ${library} SOURCE_DIR)
  list(TRANSFORM sources PREPEND ${folder}/)
  add_library(${name} OBJECT ${sources})
  target_link_libraries(${name} PUBLIC nimbit_common)
  target_compile_options(${name} PRIVATE ${ARGN})
endfunction()

# Thrust's serial system binds references to null pointers.
set(asan_flags -fsanitize=address,undefined -fno-sanitize=null -fno-sanitize-recover=all)
set(tsan_flags -fsanitize=thread)

add_test_objects(kernel_tests
  kernels/census_test.cpp kernels/sieve_test.cpp kernels/sweep_test.cpp kernels/wavefront_test.cpp)
add_test_objects(cpu_tests kernels/arithmetic_test.cpp kernels/on_cpu.cpp kernels/ray_outcomes_test.cpp)
add_test_program(test_cpu LIBRARIES kernel_tests cpu_tests)

add_rebuild(cpu_asan nimbit_cpu ${asan_flags} -O1 -g1)
target_link_libraries(cpu_asan PUBLIC hwy::hwy)
add_test_program(test_cpu_asan LIBRARIES cpu_asan kernel_tests cpu_tests)
target_link_options(test_cpu_asan PRIVATE ${asan_flags})
set_tests_properties(test_cpu_asan PROPERTIES ENVIRONMENT NIMBIT_TEST_BEST_SIMD_ONLY=1)

add_test_objects(agreement_tests host/agreement_test.cpp host/resume_test.cpp)
add_test_program(test_host
  SOURCES
    fuzz/mutation_test.cpp
    fuzz/targets.cpp
    host/census_faults_test.cpp
    host/census_test.cpp
    host/faults_test.cpp
    host/identities_test.cpp
    host/move_file_test.cpp
    host/notation_test.cpp
    host/period_test.cpp
    host/pipeline_test.cpp
    host/reference_test.cpp
    host/store_test.cpp
    host/text_test.cpp
  LIBRARIES agreement_tests nimbit_host nimbit_cuda GTest::gtest_main)

add_test_program(test_solvers
  SOURCES
    heaps/mark_test.cpp
    heaps/octal_test.cpp
    heaps/solve_test.cpp
    lattice/strategy_test.cpp
    lattice/table_test.cpp
  LIBRARIES nimbit_host nimbit_cuda GTest::gtest_main)

# Built here only to be checked; ./dev fuzz links it.
add_test_objects(fuzz_entry fuzz/main.cpp)

add_test_program(test_cli
  SOURCES
    cli/bfile_test.cpp
    cli/census_test.cpp
    cli/check_test.cpp
    cli/games_test.cpp
    cli/identities_test.cpp
    cli/period_test.cpp
    cli/program_test.cpp
    cli/resume_test.cpp
    cli/shard_test.cpp
    cli/solve_test.cpp
    cli/star_test.cpp
    cli/sweep_test.cpp
    cli/table_test.cpp
  LIBRARIES GTest::gtest_main)
add_dependencies(test_cli nimbit)
target_compile_definitions(test_cli PRIVATE NIMBIT_SOURCE_DIR="${PROJECT_SOURCE_DIR}")

add_executable(test_api api_test.cpp)
target_link_libraries(test_api PRIVATE nimbit::nimbit nimbit_settings GTest::gmock_main)
target_compile_options(test_api PRIVATE -O1)
add_test(NAME test_api COMMAND test_api)

add_test(NAME test_manual COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/manual.sh ${PROJECT_BINARY_DIR})
add_test(NAME test_package COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/install.sh package ${PROJECT_BINARY_DIR})
add_test(NAME test_clone COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/install.sh clone)
set_tests_properties(test_clone PROPERTIES SKIP_RETURN_CODE 77 RUN_SERIAL ON)

if(NIMBIT_HAS_CUDA)
  add_test_program(test_device SOURCES kernels/on_cuda.cpp LIBRARIES kernel_tests nimbit_cuda)
  target_compile_definitions(test_device PRIVATE NIMBIT_TEST_SLOWDOWN=1)
  include(emulator/emulator.cmake)
  add_test_program(test_agreement_emulated LIBRARIES agreement_tests cuda_emulated GTest::gtest_main)
else()
  add_test(NAME test_emulated COMMAND sh -c "echo skipped: no CUDA toolkit; exit 77")
  set_tests_properties(test_emulated PROPERTIES SKIP_RETURN_CODE 77)
endif()
