gaussline_test(stream_tests
  SOURCES  ../dsp/resampler_test.cpp runtime_test.cpp runtime_stages_test.cpp
  LIBRARIES gaussline::stream gaussline_test_signals gaussline_count_allocations)

# The runtime alone under ThreadSanitizer, which cannot share a build with the other sanitizers.
if(NOT CMAKE_CXX_FLAGS MATCHES -fsanitize)
  add_executable(runtime_tsan EXCLUDE_FROM_ALL runtime_test.cpp
                 ${PROJECT_SOURCE_DIR}/lib/runtime/runtime.cpp ${PROJECT_SOURCE_DIR}/lib/runtime/slot_pool.cpp)
  gaussline_target(runtime_tsan)
  target_include_directories(runtime_tsan PRIVATE ${PROJECT_SOURCE_DIR}/include)
  target_link_libraries(runtime_tsan PRIVATE GTest::gtest_main GTest::gmock)
  # GCC warns that it does not model the queue's fences; slot_pool.cpp allows for that.
  target_compile_options(runtime_tsan PRIVATE -O1 -g1 -fsanitize=thread $<$<CXX_COMPILER_ID:GNU>:-Wno-tsan>)
  target_link_options(runtime_tsan PRIVATE -fsanitize=thread)
endif()
