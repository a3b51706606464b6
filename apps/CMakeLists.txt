include_directories(.)

add_subdirectory(common)
add_subdirectory(scenes)
add_subdirectory(paper)
add_subdirectory(cli)
add_subdirectory(live)
add_subdirectory(lv2)
add_subdirectory(examples)
