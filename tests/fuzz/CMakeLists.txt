# Any folder of host/ may be handed what a user wrote, so all are instrumented. The kernels have just to link.
set(instrumented -O1 -g1 -fsanitize=fuzzer-no-link,address,undefined -fno-sanitize-recover=all)
target_compile_options(nimbit_host PRIVATE ${instrumented})

add_executable(fuzzer main.cpp targets.cpp)
target_link_libraries(fuzzer PRIVATE nimbit_host nimbit_cuda)
target_compile_options(fuzzer PRIVATE ${instrumented})
target_link_options(fuzzer PRIVATE -fsanitize=fuzzer,address,undefined)
