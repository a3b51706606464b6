add_executable(embed_example embed.cpp)
gaussline_target(embed_example)
target_link_libraries(embed_example PRIVATE gaussline::gaussline)
