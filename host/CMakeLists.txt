add_library(nimbit_reference STATIC
  reference/census.cpp
  reference/go.cpp
  reference/number_theory.cpp
  reference/orbit.cpp
  reference/table.cpp)
target_link_libraries(nimbit_reference PUBLIC nimbit_settings)

add_library(nimbit_host STATIC
  census/census.cpp
  census/census_writer.cpp
  games/band_source.cpp
  games/cell_formats.cpp
  games/cell_stream.cpp
  games/families.cpp
  games/move_file.cpp
  games/move_set.cpp
  games/notation.cpp
  games/period.cpp
  games/row_source.cpp
  games/star.cpp
  games/strikers.cpp
  games/table.cpp
  games/table_method.cpp
  games/table_picture.cpp
  games/table_view.cpp
  games/table_writers.cpp
  io/bfile_reader.cpp
  io/fields.cpp
  io/line_reader.cpp
  io/npy.cpp
  io/numbers.cpp
  io/output.cpp
  io/picture.cpp
  oeis/bfile.cpp
  oeis/catalogue.cpp
  oeis/game_terms.cpp
  orbit/stat_names.cpp
  orbit/sweep.cpp
  orbit/sweep_writers.cpp
  orbit/terms.cpp
  run/backend.cpp
  run/crew.cpp
  run/machine.cpp
  run/summary.cpp
  self_test.cpp
  verify/band_probe.cpp
  verify/cell_sample.cpp
  verify/census_check.cpp
  verify/option_sample.cpp
  verify/sweep_check.cpp
  verify/table_check.cpp)
target_link_libraries(nimbit_host PUBLIC nimbit_cpu nimbit_reference fmt::fmt PkgConfig::GMP PNG::PNG)
