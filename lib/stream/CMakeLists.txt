# liquid-dsp ships neither a CMake nor a pkg-config file.
find_path(LIQUID_INCLUDE_DIR liquid/liquid.h REQUIRED)
find_library(LIQUID_LIBRARY liquid REQUIRED)
find_path(CONCURRENTQUEUE_INCLUDE_DIR concurrentqueue/concurrentqueue.h REQUIRED)
find_package(Threads REQUIRED)

add_library(gaussline_stream STATIC
  runtime.cpp slot_pool.cpp
  curve_match.cpp level_matcher.cpp monitors.cpp source_plane.cpp stirred_scene.cpp surprise_meter.cpp
  filter.cpp resampler.cpp sinc_bank.cpp
  measurement.cpp
  levels.cpp mixer.cpp radio_scene.cpp scene.cpp separation_score.cpp)
add_library(gaussline::stream ALIAS gaussline_stream)
gaussline_target(gaussline_stream)
target_include_directories(gaussline_stream SYSTEM PRIVATE ${LIQUID_INCLUDE_DIR} ${CONCURRENTQUEUE_INCLUDE_DIR})
target_link_libraries(gaussline_stream PUBLIC gaussline::gaussline PRIVATE ${LIQUID_LIBRARY} Threads::Threads)
