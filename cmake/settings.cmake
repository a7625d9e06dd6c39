# What every target of ours is compiled with.
add_library(nimbit_settings INTERFACE)
target_include_directories(nimbit_settings INTERFACE ${PROJECT_SOURCE_DIR})
target_link_libraries(nimbit_settings INTERFACE Threads::Threads)

# Exact products in doubles rely on each fused multiply-add being where it is written.
set(host_options -Wall -Wextra -Wconversion -Wshadow -ffp-contract=off)
set(device_options -Xcompiler=-Wall,-Wextra -fmad=false)
if(NIMBIT_WERROR)
  list(APPEND host_options -Werror)
  list(APPEND device_options --Werror=all-warnings)
endif()
target_compile_options(nimbit_settings INTERFACE
  "$<$<COMPILE_LANGUAGE:CXX>:${host_options}>"
  "$<$<COMPILE_LANGUAGE:CUDA>:${device_options}>")

# Otherwise a wheel would need a libstdc++ as new as its compiler. libgcc stays shared, since an
# exception that passes between two copies of its unwinder aborts the process.
if(NIMBIT_PORTABLE AND SKBUILD)
  target_link_options(nimbit_settings INTERFACE -static-libstdc++)
endif()

set(lost_pragmas "$<$<CXX_COMPILER_ID:GNU>:-Wno-array-bounds;-Wno-stringop-overflow;-Wno-stringop-overread>")

# Parsing these headers takes most of the time of a small source file, so each large target parses
# them once. The linter reads every file without them, and so finds an include that is missing.
function(precompile_usual_headers target)
  target_precompile_headers(${target} PRIVATE
    <algorithm> <chrono> <condition_variable> <filesystem> <functional> <map> <memory> <mutex>
    <optional> <random> <set> <span> <string> <thread> <variant> <vector>
    <fmt/format.h> <fmt/ranges.h> <gmpxx.h> ${ARGN})
  # A precompiled header loses the pragmas by which libstdc++ silences these inside itself.
  target_compile_options(${target} PRIVATE ${lost_pragmas})
endfunction()
