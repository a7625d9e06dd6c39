# The baseline is built for the machine at hand, as its author would, and never installed.
add_executable(plain_loops EXCLUDE_FROM_ALL plain.cpp)
target_link_libraries(plain_loops PRIVATE nimbit_settings)
target_compile_options(plain_loops PRIVATE -O3 -march=native)
add_executable(plain_census EXCLUDE_FROM_ALL plain_census.cpp)
target_link_libraries(plain_census PRIVATE nimbit_settings)
target_compile_options(plain_census PRIVATE -O3 -march=native)
