find_package(GTest REQUIRED CONFIG)
include(GoogleTest)

# Tests are compiled once and lightly: the code under test is what has to be fast, or instrumented.
add_library(test_support STATIC support/cases.cpp support/files.cpp support/greys.cpp support/program.cpp)
target_link_libraries(test_support PUBLIC nimbit_host GTest::gmock PNG::PNG)
target_compile_options(test_support PUBLIC -O1 ${lost_pragmas})
precompile_usual_headers(test_support <gmock/gmock.h>)

function(add_test_objects name)
  add_library(${name} OBJECT ${ARGN})
  target_link_libraries(${name} PUBLIC test_support)
  target_precompile_headers(${name} REUSE_FROM test_support)
endfunction()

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
  add_executable(${name} ${arg_SOURCES})
  target_link_libraries(${name} PRIVATE ${arg_LIBRARIES} test_support)
  target_link_options(${name} PRIVATE ${arg_SANITIZER})
  if(arg_SOURCES)
    target_precompile_headers(${name} REUSE_FROM test_support)
  endif()
  if(NOT arg_NO_CASES)
    add_test_cases(${name} ${name} FILTER ${arg_FILTER} ENVIRONMENT ${arg_ENVIRONMENT})
  endif()
endfunction()

# Builds those sources of `library` again that match a pattern, with other options.
function(add_rebuild name library pattern)
  get_target_property(sources ${library} SOURCES)
  get_target_property(folder ${library} SOURCE_DIR)
  list(FILTER sources INCLUDE REGEX ${pattern})
  list(TRANSFORM sources PREPEND ${folder}/)
  add_library(${name} OBJECT ${sources})
  target_link_libraries(${name} PUBLIC ${library} PRIVATE $<TARGET_PROPERTY:${library},LINK_LIBRARIES>)
  target_compile_options(${name} PRIVATE -O1 -g1 ${ARGN})
endfunction()

# Thrust's serial system binds references to null pointers.
set(asan_flags -fsanitize=address,undefined -fno-sanitize=null -fno-sanitize-recover=all)
set(tsan_flags -fsanitize=thread)

add_test_objects(kernel_tests
  census/kernel_test.cpp census/small_table_test.cpp move_sieve/kernel_test.cpp
  orbit/kernel_test.cpp orbit/query_test.cpp table/kernel_test.cpp)
add_test_objects(cpu_tests orbit/arithmetic_test.cpp support/on_cpu.cpp table/ray_outcomes_test.cpp)
add_test_program(test_cpu LIBRARIES kernel_tests cpu_tests)

# Under the sanitizers, only the best SIMD level of this processor runs, and so only the levels that
# may be the best are compiled.
add_rebuild(cpu_asan nimbit_cpu . ${asan_flags} "-DHWY_DISABLED_TARGETS=(HWY_SSSE3|HWY_SSE4)")
add_test_program(test_cpu_asan LIBRARIES cpu_asan kernel_tests cpu_tests SANITIZER ${asan_flags}
  ENVIRONMENT NIMBIT_TEST_BEST_SIMD_ONLY=1)

add_test_objects(agreement_tests run/agreement_test.cpp run/resume_test.cpp survey/agreement_test.cpp)
add_test_objects(thread_tests run/pipeline_test.cpp run/stop_test.cpp)
add_test_objects(parser_tests
  fuzz/mutation_test.cpp
  fuzz/targets.cpp
  subtraction/move_file_test.cpp
  subtraction/notation_test.cpp
  store/store_test.cpp)
add_test_program(test_host
  SOURCES
    base/machine_test.cpp
    census/census_test.cpp
    census/faults_test.cpp
    identities/identities_test.cpp
    io/text_test.cpp
    orbit/faults_test.cpp
    orbit/methods_test.cpp
    reference/reference_test.cpp
    subtraction/blocks_test.cpp
    subtraction/faults_test.cpp
    subtraction/period_test.cpp
  LIBRARIES agreement_tests thread_tests parser_tests nimbit_host nimbit_cuda GTest::gtest_main)

add_rebuild(parsers_asan nimbit_host "${NIMBIT_PARSERS}" ${asan_flags})
precompile_usual_headers(parsers_asan)
add_test_program(test_parsers_asan SANITIZER ${asan_flags}
  LIBRARIES parsers_asan parser_tests nimbit_host nimbit_cuda GTest::gtest_main)

# Only these start threads, or keep what threads share.
add_rebuild(threads_tsan nimbit_host
  "^(run/(backend|journal|thread_pool)|census/census|rows/collector|survey/survey|orbit/(many_orbits|sweep|terms)|cells/(picture|writers)|subtraction/fill/(band_probe|band_source|cell_sample|sieve_threads|table|table_run)).cpp"
  ${tsan_flags})
