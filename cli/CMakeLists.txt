add_library(nimbit_cli OBJECT)
find_sources(sources *.cpp)
add_light_unit(nimbit_cli cli.cpp ${sources})
target_link_libraries(nimbit_cli PUBLIC nimbit_host)

add_executable(nimbit)
target_link_libraries(nimbit PRIVATE nimbit_api nimbit_cli nimbit_host nimbit_cuda)
