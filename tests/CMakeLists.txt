find_package(GTest REQUIRED)
find_package(hwy CONFIG REQUIRED)
include(GoogleTest)

add_compile_definitions(GAUSSLINE_STORED_STATES="${CMAKE_CURRENT_SOURCE_DIR}/state/v1")

add_subdirectory(support)

gaussline_test(gaussline_core_tests
  SOURCES
    base/cholesky_test.cpp
    base/even_sample_test.cpp
    density/adaptive_test.cpp
    density/classifier_test.cpp
    density/density_test.cpp
    dsp/fft_test.cpp
    dsp/filter_test.cpp
    dsp/inlet_test.cpp
    kernels/kernels_test.cpp
    marginal/gaussianizer_test.cpp
    marginal/kernel_size_test.cpp
    marginal/marginal_test.cpp
    separation/cleaning_test.cpp
    separation/complex_test.cpp
    separation/hard_sources_test.cpp
    separation/known_sources_test.cpp
    separation/paper_topology_test.cpp
    separation/parts_test.cpp
    separation/post_nonlinear_test.cpp
    separation/recording_test.cpp
    separation/scenes_test.cpp
    separation/separator_test.cpp
    separation/tracking_test.cpp
    separation/trust_test.cpp
    separation/whitener_test.cpp
    stages/contract_test.cpp
    stages/faults_test.cpp
    state/container_test.cpp
    state/version1_test.cpp
    state/warm_start_test.cpp
  LIBRARIES gaussline_test_signals gaussline_count_allocations hwy::hwy)

add_subdirectory(runtime)
add_subdirectory(price)
add_subdirectory(c)
add_subdirectory(tables)
if(GAUSSLINE_BUILD_APPS)
  gaussline_test(scene_tests SOURCES scenes/scene_test.cpp scenes/steady_scene_test.cpp live/monitors_test.cpp
                 LIBRARIES gaussline_meters gaussline_test_signals gaussline_count_allocations)
  add_subdirectory(bench)
  add_subdirectory(lv2)
  add_subdirectory(io)
  add_subdirectory(cli)
  add_subdirectory(fuzz)
endif()