precompile_usual_headers(threads_tsan)
add_rebuild(bands_tsan nimbit_cpu "/cpu/(wavefront|sweep|order_table|walker|grundy_sieve|plane_sieve|ray_wavefront|sieve).cpp" ${tsan_flags})
add_test_program(test_threads_tsan SANITIZER ${tsan_flags} ENVIRONMENT TSAN_OPTIONS=halt_on_error=1
  LIBRARIES threads_tsan bands_tsan agreement_tests thread_tests nimbit_host nimbit_cuda GTest::gtest_main)

add_test_program(test_solvers
  SOURCES
    heaps/mark_test.cpp
    heaps/octal_test.cpp
    lattice/sectors_proof_test.cpp
    lattice/sectors_test.cpp
    lattice/strategy_test.cpp
    lattice/table_test.cpp
    misere/quotient_test.cpp
    solve/methods_test.cpp
  LIBRARIES nimbit_host nimbit_cuda GTest::gtest_main)

# Built here only to be checked; ./dev fuzz links it.
add_test_objects(fuzz_entry fuzz/main.cpp)

add_test_program(test_cli
  SOURCES
    census/cli_test.cpp
    check/cli_test.cpp
    check/forms_cli_test.cpp
    cli/figure_test.cpp
    cli/input_test.cpp
    cli/output_test.cpp
    cli/program_test.cpp
    cli/slurm_test.cpp
    cli/time_test.cpp
    identities/cli_test.cpp
    lattice/sectors_cli_test.cpp
    misere/cli_test.cpp
    oeis/cli_test.cpp
    orbit/cli_test.cpp
    orbit/orders_cli_test.cpp
    orbit/question_cli_test.cpp
    solve/cli_test.cpp
    store/resume_cli_test.cpp
    store/shard_cli_test.cpp
    subtraction/blocks_cli_test.cpp
    subtraction/games_cli_test.cpp
    subtraction/period_cli_test.cpp
    subtraction/star_cli_test.cpp
    subtraction/table_cli_test.cpp
    survey/cli_test.cpp
  LIBRARIES GTest::gtest_main)
add_dependencies(test_cli nimbit)
target_compile_definitions(test_cli PRIVATE NIMBIT_SOURCE_DIR="${PROJECT_SOURCE_DIR}")

add_executable(test_api api/api_test.cpp api/jobs_test.cpp support/files.cpp)
target_link_libraries(test_api PRIVATE nimbit::nimbit nimbit_settings GTest::gmock_main)
target_compile_options(test_api PRIVATE -O1)
add_test_cases(test_api test_api)

add_test(NAME test_manual COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/manual.sh ${PROJECT_BINARY_DIR})
add_test(NAME test_package COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/install.sh package ${PROJECT_BINARY_DIR})
add_test(NAME test_clone COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/install.sh clone)
add_test(NAME test_other_flint COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/other_flint.sh ${FLINT_INCLUDE_DIR})
set_tests_properties(test_clone test_other_flint PROPERTIES SKIP_RETURN_CODE 77)
set_tests_properties(test_clone PROPERTIES PROCESSORS 2)

if(NIMBIT_PYTHON)
  find_package(Python REQUIRED COMPONENTS Interpreter)
  add_test(NAME test_python COMMAND ${Python_EXECUTABLE} -B -m pytest -q -p no:cacheprovider ${CMAKE_CURRENT_SOURCE_DIR}/python)
  set_tests_properties(test_python PROPERTIES TIMEOUT 1200 ENVIRONMENT PYTHONPATH=${PROJECT_BINARY_DIR}/python
    ENVIRONMENT_MODIFICATION PATH=path_list_prepend:${PROJECT_BINARY_DIR})
endif()

if(NIMBIT_HAS_CUDA)
  add_test_program(test_device NO_CASES SOURCES support/on_cuda.cpp LIBRARIES kernel_tests nimbit_cuda)
  target_compile_definitions(test_device PRIVATE NIMBIT_TEST_SLOWDOWN=1)
  add_test(NAME test_device COMMAND test_device)
  add_test(NAME test_game_code COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/game_code.sh $<TARGET_FILE:game_code>)
  set_tests_properties(test_device test_game_code PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 1200)
  include(emulator/emulator.cmake)
  add_test_program(test_agreement_emulated LIBRARIES agreement_tests cuda_emulated GTest::gtest_main)
else()
  add_test(NAME test_emulated COMMAND sh -c "echo skipped: no CUDA toolkit; exit 77")
  set_tests_properties(test_emulated PROPERTIES SKIP_RETURN_CODE 77)
endif()

set_property(DIRECTORY APPEND PROPERTY TEST_INCLUDE_FILES ${CMAKE_CURRENT_SOURCE_DIR}/longest_first.cmake)
set_tests_properties(test_clone test_manual PROPERTIES COST 200)
