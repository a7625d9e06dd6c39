add_compile_options(-fno-semantic-interposition)

add_library(nimbit_reference STATIC
  reference/census.cpp
  reference/go.cpp
  reference/graphs.cpp
  reference/lattice.cpp
  reference/number_theory.cpp
  reference/orbit.cpp
  reference/orders.cpp
  reference/sums.cpp
  reference/table.cpp)
target_link_libraries(nimbit_reference PUBLIC nimbit_settings)

add_library(nimbit_host STATIC
  base/allocators.cpp
  base/expression.cpp
  base/expression_parser.cpp
  base/machine.cpp
  base/numbers.cpp
  cells/box.cpp
  cells/cut.cpp
  cells/formats.cpp
  cells/picture.cpp
  cells/selection.cpp
  cells/stream.cpp
  cells/table_figure.cpp
  cells/view.cpp
  cells/writers.cpp
  census/census.cpp
  census/census_writer.cpp
  census/verify.cpp
  check/check.cpp
  check/npy_check.cpp
  check/oeis_entry.cpp
  check/table_text_check.cpp
  check/terms_check.cpp
  check/verdict.cpp
  figure/axis.cpp
  figure/canvas.cpp
  figure/figure.cpp
  figure/scatter.cpp
  figure/tally.cpp
  games/any_game.cpp
  games/period.cpp
  heaps/heap_table.cpp
  heaps/mark.cpp
  heaps/octal_sequence.cpp
  heaps/rules.cpp
  heaps/sparse_space.cpp
  heaps/verify.cpp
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
  io/number_list.cpp
  io/npy.cpp
  io/npy_reader.cpp
  io/output.cpp
  io/row_format.cpp
  io/picture.cpp
  io/row_reader.cpp
  io/text_reader.cpp
  lattice/certificate.cpp
  lattice/congruence.cpp
  lattice/evaluator.cpp
  lattice/findings.cpp
  lattice/game.cpp
  lattice/guess_folding.cpp
  lattice/guess_layouts.cpp
  lattice/guess_pieces.cpp
  lattice/notation.cpp
  lattice/polyhedron.cpp
  lattice/proof.cpp
  lattice/search.cpp
  lattice/sectors/certificate.cpp
  lattice/sectors/core.cpp
  lattice/sectors/description.cpp
  lattice/sectors/guess_blocks.cpp
  lattice/sectors/guess_pattern.cpp
  lattice/sectors/guess_strategy.cpp
  lattice/sectors/guess_strips.cpp
  lattice/sectors/list.cpp
  lattice/sectors/proof.cpp
  lattice/sectors/search.cpp
  lattice/sectors/strata.cpp
  lattice/sectors/verify.cpp
  lattice/stored.cpp
  lattice/strata.cpp
  lattice/strategy.cpp
  lattice/table.cpp
  misere/certificate.cpp
  misere/checker.cpp
  misere/genus.cpp
  misere/position_sets.cpp
  misere/presentation.cpp
  misere/quotient.cpp
  misere/table.cpp
  misere/verify.cpp
  oeis/bfile.cpp
  oeis/catalogue.cpp
  oeis/count_terms.cpp
  oeis/game_terms.cpp
  oeis/swept_terms.cpp
  oeis/wythoff_terms.cpp
  orbit/many_orbits.cpp
  orbit/question.cpp
  orbit/reference_rows.cpp
  orbit/stat_names.cpp
  orbit/sweep.cpp
  orbit/sweep_plan.cpp
  orbit/sweep_writers.cpp
  orbit/terms.cpp
  orbit/verify.cpp
  rows/collector.cpp
  rows/formulas.cpp
  rows/plot.cpp
  rows/summary.cpp
  rows/writer.cpp
  run/backend.cpp
  run/journal.cpp
  run/part.cpp
  run/thread_pool.cpp
  solve/by_blocks.cpp
  solve/by_quotient.cpp
  solve/heap_solver.cpp
  solve/lattice_solver.cpp
  solve/lattice_sums.cpp
  solve/method.cpp
  solve/misere_sum.cpp
  solve/positions.cpp
  solve/solve.cpp
  solve/subtraction_solver.cpp
  solve/tables.cpp
  store/checkpoint.cpp
  store/merge.cpp
  store/record.cpp
  store/resumable_file.cpp
  store/shard.cpp
  subtraction/blocks/cursor.cpp
  subtraction/blocks/leaf.cpp
  subtraction/blocks/means.cpp
  subtraction/blocks/regions.cpp
  subtraction/blocks/table.cpp
  subtraction/blocks/tree.cpp
  subtraction/blocks/verify.cpp
  subtraction/choice.cpp
  subtraction/fill/band_source.cpp
  subtraction/fill/cell_sample.cpp
  subtraction/fill/method.cpp
  subtraction/fill/option_sample.cpp
  subtraction/fill/row_source.cpp
  subtraction/fill/self_test.cpp
  subtraction/fill/sieve_threads.cpp
  subtraction/fill/table.cpp
  subtraction/fill/table_run.cpp
  subtraction/fill/verify.cpp
  subtraction/period.cpp
  subtraction/rules/families.cpp
  subtraction/rules/general_family.cpp
  subtraction/rules/list_syntax.cpp
  subtraction/rules/move_file.cpp
  subtraction/rules/move_set.cpp
  subtraction/rules/notation.cpp
  subtraction/rules/vector_file.cpp
  subtraction/star.cpp
  survey/all_sets.cpp
  survey/answers.cpp
  survey/facts.cpp
  survey/survey.cpp
  survey/written_games.cpp)
