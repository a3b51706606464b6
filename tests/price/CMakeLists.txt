find_package(Threads REQUIRED)

gaussline_test(price_tests
  SOURCES accuracy_test.cpp analyser_test.cpp closed_forms_test.cpp devices_test.cpp
  LIBRARIES gaussline::stream gaussline_test_signals gaussline_count_allocations hwy::hwy Threads::Threads)
