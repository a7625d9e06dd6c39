find_package(GTest REQUIRED CONFIG)
include(GoogleTest)

# Tests are compiled once and lightly: the code under test is what has to be fast, or instrumented.
add_library(test_support STATIC)
add_unit(test_support support.cpp support/cases.cpp support/files.cpp support/greys.cpp support/program.cpp)
target_link_libraries(test_support PUBLIC nimbit_host GTest::gmock PNG::PNG)
target_compile_options(test_support PUBLIC -Og ${lost_pragmas})
precompile_usual_headers(test_support <gmock/gmock.h>)

# Each test source belongs to the first group whose pattern matches it, from the name of any of its folders on.
find_sources(unclaimed *_test.cpp)
function(add_test_objects name pattern)
  set(sources ${unclaimed})
  list(FILTER sources INCLUDE REGEX "/tests/([a-z_]+/)*(${pattern})[a-z_]*\\.cpp$")
  list(REMOVE_ITEM unclaimed ${sources})
  set(unclaimed ${unclaimed} PARENT_SCOPE)
  add_library(${name} OBJECT)
  add_unit(${name} tests.cpp ${sources} ${ARGN})
  target_link_libraries(${name} PUBLIC test_support)
  target_precompile_headers(${name} REUSE_FROM test_support)
endfunction()

list(FILTER unclaimed EXCLUDE REGEX "/tests/(emulator|jobs|nvrtc)/[a-z_]*\\.cpp$")
add_test_objects(cli_tests "cli/|[a-z]+/[a-z_]*cli_test")
add_test_objects(kernel_tests "[a-z_]+/kernel_test|census/small_table|orbit/query")
add_test_objects(cpu_tests "orbit/arithmetic|table/" support/on_cpu.cpp)
add_test_objects(agreement_tests "(run|census)/agreement|run/resume")
add_test_objects(thread_tests "run/")
add_test_objects(parser_tests "(fuzz|io|store)/|rules/(move_file|notation)" fuzz/targets.cpp)
add_test_objects(solver_tests "(general|heaps|lattice|misere|sectors|solve)/")
add_test_objects(host_tests "[a-z_]+/")

# Each test case is an entry of its own, named PROGRAM.SUITE.CASE, so that ctest can share them out.
function(add_test_cases prefix program)
  cmake_parse_arguments(PARSE_ARGV 2 arg "" "FILTER;ENVIRONMENT" "")
  if(NOT arg_FILTER)
    set(arg_FILTER *)
  endif()
  if(arg_ENVIRONMENT)
    set(environment ENVIRONMENT ${arg_ENVIRONMENT})
  endif()
  gtest_discover_tests(${program} TEST_PREFIX ${prefix}. TEST_LIST ${prefix}_cases
    TEST_FILTER ${arg_FILTER} DISCOVERY_TIMEOUT 60 PROPERTIES TIMEOUT 1200 ${environment})
endfunction()

# Objects come before libraries, so an inline function is linked in its instrumented form.
function(add_test_program name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "NO_CASES" "FILTER;ENVIRONMENT" "SOURCES;LIBRARIES;SANITIZER")
  add_executable(${name})
  add_unit(${name} tests.cpp ${arg_SOURCES})
  target_link_libraries(${name} PRIVATE ${arg_LIBRARIES} test_support)
  target_link_options(${name} PRIVATE ${arg_SANITIZER})
  if(arg_SOURCES)
    target_precompile_headers(${name} REUSE_FROM test_support)
  endif()
  if(NOT arg_NO_CASES)
    add_test_cases(${name} ${name} FILTER ${arg_FILTER} ENVIRONMENT ${arg_ENVIRONMENT})
  endif()
endfunction()

