add_library(nimbit_cli OBJECT
  commands/bfile.cpp
  commands/census.cpp
  commands/check.cpp
  commands/congruent.cpp
  commands/doctor.cpp
  commands/go.cpp
  commands/merge.cpp
  commands/noncrossing.cpp
  commands/orbit.cpp
  commands/period.cpp
  commands/quotient.cpp
  commands/smith.cpp
  commands/solve.cpp
  commands/star.cpp
  commands/strategy.cpp
  commands/sweep.cpp
  commands/table.cpp
  common_arguments.cpp
  dispatch.cpp
  invocation.cpp
  main.cpp
  manual.cpp
  process.cpp
  progress_display.cpp)
target_link_libraries(nimbit_cli PUBLIC nimbit_host PRIVATE CLI11::CLI11)
precompile_usual_headers(nimbit_cli)

add_executable(nimbit)
target_link_libraries(nimbit PRIVATE nimbit_cli nimbit_api nimbit_host nimbit_cuda)
