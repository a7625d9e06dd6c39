# What `cmake --install` and the Debian package hold.
include(CMakePackageConfigHelpers)

# The program writes its own manual page and completion, so neither can fall behind its options.
set(made ${PROJECT_BINARY_DIR}/share)
file(MAKE_DIRECTORY ${made})
add_custom_command(OUTPUT ${made}/nimbit.1 ${made}/nimbit
  COMMAND nimbit --man > ${made}/nimbit.1
  COMMAND nimbit --completion > ${made}/nimbit
  DEPENDS nimbit)
add_custom_target(manual ALL DEPENDS ${made}/nimbit.1 ${made}/nimbit)

# All that `cmake --install` needs, without the tests.
add_custom_target(installed)
add_dependencies(installed nimbit nimbit_shared manual)

install(TARGETS nimbit)
install(PROGRAMS scripts/nimbit-slurm TYPE BIN)
install(FILES ${made}/nimbit.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES ${made}/nimbit DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)
install(FILES README.md CHANGELOG.md LICENSE TYPE DOC)
install(DIRECTORY docs TYPE DOC)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/nimbit)
install(TARGETS nimbit_shared EXPORT nimbit)
install(DIRECTORY host/include/nimbit TYPE INCLUDE)
install(EXPORT nimbit NAMESPACE nimbit:: FILE nimbitConfig.cmake DESTINATION ${package_folder})
write_basic_package_version_file(${made}/nimbitConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(FILES ${made}/nimbitConfigVersion.cmake DESTINATION ${package_folder})

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The nimbit project")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "Orbit sweeps and combinatorial games, on CUDA or SIMD, verified")
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION
  "Computes OEIS sequences and game tables, and writes b-files, arrays and pictures.")
set(CPACK_DEBIAN_PACKAGE_SECTION math)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# It is loaded only for a figure, so no tool sees that it is needed.
set(CPACK_DEBIAN_PACKAGE_DEPENDS libcairo2)
set(CPACK_STRIP_FILES ON)
if(NIMBIT_HAS_CUDA)
  cmake_path(GET CUDAToolkit_BIN_DIR PARENT_PATH CPACK_NIMBIT_CUDA_TOOLKIT)
endif()
set(CPACK_PRE_BUILD_SCRIPTS ${CMAKE_CURRENT_LIST_DIR}/package_licences.cmake)
include(CPack)
