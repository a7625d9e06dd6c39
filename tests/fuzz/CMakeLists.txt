# Only the files that parse are instrumented, and optimised; the rest has just to link.
set(instrumented -O1 -g1 -fsanitize=fuzzer-no-link,address,undefined -fno-sanitize-recover=all)
get_target_property(parsers nimbit_host SOURCES)
list(FILTER parsers INCLUDE REGEX "${NIMBIT_PARSERS}|^lattice/")
list(TRANSFORM parsers PREPEND ${PROJECT_SOURCE_DIR}/host/)
set_source_files_properties(${parsers} TARGET_DIRECTORY nimbit_host
  PROPERTIES COMPILE_OPTIONS "${instrumented}" SKIP_PRECOMPILE_HEADERS ON)

add_executable(fuzzer main.cpp targets.cpp)
target_link_libraries(fuzzer PRIVATE nimbit_host nimbit_cuda)
target_compile_options(fuzzer PRIVATE ${instrumented})
target_link_options(fuzzer PRIVATE -fsanitize=fuzzer,address,undefined)