target_link_libraries(nimbit_host
  PUBLIC nimbit_cpu nimbit_reference fmt::fmt PkgConfig::GMP
  PRIVATE nlohmann_json::nlohmann_json PkgConfig::ISL PkgConfig::XXHASH PNG::PNG ZLIB::ZLIB
    ${FLINT_LIBRARY} ${CMAKE_DL_LIBS})
target_include_directories(nimbit_host SYSTEM PRIVATE ${FLINT_INCLUDE_DIR} ${CAIRO_INCLUDE_DIRS})
precompile_usual_headers(nimbit_host)

# The catalogue of sequences is compiled in, as one string.
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS oeis/catalogue.tsv)
file(READ oeis/catalogue.tsv catalogue)
file(CONFIGURE OUTPUT generated/catalogue.inc CONTENT "R\"tsv(@catalogue@)tsv\"\n" @ONLY)
target_include_directories(nimbit_host PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/generated)

# The sources that read what users give, as a pattern. The tests and the fuzzer instrument them.
set(NIMBIT_PARSERS
  "^(base/expression|rows/formulas|orbit/question|io/|store/|check/|games/any_game|subtraction/rules/|lattice/(certificate|game|notation|proof|stored|sectors/(certificate|core|description|proof|strata))|misere/(certificate|checker|presentation)|heaps/rules|run/part|solve/positions|survey/written_games)"
  PARENT_SCOPE)

# The public functions. The program and the shared library both hold them.
add_library(nimbit_api OBJECT
  api/call.cpp
  api/census.cpp
  api/check.cpp
  api/destination.cpp
  api/genus.cpp
  api/identities.cpp
  api/json.cpp
  api/machine.cpp
  api/merge.cpp
  api/oeis.cpp
  api/orbit.cpp
  api/quotient.cpp
  api/rows.cpp
  api/solve.cpp
  api/star.cpp
  api/strategy.cpp
  api/survey.cpp
  api/sweep.cpp
  api/table.cpp
  api/table_job.cpp)
target_link_libraries(nimbit_api PUBLIC nimbit_host PRIVATE nlohmann_json::nlohmann_json)
target_compile_definitions(nimbit_api PRIVATE NIMBIT_VERSION="${PROJECT_VERSION}")
set_target_properties(nimbit_api PROPERTIES CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
precompile_usual_headers(nimbit_api)

# The installed library holds all of the above, so that its users need none of nimbit's dependencies.
# It exports only what NIMBIT_API marks. SOVERSION rises in each release that changes a public struct.
add_library(nimbit_shared SHARED)
add_library(nimbit::nimbit ALIAS nimbit_shared)
target_link_libraries(nimbit_shared PRIVATE nimbit_api nimbit_host nimbit_cuda)
target_link_options(nimbit_shared PRIVATE LINKER:--exclude-libs,ALL LINKER:--no-undefined)
target_include_directories(nimbit_shared INTERFACE
  $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_compile_features(nimbit_shared INTERFACE cxx_std_20)
set_target_properties(nimbit_shared PROPERTIES OUTPUT_NAME nimbit EXPORT_NAME nimbit SOVERSION 2)
