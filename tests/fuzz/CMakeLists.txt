# libFuzzer targets, built where the flags ask for clang's AddressSanitizer. ctest runs each for
# GAUSSLINE_FUZZ_SECONDS; `bin/fuzz_table -max_total_time=600 DIRECTORY` runs one for longer.
if(NOT CMAKE_CXX_COMPILER_ID STREQUAL "Clang" OR NOT CMAKE_CXX_FLAGS MATCHES "-fsanitize=address")
  return()
endif()

set(GAUSSLINE_FUZZ_SECONDS 5 CACHE STRING "How long ctest runs each fuzz target")

target_compile_options(gaussline_io PRIVATE -fsanitize=fuzzer-no-link)
# Edge counters alone, since tracing comparisons too would slow every test of the stages.
target_compile_options(gaussline PRIVATE -fsanitize-coverage=inline-8bit-counters,pc-table)

add_library(fuzz_harness OBJECT harness.cpp)
gaussline_target(fuzz_harness)
target_include_directories(fuzz_harness PUBLIC ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(fuzz_harness PUBLIC gaussline::io gaussline::stream)
target_link_options(fuzz_harness INTERFACE -fsanitize=fuzzer)

foreach(name IN ITEMS edf sigmf state table wav)
  add_executable(fuzz_${name} ${name}.cpp)
  gaussline_target(fuzz_${name})
  target_link_libraries(fuzz_${name} PRIVATE fuzz_harness)
  add_test(NAME fuzz.${name}
           COMMAND fuzz_${name} -seed=1 -max_total_time=${GAUSSLINE_FUZZ_SECONDS} corpus/${name})
endforeach()
