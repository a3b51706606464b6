find_package(PkgConfig REQUIRED)
pkg_check_modules(RTAUDIO REQUIRED IMPORTED_TARGET rtaudio)
pkg_check_modules(HTTPLIB REQUIRED IMPORTED_TARGET cpp-httplib)

file(GLOB_RECURSE page_files CONFIGURE_DEPENDS page/*.html page/*.css page/*.js page/*.svg)
add_custom_command(OUTPUT page_files.inc
  COMMAND ${CMAKE_COMMAND} -DFOLDER=${CMAKE_CURRENT_SOURCE_DIR}/page "-DFILES=${page_files}"
          -DOUTPUT=page_files.inc -P ${CMAKE_CURRENT_SOURCE_DIR}/embed.cmake
  DEPENDS embed.cmake ${page_files} VERBATIM)

add_executable(gaussline_live
  run_live.cpp session.cpp pipeline.cpp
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
gaussline_target(gaussline_live)
target_include_directories(gaussline_live PRIVATE ${PROJECT_SOURCE_DIR}/apps ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(gaussline_live PRIVATE gaussline_commands PkgConfig::RTAUDIO PkgConfig::HTTPLIB)
target_compile_options(gaussline_live PRIVATE ${GAUSSLINE_QUICK_BUILD})
set_target_properties(gaussline_live PROPERTIES OUTPUT_NAME gaussline-live UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
# By itself, so that a change to the page rebuilds in a moment.
set_source_files_properties(page_files.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
add_dependencies(gaussline_cli gaussline_live)
