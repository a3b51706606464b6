# A host that has enabled only C would not know the feature.
set(GAUSSLINE_STANDARD $<$<BOOL:$<CXX_COMPILER_ID>>:cxx_std_20>)

# For code whose time is spent in the libraries. With sanitizers, even -O1 takes far longer than it saves.
set(GAUSSLINE_QUICK_BUILD -O1)
if(CMAKE_CXX_FLAGS MATCHES -fsanitize)
  set(GAUSSLINE_QUICK_BUILD -O0)
endif()

# The settings that every target of this project shares. None of them reaches a host project.
function(gaussline_target target)
  target_compile_features(${target} PUBLIC ${GAUSSLINE_STANDARD})
  target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR}/lib)
  # Contraction would let a loop's vector body and its scalar tail round differently, and the output
  # would then depend on where a block ends.
  target_compile_options(${target} PRIVATE -ffp-contract=off -fno-math-errno -fno-trapping-math
                         -Wall -Wextra -Wshadow $<$<BOOL:${GAUSSLINE_WARNINGS_AS_ERRORS}>:-Werror>)
  # A host's flags do reach this project: fast maths would hide missing samples, and with no build type
  # nothing would keep up with a stream.
  target_compile_options(${target} BEFORE PRIVATE -fno-fast-math $<$<CONFIG:>:-O3>)
  set_target_properties(${target} PROPERTIES C_STANDARD 99 C_EXTENSIONS OFF CXX_EXTENSIONS OFF
                        RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
endfunction()

# Code of the command or the live page, whose time is spent in the libraries.
function(gaussline_program_part target)
  gaussline_target(${target})
  target_compile_options(${target} PRIVATE ${GAUSSLINE_QUICK_BUILD})
  set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
endfunction()

# A GoogleTest program: gaussline_test(name SOURCES ... LIBRARIES ...).
function(gaussline_test target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LIBRARIES")
  add_executable(${target} ${arg_SOURCES})
  gaussline_target(${target})
  target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR}/tests)
  target_link_libraries(${target} PRIVATE GTest::gtest_main GTest::gmock ${arg_LIBRARIES})
  # Optimising assertions takes longer than running them, and so does parsing GoogleTest once a file.
  target_compile_options(${target} PRIVATE ${GAUSSLINE_QUICK_BUILD})
  set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
  gtest_discover_tests(${target} DISCOVERY_MODE PRE_TEST)
endfunction()
