# Parsing headers and instantiating their templates takes most of the time of a small source file, so
# the files of a folder are compiled together, as one unit. Names in anonymous namespaces therefore
# have to differ within a folder. CMake's own unity builds take CUDA only from version 3.31 on.
option(NIMBIT_UNITY "Compile the sources of each folder as one unit" ON)

# find_sources(RESULT PATTERN...) lists the files that match, in the pattern's folder or below it.
function(find_sources result)
  file(GLOB_RECURSE found CONFIGURE_DEPENDS ${ARGN})
  set(${result} ${found} PARENT_SCOPE)
endfunction()

# add_unit(TARGET NAME SOURCE...) adds the sources to the target as one unit. The extension of NAME
# chooses the compiler.
function(add_unit target name)
  set(alone "")
  set(includes "")
  foreach(source IN LISTS ARGN)
    cmake_path(ABSOLUTE_PATH source OUTPUT_VARIABLE path)
    # Highway includes such a file once for each SIMD level, and can do that for one file in a unit.
    file(STRINGS ${path} repeats REGEX "define HWY_TARGET_INCLUDE")
    if(repeats OR NOT NIMBIT_UNITY)
      list(APPEND alone ${path})
    else()
      string(APPEND includes "#include \"${path}\"\n")
    endif()
  endforeach()
  target_sources(${target} PRIVATE ${alone})
  if(includes)
    set(unit ${CMAKE_CURRENT_BINARY_DIR}/units/${target}/${name})
    file(CONFIGURE OUTPUT ${unit} CONTENT "@includes@" @ONLY)
    target_sources(${target} PRIVATE ${unit})
  endif()
endfunction()

# add_light_unit(TARGET NAME SOURCE...) adds a unit that has no hot loop, so that full optimisation
# would only lengthen the build.
function(add_light_unit target name)
  add_unit(${target} ${name} ${ARGN})
  # Newer versions of g++ refuse headers that were precompiled with another level.
  set_source_files_properties(${ARGN} ${CMAKE_CURRENT_BINARY_DIR}/units/${target}/${name}
    PROPERTIES COMPILE_OPTIONS $<$<CONFIG:Release>:-O1> SKIP_PRECOMPILE_HEADERS ON)
endfunction()

# add_folders(TARGET FOLDER... [EXCEPT SOURCE...]) adds the .cpp files in and below each folder as a unit,
# apart from those of a folder that was named before.
function(add_folders target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" EXCEPT)
  foreach(folder IN LISTS arg_UNPARSED_ARGUMENTS)
    find_sources(sources ${folder}/*.cpp)
    list(REMOVE_ITEM sources "" ${arg_EXCEPT})
    list(APPEND arg_EXCEPT ${sources})
    cmake_path(GET folder FILENAME name)
    add_unit(${target} ${name}.cpp ${sources})
  endforeach()
endfunction()
