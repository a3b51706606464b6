# The compiled half of the benchmark, which native.py loads.
add_library(gaussline_bench MODULE native/peers.cpp native/replay.cpp native/wide_tree_rank.cpp)
gaussline_target(gaussline_bench)
target_link_libraries(gaussline_bench PRIVATE gaussline::gaussline hwy::hwy)
# The Python package has a copy of the core, and the two must not mix.
target_link_options(gaussline_bench PRIVATE LINKER:--exclude-libs,ALL)
# The peers get every instruction that this processor has.
set_source_files_properties(native/peers.cpp native/wide_tree_rank.cpp
                            PROPERTIES COMPILE_OPTIONS "-march=native;-fopenmp-simd")

# IT++ is under the GPL, so it has a module to itself, and only where it is installed.
find_package(PkgConfig REQUIRED)
pkg_check_modules(itpp QUIET IMPORTED_TARGET itpp)
if(itpp_FOUND)
  add_library(gaussline_bench_itpp MODULE native/itpp_fastica.cpp)
  gaussline_target(gaussline_bench_itpp)
  target_link_libraries(gaussline_bench_itpp PRIVATE PkgConfig::itpp)
  add_dependencies(gaussline_bench gaussline_bench_itpp)
endif()

add_executable(gaussline_soak soak.cpp)
gaussline_target(gaussline_soak)
target_link_libraries(gaussline_soak PRIVATE gaussline_test_signals)

add_executable(gaussline_scene_table scene_table.cpp)
gaussline_target(gaussline_scene_table)
target_link_libraries(gaussline_scene_table PRIVATE gaussline_test_signals)
