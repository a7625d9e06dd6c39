# CPack runs this once it has laid out the Debian package's files.
execute_process(COMMAND_ERROR_IS_FATAL ANY COMMAND python3 ${CMAKE_CURRENT_LIST_DIR}/../scripts/licences.py
  ${CPACK_TEMPORARY_DIRECTORY}/usr/share/doc/nimbit/licences "${CPACK_NIMBIT_CUDA_TOOLKIT}" debian)
