# With NIMBIT_FUZZ, all of the host library is instrumented.
add_executable(fuzzer main.cpp targets.cpp)
target_link_libraries(fuzzer PRIVATE nimbit_host nimbit_cuda)
target_link_options(fuzzer PRIVATE -fsanitize=fuzzer,address,undefined)
foreach(target fuzzer nimbit_host)
  target_compile_options(${target} PRIVATE
    -O1 -g1 -fsanitize=fuzzer-no-link,address,undefined -fno-sanitize-recover=all)
endforeach()
