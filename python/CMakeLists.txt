find_package(Python 3.10 QUIET COMPONENTS Interpreter Development.Module ${SKBUILD_SABI_COMPONENT})
if(NOT Python_FOUND)
  message(FATAL_ERROR "nimbit's Python module needs the headers of Python 3.10 or later. "
    "On Debian or Ubuntu:\n  apt-get install python3-dev")
endif()
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir
  OUTPUT_VARIABLE nanobind_ROOT OUTPUT_STRIP_TRAILING_WHITESPACE)
find_package(nanobind REQUIRED CONFIG)

# In the build folder, python/ is a package that can be imported as it is.
set(package ${CMAKE_CURRENT_BINARY_DIR}/nimbit)
file(GLOB sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/nimbit nimbit/*.py)
file(MAKE_DIRECTORY ${package})
foreach(source ${sources})
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/nimbit/${source} ${package}/${source} SYMBOLIC)
endforeach()

# Only a wheel for Python 3.12 or later has the stable ABI.
nanobind_add_module(nimbit_python NOMINSIZE STABLE_ABI NB_SUPPRESS_WARNINGS)
add_unit(nimbit_python core.cpp core/arrays.cpp core/commands.cpp core/module.cpp core/run.cpp)
target_link_libraries(nimbit_python PRIVATE nimbit_api nimbit_host nimbit_cuda)
target_link_options(nimbit_python PRIVATE LINKER:--exclude-libs,ALL)
set_target_properties(nimbit_python PROPERTIES OUTPUT_NAME _core LIBRARY_OUTPUT_DIRECTORY ${package})

find_package(Fontconfig REQUIRED)
add_library(nimbit_cairo SHARED EXCLUDE_FROM_ALL core/fonts.cpp)
target_link_libraries(nimbit_cairo PRIVATE nimbit_settings PkgConfig::CAIRO Fontconfig::Fontconfig)
target_link_options(nimbit_cairo PRIVATE LINKER:--no-as-needed)
if(NOT SKBUILD)
  return()
endif()

if(NIMBIT_PORTABLE)
  add_dependencies(nimbit_python nimbit_cairo)
  install(TARGETS nimbit_cairo LIBRARY DESTINATION nimbit COMPONENT python EXCLUDE_FROM_ALL)
endif()
install(TARGETS nimbit_python LIBRARY DESTINATION nimbit COMPONENT python EXCLUDE_FROM_ALL)
install(TARGETS nimbit RUNTIME DESTINATION nimbit COMPONENT python EXCLUDE_FROM_ALL)
install(FILES _nimbit_command.py DESTINATION . COMPONENT python EXCLUDE_FROM_ALL)
