find_package(PkgConfig REQUIRED)
pkg_check_modules(RTAUDIO REQUIRED IMPORTED_TARGET rtaudio)
pkg_check_modules(HTTPLIB REQUIRED IMPORTED_TARGET cpp-httplib)

file(GLOB_RECURSE page_files CONFIGURE_DEPENDS page/*.html page/*.css page/*.js page/*.svg)
add_custom_command(OUTPUT page_files.inc
  COMMAND ${CMAKE_COMMAND} -DFOLDER=${CMAKE_CURRENT_SOURCE_DIR}/page "-DFILES=${page_files}"
          -DOUTPUT=page_files.inc -P ${CMAKE_CURRENT_SOURCE_DIR}/embed.cmake
  DEPENDS embed.cmake ${page_files} VERBATIM)

add_library(gaussline_meters STATIC
  meters/curve_match.cpp meters/level_matcher.cpp meters/monitors.cpp meters/source_plane.cpp
  meters/surprise_meter.cpp)
gaussline_target(gaussline_meters)
target_link_libraries(gaussline_meters PUBLIC gaussline_scenes)

add_executable(gaussline_live
  main.cpp run_live.cpp session.cpp pipeline.cpp
  feed.cpp device_feed.cpp recording_feed.cpp scene_feeds.cpp sound.cpp speaker.cpp
  server.cpp page_files.cpp page_files.inc
  display.cpp
  panels/constellations.cpp
  panels/curves.cpp
  panels/load.cpp
  panels/marginals.cpp
  panels/scatter.cpp
  panels/scope.cpp
  panels/spectrum.cpp
  panels/surprise.cpp
  panels/trend.cpp)
gaussline_program_part(gaussline_live)
target_include_directories(gaussline_live PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(gaussline_live PRIVATE gaussline_common gaussline_meters PkgConfig::RTAUDIO PkgConfig::HTTPLIB)
set_target_properties(gaussline_live PROPERTIES OUTPUT_NAME gaussline-live)
# By itself, so that a change to the page rebuilds in a moment.
set_source_files_properties(page_files.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
add_dependencies(gaussline_cli gaussline_live)
