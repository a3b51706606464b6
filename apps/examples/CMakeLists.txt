add_executable(embed_example embed.cpp)
gaussline_target(embed_example)
target_link_libraries(embed_example PRIVATE gaussline::gaussline)

find_package(Threads REQUIRED)
add_executable(audio_callback_example audio_callback.cpp)
gaussline_target(audio_callback_example)
target_link_libraries(audio_callback_example PRIVATE gaussline::gaussline Threads::Threads)

add_executable(sensor_loop_example sensor_loop.c)
gaussline_target(sensor_loop_example)
target_link_libraries(sensor_loop_example PRIVATE gaussline::gaussline)
