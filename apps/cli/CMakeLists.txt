add_executable(gaussline_cli
  main.cpp live_launcher.cpp
  result_table.cpp
  classify.cpp labelled_input.cpp training_set.cpp
  convert.cpp
  demo.cpp demo_sources.cpp
  gaussianize.cpp
  info.cpp
  price.cpp price_json.cpp price_report.cpp
  score.cpp score_report.cpp
  separate.cpp separation_json.cpp separation_summary.cpp
  whiten.cpp)
gaussline_program_part(gaussline_cli)
target_link_libraries(gaussline_cli PRIVATE gaussline_common gaussline_paper gaussline_scenes)
set_target_properties(gaussline_cli PROPERTIES OUTPUT_NAME gaussline)
