find_package(benchmark REQUIRED)

add_executable(gaussline_bench_stages stages.cpp wide_tree_rank.cpp)
gaussline_target(gaussline_bench_stages)
target_link_libraries(gaussline_bench_stages PRIVATE gaussline_test_signals benchmark::benchmark)
# The peer gets every instruction that this processor has.
set_source_files_properties(wide_tree_rank.cpp PROPERTIES COMPILE_OPTIONS -march=native SKIP_UNITY_BUILD_INCLUSION ON)

add_executable(gaussline_soak soak.cpp)
gaussline_target(gaussline_soak)
target_link_libraries(gaussline_soak PRIVATE gaussline_test_signals)

add_executable(gaussline_bench_price price_bench.cpp)
gaussline_target(gaussline_bench_price)
target_link_libraries(gaussline_bench_price PRIVATE gaussline::stream gaussline_test_signals benchmark::benchmark_main)
# The simulation gets every instruction that this processor has.
target_compile_options(gaussline_bench_price PRIVATE -march=native -fopenmp-simd)

add_executable(gaussline_bench_c c_bench.cpp)
gaussline_target(gaussline_bench_c)
target_link_libraries(gaussline_bench_c PRIVATE gaussline_test_signals)
