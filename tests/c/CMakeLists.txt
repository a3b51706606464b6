gaussline_test(c_tests
  SOURCES inlet_test.cpp price_test.cpp recording_test.cpp stages_test.cpp
  LIBRARIES gaussline_test_signals gaussline_count_allocations)
# A config's fields may be left out.
target_compile_options(c_tests PRIVATE -Wno-missing-field-initializers)
