gaussline_test(stream_tests
  SOURCES filter_test.cpp resampler_test.cpp scene_test.cpp
  LIBRARIES gaussline::stream)
