find_package(GTest REQUIRED)
include(GoogleTest)

add_subdirectory(stream)
add_subdirectory(io)
add_subdirectory(cli)
add_subdirectory(fuzz)
