# The baselines are built for the machine at hand, as their author would, and never installed.
add_custom_target(baselines)
foreach(name plain_census plain_games plain_loops plain_rules)
  add_executable(${name} EXCLUDE_FROM_ALL ${name}.cpp)
  target_link_libraries(${name} PRIVATE nimbit_settings)
  target_compile_options(${name} PRIVATE -O3 -march=native)
  add_dependencies(baselines ${name})
endforeach()

add_library(avx2_only MODULE EXCLUDE_FROM_ALL avx2_only.cpp)
target_link_libraries(avx2_only PRIVATE nimbit_settings hwy::hwy)
add_dependencies(baselines avx2_only)

add_executable(library EXCLUDE_FROM_ALL library.cpp)
target_link_libraries(library PRIVATE nimbit_settings nimbit_shared)
add_dependencies(baselines library)
