# What every target of ours is compiled with.
add_library(nimbit_settings INTERFACE)
target_include_directories(nimbit_settings INTERFACE ${PROJECT_SOURCE_DIR})
target_link_libraries(nimbit_settings INTERFACE Threads::Threads)

# Exact products in doubles rely on each fused multiply-add being where it is written.
set(host_options -Wall -Wextra -Wconversion -Wshadow -ffp-contract=off)
set(device_options -Xcompiler=-Wall,-Wextra)
if(NIMBIT_WERROR)
  list(APPEND host_options -Werror)
  list(APPEND device_options --Werror=all-warnings)
endif()
target_compile_options(nimbit_settings INTERFACE
  "$<$<COMPILE_LANGUAGE:CXX>:${host_options}>"
  "$<$<COMPILE_LANGUAGE:CUDA>:${device_options}>")
