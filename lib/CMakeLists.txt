find_package(Eigen3 3.4 REQUIRED NO_MODULE)
find_package(hwy 1.0.3 CONFIG REQUIRED)

add_library(gaussline STATIC
  base/cholesky.cpp
  base/symmetric_eigen.cpp
  c/blocks.cpp
  c/boundary.cpp
  c/density.cpp
  c/filter.cpp
  c/gaussianizer.cpp
  c/price.cpp
  c/recording.cpp
  c/separation.cpp
  c/stage.cpp
  density/adaptive_model.cpp
  density/batch.cpp
  density/calibration.cpp
  density/cell_map.cpp
  density/class_model.cpp
  density/classifier.cpp
  density/density.cpp
  density/flow_maps.cpp
  density/gap_filler.cpp
  density/layer.cpp
  density/layer_fit.cpp
  density/layered_flow.cpp
  density/local_models.cpp
  density/marginal_fit.cpp
  density/pace.cpp
  density/product_kernel.cpp
  density/refinement.cpp
  density/rotation.cpp
  density/scorer.cpp
  density/spread.cpp
  dsp/fft.cpp
  dsp/filter.cpp
  dsp/inlet.cpp
  dsp/input_screen.cpp
  dsp/level_guard.cpp
  dsp/offsets.cpp
  dsp/stage.cpp
  ica/batch_fit.cpp
  ica/moments.cpp
  ica/predictor.cpp
  ica/principal_axes.cpp
  ica/rotation.cpp
  ica/rotation_search.cpp
  ica/source_model.cpp
  ica/tracker.cpp
  ica/unmixing.cpp
  kernels/kernels.cpp
  marginal/envelope_score.cpp
  marginal/exact_parzen.cpp
  marginal/gaussianizer.cpp
  marginal/grid_planner.cpp
  marginal/kernel_size.cpp
  marginal/marginal.cpp
  marginal/parzen.cpp
  marginal/parzen_window.cpp
  marginal/score_estimator.cpp
  marginal/source_distribution.cpp
  price/analyser.cpp
  price/delay_line.cpp
  price/device.cpp
  price/device_parser.cpp
  price/devices.cpp
  price/histogram.cpp
  price/knot_basis.cpp
  price/knots.cpp
  price/lag_sums.cpp
  price/law.cpp
  price/linear_fit.cpp
  price/price_curve.cpp
  price/quadrature.cpp
  price/signal_model.cpp
  price/snapshot.cpp
  price/sobol.cpp
  price/spectrum.cpp
  price/table_fit.cpp
  price/tap_model.cpp
  price/tap_reservoir.cpp
  separation/curves/curve.cpp
  separation/curves/joint_step.cpp
  separation/curves/placed_hop.cpp
  separation/curves/straightener.cpp
  separation/learning/challenger.cpp
  separation/learning/identities.cpp
  separation/learning/memory.cpp
  separation/learning/trial.cpp
  separation/learning/velocity.cpp
  separation/learning_window.cpp
  separation/paper_topology.cpp
  separation/path/linear_map.cpp
  separation/plan.cpp
  separation/recording/hindsight.cpp
  separation/recording/recording_separator.cpp
  separation/recording/stretch_fit.cpp
  separation/recording/stretch_log.cpp
  separation/removal/mender.cpp
  separation/removal/precision.cpp
  separation/removal/remover.cpp
  separation/separator.cpp
  separation/status/measures.cpp
  separation/status/describe.cpp
  separation/status/verdict.cpp
  separation/unmixer.cpp
  separation/whitener.cpp
  state/archive.cpp
  state/envelope.cpp
  state/state.cpp
  state/version1.cpp
  tables/column_map.cpp
  tables/ica_fit.cpp
  tables/table_gaussianizer.cpp
  tables/table_ica.cpp
)
gaussline_target(gaussline)
gaussline_included_headers(headers gaussline.h gaussline.hpp level_guard.hpp views.hpp)
target_sources(gaussline PUBLIC FILE_SET HEADERS BASE_DIRS ${PROJECT_SOURCE_DIR}/include FILES ${headers})
target_link_libraries(gaussline PRIVATE $<BUILD_INTERFACE:Eigen3::Eigen> hwy::hwy)
# For a host that knows only C.
target_link_libraries(gaussline INTERFACE $<$<LINK_LANGUAGE:C>:stdc++> $<$<LINK_LANGUAGE:C>:m>)
# Eigen gets a namespace of its own here. Otherwise the linker could swap its templates for a host's copies,
# which assume another alignment if the host has other vector flags.
target_compile_definitions(gaussline PRIVATE EIGEN_MPL2_ONLY Eigen=GausslineEigen)
target_compile_options(gaussline PRIVATE -fno-semantic-interposition)
set_target_properties(gaussline PROPERTIES POSITION_INDEPENDENT_CODE ON VISIBILITY_INLINES_HIDDEN ON)
set_source_files_properties(c/boundary.cpp PROPERTIES COMPILE_DEFINITIONS GAUSSLINE_VERSION="${PROJECT_VERSION}")
# Most of a file's compile time goes to the standard headers, which a batch reads once.
if(NOT CMAKE_UNITY_BUILD)
  set_target_properties(gaussline PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 48)
endif()
# It includes itself once for each instruction set.
set_source_files_properties(kernels/kernels.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
# Testing each complex product for NaN made `measure` 10 to 15% slower.
set_source_files_properties(dsp/fft.cpp PROPERTIES COMPILE_OPTIONS $<$<CXX_COMPILER_ID:GNU>:-fcx-limited-range>)

if(BUILD_SHARED_LIBS OR GAUSSLINE_INSTALL)
  add_library(gaussline_shared SHARED $<TARGET_OBJECTS:gaussline>)
  target_include_directories(gaussline_shared PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
  target_compile_features(gaussline_shared PUBLIC ${GAUSSLINE_STANDARD})
  target_link_libraries(gaussline_shared PRIVATE hwy::hwy)
  gaussline_export_only(gaussline_shared ${headers})
  set_target_properties(gaussline_shared PROPERTIES OUTPUT_NAME gaussline LINKER_LANGUAGE CXX
                        VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
else()
  set_target_properties(gaussline PROPERTIES CXX_VISIBILITY_PRESET hidden)
endif()

# The other libraries and the tests use the core's internals, which only the static library offers.
if(BUILD_SHARED_LIBS AND NOT GAUSSLINE_BUILD_APPS AND NOT GAUSSLINE_BUILD_TESTS)
  add_library(gaussline::gaussline ALIAS gaussline_shared)
else()
  add_library(gaussline::gaussline ALIAS gaussline)
endif()

if(GAUSSLINE_BUILD_APPS OR GAUSSLINE_BUILD_TESTS)
  add_subdirectory(runtime)
endif()
if(GAUSSLINE_BUILD_APPS)
  add_subdirectory(io)
endif()
