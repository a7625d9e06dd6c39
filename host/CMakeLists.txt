add_compile_options(-fno-semantic-interposition)

add_library(nimbit_reference STATIC
  reference/census.cpp
  reference/go.cpp
  reference/graphs.cpp
  reference/heaps.cpp
  reference/lattice.cpp
  reference/number_theory.cpp
  reference/orbit.cpp
  reference/sums.cpp
  reference/table.cpp)
target_link_libraries(nimbit_reference PUBLIC nimbit_settings)

add_library(nimbit_host STATIC
  any_game.cpp
  census/census.cpp
  census/census_writer.cpp
  check/check.cpp
  check/npy_check.cpp
  check/oeis_entry.cpp
  check/table_text_check.cpp
  check/terms_check.cpp
  check/verdict.cpp
  games/band_source.cpp
  games/cell_formats.cpp
  games/cell_stream.cpp
  games/families.cpp
  games/move_file.cpp
  games/move_set.cpp
  games/notation.cpp
  games/period.cpp
  games/row_source.cpp
  games/sieve_threads.cpp
  games/star.cpp
  games/table.cpp
  games/table_method.cpp
  games/table_picture.cpp
  games/table_self_test.cpp
  games/table_trial.cpp
  games/table_view.cpp
  games/table_writers.cpp
  games/vector_file.cpp
  heaps/guy_smith.cpp
  heaps/heap_table.cpp
  heaps/mark.cpp
  heaps/mark_fill.cpp
  heaps/octal_sequence.cpp
  heaps/rules.cpp
  heaps/sparse_space.cpp
  identities/allocators.cpp
  identities/lefschetz.cpp
  identities/matrix.cpp
  identities/noncrossing.cpp
  identities/plane_partitions.cpp
  identities/sweeps.cpp
  io/bfile_reader.cpp
  io/byte_reader.cpp
  io/checksum.cpp
  io/fields.cpp
  io/file.cpp
  io/line_reader.cpp
  io/npy.cpp
  io/npy_reader.cpp
  io/numbers.cpp
  io/output.cpp
  io/picture.cpp
  io/row_reader.cpp
  io/text_reader.cpp
  lattice/certificate.cpp
  lattice/congruence.cpp
  lattice/game.cpp
  lattice/guess_folding.cpp
  lattice/guess_layouts.cpp
  lattice/guess_pieces.cpp
  lattice/notation.cpp
  lattice/polyhedron.cpp
  lattice/proof.cpp
  lattice/search.cpp
  lattice/solver.cpp
  lattice/strata.cpp
  lattice/strategy.cpp
  lattice/table.cpp
  oeis/bfile.cpp
  oeis/catalogue.cpp
  oeis/count_terms.cpp
  oeis/game_terms.cpp
  oeis/wythoff_terms.cpp
  orbit/stat_names.cpp
  orbit/sweep.cpp
  orbit/sweep_plan.cpp
  orbit/sweep_writers.cpp
  orbit/terms.cpp
  run/backend.cpp
  run/crew.cpp
  run/journal.cpp
  run/machine.cpp
  run/part.cpp
  run/summary.cpp
  self_test.cpp
  solve/closed_forms.cpp
  solve/heap_solver.cpp
  solve/lattice_solver.cpp
  solve/lattice_sums.cpp
  solve/method.cpp
  solve/misere_sum.cpp
  solve/positions.cpp
  solve/solve.cpp
  solve/solver_for.cpp
  solve/subtraction_solver.cpp
  solve/tables.cpp
  store/checkpoint.cpp
  store/merge.cpp
  store/record.cpp
  store/resumable_file.cpp
  store/shard.cpp
  verify/band_probe.cpp
  verify/cell_sample.cpp
  verify/census_check.cpp
  verify/heap_check.cpp
  verify/option_sample.cpp
  verify/sweep_check.cpp
  verify/table_check.cpp)
target_link_libraries(nimbit_host
  PUBLIC nimbit_cpu nimbit_reference fmt::fmt PkgConfig::GMP
  PRIVATE nlohmann_json::nlohmann_json PkgConfig::ISL PkgConfig::XXHASH PNG::PNG ZLIB::ZLIB
    ${FLINT_LIBRARY})
target_include_directories(nimbit_host SYSTEM PRIVATE ${FLINT_INCLUDE_DIR})
precompile_usual_headers(nimbit_host)

# The sources that read what users give, as a pattern. The tests and the fuzzer instrument them.
set(NIMBIT_PARSERS
  "^(any_game|io/|store/|check/|lattice/(certificate|game|notation|proof)|games/(notation|families|move_|vector_file)|heaps/rules|run/part|solve/positions)"
  PARENT_SCOPE)

# The installed library holds all of the above, so that its users need none of nimbit's dependencies.
add_library(nimbit_shared SHARED api.cpp)
add_library(nimbit::nimbit ALIAS nimbit_shared)
target_link_libraries(nimbit_shared PRIVATE nimbit_host nimbit_cuda)
target_link_options(nimbit_shared PRIVATE
  "LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/api.map" LINKER:--no-undefined)
target_include_directories(nimbit_shared INTERFACE
  $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_compile_features(nimbit_shared INTERFACE cxx_std_20)
set_target_properties(nimbit_shared PROPERTIES
  OUTPUT_NAME nimbit EXPORT_NAME nimbit VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}
  LINK_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/api.map)
