add_compile_options(-fno-semantic-interposition)

add_library(nimbit_reference STATIC)
add_folders(nimbit_reference reference)
target_link_libraries(nimbit_reference PUBLIC nimbit_settings)

# The JSON library is slow to compile, so the sources that use it share one unit.
find_sources(json_sources check/oeis_entry.cpp */certificate.cpp games/certificate/*.cpp)
add_library(nimbit_host STATIC)
add_folders(nimbit_host base cells figure identities io orbit rows run store
  games/any games/census games/general games/heaps games/lattice games/misere games/periodicity games/rules
  games/sectors games/solve games/strategy games/subtraction EXCEPT ${json_sources})
add_light_unit(nimbit_host json.cpp ${json_sources})
target_link_libraries(nimbit_host
  PUBLIC nimbit_cpu nimbit_reference fmt::fmt PkgConfig::GMP nlohmann_json::nlohmann_json
  PRIVATE Iconv::Iconv PkgConfig::XXHASH PNG::PNG ZLIB::ZLIB
    ${ISL_LIBRARY} ${FLINT_LIBRARY} ${CMAKE_DL_LIBS})
target_include_directories(nimbit_host SYSTEM PRIVATE
  ${ISL_INCLUDE_DIR} ${FLINT_INCLUDE_DIR} ${CAIRO_INCLUDE_DIRS})
precompile_usual_headers(nimbit_host)

# The catalogue of sequences is compiled in, as one string.
add_light_unit(nimbit_host catalogue.cpp ${CMAKE_CURRENT_SOURCE_DIR}/oeis/catalogue.cpp)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS oeis/catalogue.tsv)
file(READ oeis/catalogue.tsv catalogue)
file(CONFIGURE OUTPUT generated/catalogue.inc CONTENT "R\"tsv(@catalogue@)tsv\"\n" @ONLY)
target_include_directories(nimbit_host PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/generated)

# The public functions. The program and the shared library both hold them.
add_library(nimbit_api OBJECT)
find_sources(sources jobs/*.cpp)
list(FILTER sources EXCLUDE REGEX options/parser.cpp)
add_light_unit(nimbit_api jobs.cpp ${sources})
add_light_unit(nimbit_api parser.cpp jobs/options/parser.cpp) # CLI11 is slow to compile
add_folders(nimbit_api check oeis EXCEPT ${json_sources} ${CMAKE_CURRENT_SOURCE_DIR}/oeis/catalogue.cpp)
target_link_libraries(nimbit_api PUBLIC nimbit_host PRIVATE CLI11::CLI11)
target_compile_definitions(nimbit_api PRIVATE NIMBIT_VERSION="${PROJECT_VERSION}")
set_target_properties(nimbit_api PROPERTIES CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)

# The installed library holds all of the above, so that its users need none of nimbit's dependencies.
# It exports only what NIMBIT_API marks. SOVERSION rises in each release that changes a public struct.
add_library(nimbit_shared SHARED)
add_library(nimbit::nimbit ALIAS nimbit_shared)
target_link_libraries(nimbit_shared PRIVATE nimbit_api nimbit_host nimbit_cuda)
target_link_options(nimbit_shared PRIVATE LINKER:--exclude-libs,ALL LINKER:--no-undefined)
target_include_directories(nimbit_shared INTERFACE
  $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_compile_features(nimbit_shared INTERFACE cxx_std_20)
set_target_properties(nimbit_shared PROPERTIES OUTPUT_NAME nimbit EXPORT_NAME nimbit SOVERSION 3)
