gaussline_test(lv2_tests
  SOURCES plugins_test.cpp
  LIBRARIES gaussline_test_signals gaussline_count_allocations ${CMAKE_DL_LIBS})
add_dependencies(lv2_tests gaussline_lv2)
target_compile_definitions(lv2_tests PRIVATE GAUSSLINE_PLUGINS="$<TARGET_FILE:gaussline_lv2>")
