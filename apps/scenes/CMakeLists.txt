add_library(gaussline_scenes STATIC
  levels.cpp mixer.cpp radio_scene.cpp scene.cpp separation_score.cpp stirred_scene.cpp)
gaussline_target(gaussline_scenes)
target_include_directories(gaussline_scenes SYSTEM PRIVATE ${LIQUID_INCLUDE_DIR})
target_include_directories(gaussline_scenes INTERFACE ${PROJECT_SOURCE_DIR}/apps)
target_link_libraries(gaussline_scenes PUBLIC gaussline::gaussline PRIVATE ${LIQUID_LIBRARY})
