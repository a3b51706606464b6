find_package(CLI11 CONFIG REQUIRED)
find_package(fmt CONFIG REQUIRED)
find_package(nlohmann_json CONFIG REQUIRED)

# Both gaussline and gaussline-live are made of these: see live.hpp.
add_library(gaussline_commands OBJECT
  main.cpp command_line.cpp console.cpp interrupt.cpp
  channel_list.cpp input.cpp output.cpp stage_job.cpp state_file.cpp
  model_columns.cpp result_table.cpp
  classify.cpp labelled_input.cpp training_set.cpp
  convert.cpp
  demo.cpp demo_sources.cpp
  gaussianize.cpp
  info.cpp
  live.cpp
  paper/paper.cpp paper/truth.cpp paper/kernel_size_tables.cpp paper/parzen_figure.cpp paper/classifier_figure.cpp
  paper/homomorphic_ica.cpp paper/linear_topology.cpp paper/bent_mixtures.cpp paper/price_closed_forms.cpp
  price.cpp price_json.cpp price_report.cpp line_plot.cpp
  score.cpp score_report.cpp
  separate.cpp separation_summary.cpp
  whiten.cpp)
gaussline_target(gaussline_commands)
target_compile_definitions(gaussline_commands PRIVATE GAUSSLINE_VERSION="${PROJECT_VERSION}")
target_link_libraries(gaussline_commands PUBLIC gaussline::gaussline gaussline::io gaussline::stream
                      fmt::fmt nlohmann_json::nlohmann_json PRIVATE CLI11::CLI11)
target_compile_options(gaussline_commands PRIVATE ${GAUSSLINE_QUICK_BUILD})
set_target_properties(gaussline_commands PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)

add_executable(gaussline_cli live_launcher.cpp)
gaussline_target(gaussline_cli)
target_link_libraries(gaussline_cli PRIVATE gaussline_commands)
set_target_properties(gaussline_cli PROPERTIES OUTPUT_NAME gaussline)
