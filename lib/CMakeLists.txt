find_package(Eigen3 3.4 REQUIRED NO_MODULE)
find_package(hwy 1.0.3 CONFIG REQUIRED)

add_library(gaussline
  base/archive.cpp
  base/symmetric_eigen.cpp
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
  marginal/source_distribution.cpp
  separation/challenger.cpp
  separation/change_monitor.cpp
  separation/curves/curve.cpp
  separation/curves/joint_step.cpp
  separation/curves/placed_hop.cpp
  separation/curves/straightener.cpp
  separation/input_screen.cpp
  separation/learning_window.cpp
  separation/linear_map.cpp
  separation/memory.cpp
  separation/moments.cpp
  separation/output_monitor.cpp
  separation/paper_topology.cpp
  separation/plan.cpp
  separation/predictor.cpp
  separation/principal_axes.cpp
  separation/rotation_search.cpp
  separation/separator.cpp
  separation/tracker.cpp
  separation/trial.cpp
  separation/unmixer.cpp
  separation/unmixing.cpp
  separation/velocity.cpp
  separation/whitener.cpp
)
add_library(gaussline::gaussline ALIAS gaussline)
gaussline_target(gaussline)
target_include_directories(gaussline PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
target_link_libraries(gaussline PRIVATE Eigen3::Eigen hwy::hwy)
target_compile_definitions(gaussline PRIVATE EIGEN_MPL2_ONLY)
# It includes itself once for each instruction set.
set_source_files_properties(kernels/kernels.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

if(GAUSSLINE_BUILD_APPS)
  add_subdirectory(stream)
  add_subdirectory(io)
endif()
