add_subdirectory(cli)
add_subdirectory(live)
add_subdirectory(lv2)
add_subdirectory(examples)