# Builds a library's units again with other options, but for those whose names match `except`. Whole
# units are taken, since the linker cannot replace a part of one.
function(add_rebuild name library except)
  get_target_property(sources ${library} SOURCES)
  list(FILTER sources EXCLUDE REGEX "/units/${library}/(${except})\\.cpp$")
  add_library(${name} OBJECT ${sources})
  foreach(property INCLUDE_DIRECTORIES COMPILE_DEFINITIONS COMPILE_OPTIONS LINK_LIBRARIES PRECOMPILE_HEADERS)
    get_target_property(value ${library} ${property})
    if(value)
      set_property(TARGET ${name} PROPERTY ${property} "${value}")
    endif()
  endforeach()
  target_compile_options(${name} PRIVATE -g1 ${ARGN})
  set_target_properties(${name} PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
endfunction()

# Thrust's serial system binds references to null pointers.
set(asan_flags -fsanitize=address,undefined -fno-sanitize=null -fno-sanitize-recover=all)
set(tsan_flags -fsanitize=thread)

add_test_program(test_cpu LIBRARIES kernel_tests cpu_tests nimbit_host nimbit_cuda)
add_test_program(test_host
  LIBRARIES host_tests agreement_tests thread_tests parser_tests nimbit_api nimbit_host nimbit_cuda GTest::gtest_main)
add_test_program(test_solvers LIBRARIES solver_tests test_support nimbit_host nimbit_cuda GTest::gtest_main)
add_test_program(test_cli LIBRARIES cli_tests test_support nimbit_host nimbit_cuda GTest::gtest_main)
add_dependencies(test_cli nimbit)
target_compile_definitions(cli_tests PRIVATE NIMBIT_SOURCE_DIR="${PROJECT_SOURCE_DIR}")

# Under the sanitizers, only the best SIMD level of this processor is compiled and run.
add_rebuild(cpu_asan nimbit_cpu "" -O1 -march=native -DHWY_COMPILE_ONLY_STATIC ${asan_flags})
add_test_program(test_cpu_asan LIBRARIES cpu_asan kernel_tests cpu_tests nimbit_host nimbit_cuda SANITIZER ${asan_flags}
  ENVIRONMENT NIMBIT_TEST_BEST_SIMD_ONLY=1)

# The units that are left out read nothing that users write.
add_rebuild(host_asan nimbit_host "cells|census|figure|identities|subtraction" -O0 ${asan_flags})
add_test_program(test_parsers_asan SANITIZER ${asan_flags}
  LIBRARIES host_asan parser_tests nimbit_host nimbit_cuda GTest::gtest_main)

# The units that are left out start no thread.
add_rebuild(api_tsan nimbit_api "" -Og ${tsan_flags})
add_rebuild(host_tsan nimbit_host "any|base|figure|general|io|json|lattice|misere|rules|sectors|solve|strategy" -Og ${tsan_flags})
# Of the SIMD loops, only the walker shares its work among threads.
add_rebuild(cpu_tsan nimbit_cpu "" -O1 ${tsan_flags})
get_target_property(sources cpu_tsan SOURCES)
list(FILTER sources INCLUDE REGEX "/(kernels|walker)\\.cpp$")
set_property(TARGET cpu_tsan PROPERTY SOURCES ${sources})
add_test_program(test_threads_tsan SANITIZER ${tsan_flags} ENVIRONMENT TSAN_OPTIONS=halt_on_error=1
  LIBRARIES api_tsan host_tsan cpu_tsan agreement_tests thread_tests nimbit_host nimbit_cuda GTest::gtest_main)

# Built here only to be checked; ./dev fuzz links it.
add_library(fuzz_entry OBJECT fuzz/main.cpp)
target_link_libraries(fuzz_entry PRIVATE test_support)

add_executable(test_api)
find_sources(sources jobs/*.cpp)
add_unit(test_api tests.cpp ${sources} support/files.cpp)
target_link_libraries(test_api PRIVATE nimbit::nimbit nimbit_settings GTest::gmock_main)
target_compile_options(test_api PRIVATE -O0)
add_test_cases(test_api test_api)

add_test(NAME test_manual COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/manual.sh ${PROJECT_BINARY_DIR})
add_test(NAME test_package COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/install.sh package ${PROJECT_BINARY_DIR})
add_test(NAME test_clone COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/install.sh clone)
add_test(NAME test_setup COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/setup.sh)
set_tests_properties(test_package test_clone test_setup PROPERTIES SKIP_RETURN_CODE 77)

if(NIMBIT_PYTHON)
  find_package(Python REQUIRED COMPONENTS Interpreter)
  add_test(NAME test_python COMMAND ${Python_EXECUTABLE} -B -m pytest -q -p no:cacheprovider ${CMAKE_CURRENT_SOURCE_DIR}/python)
  set_tests_properties(test_python PROPERTIES TIMEOUT 1200 ENVIRONMENT PYTHONPATH=${PROJECT_BINARY_DIR}/python
    ENVIRONMENT_MODIFICATION PATH=path_list_prepend:${PROJECT_BINARY_DIR})
endif()

if(NIMBIT_HAS_CUDA)
  add_test_program(test_device NO_CASES SOURCES support/on_cuda.cpp
    LIBRARIES kernel_tests agreement_tests nimbit_host nimbit_cuda)
  target_compile_definitions(test_device PRIVATE NIMBIT_TEST_SLOWDOWN=1)
  add_test(NAME test_device COMMAND test_device)
  add_test_program(test_nvrtc SOURCES nvrtc/nvrtc_test.cpp LIBRARIES nimbit_cuda GTest::gtest_main)
  add_executable(game_code nvrtc/game_code.cpp)
  target_link_libraries(game_code PRIVATE test_support nimbit_cuda)
  target_precompile_headers(game_code REUSE_FROM test_support)
  add_test(NAME test_cmake_cuda COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/cmake_cuda.sh ${CMAKE_CUDA_COMPILER})
  add_test(NAME test_game_code COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/nvrtc/game_code.sh $<TARGET_FILE:game_code>)
  set_tests_properties(test_device test_game_code PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 1200)
  include(emulator/emulator.cmake)
  add_test_program(test_agreement_emulated LIBRARIES agreement_tests cuda_emulated GTest::gtest_main)
else()
  add_test(NAME test_emulated COMMAND sh -c "echo skipped: no CUDA toolkit; exit 77")
  set_tests_properties(test_emulated PROPERTIES SKIP_RETURN_CODE 77)
endif()

set_property(DIRECTORY APPEND PROPERTY TEST_INCLUDE_FILES ${CMAKE_CURRENT_SOURCE_DIR}/longest_first.cmake)
set_tests_properties(test_clone test_manual PROPERTIES COST 200 TIMEOUT 3000)
