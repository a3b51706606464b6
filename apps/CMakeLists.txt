add_subdirectory(cli)
add_subdirectory(live)
add_subdirectory(examples)
