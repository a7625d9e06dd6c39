add_library(nimbit_cli OBJECT
  bfile.cpp
  census.cpp
  check.cpp
  common_arguments.cpp
  congruent.cpp
  destination.cpp
  dispatch.cpp
  doctor.cpp
  invocation.cpp
  main.cpp
  manual.cpp
  merge.cpp
  noncrossing.cpp
  orbit.cpp
  period.cpp
  process.cpp
  progress_display.cpp
  smith.cpp
  solve.cpp
  star.cpp
  strategy.cpp
  sweep.cpp
  table.cpp)
target_link_libraries(nimbit_cli PUBLIC nimbit_host PRIVATE CLI11::CLI11 nlohmann_json::nlohmann_json)
target_compile_definitions(nimbit_cli PRIVATE NIMBIT_VERSION="${PROJECT_VERSION}")
precompile_usual_headers(nimbit_cli)

add_executable(nimbit)
target_link_libraries(nimbit PRIVATE nimbit_cli nimbit_host nimbit_cuda)
