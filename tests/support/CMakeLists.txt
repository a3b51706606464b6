add_library(gaussline_test_signals STATIC signals.cpp measures.cpp scenes.cpp)
gaussline_target(gaussline_test_signals)
target_include_directories(gaussline_test_signals PUBLIC ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(gaussline_test_signals PUBLIC gaussline::gaussline)

# An object library, so that its malloc is linked whether or not anything else refers to it.
add_library(gaussline_count_allocations OBJECT allocations.cpp)
gaussline_target(gaussline_count_allocations)
target_include_directories(gaussline_count_allocations PUBLIC ${PROJECT_SOURCE_DIR}/tests)
