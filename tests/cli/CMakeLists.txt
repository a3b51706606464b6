find_package(nlohmann_json CONFIG REQUIRED)

gaussline_test(cli_tests
  SOURCES workspace.cpp usage_test.cpp convert_test.cpp stages_test.cpp safety_test.cpp demo_test.cpp price_test.cpp
          live_test.cpp paper_test.cpp
    models_test.cpp summary_test.cpp score_test.cpp offsets_test.cpp state_test.cpp
  LIBRARIES gaussline::gaussline gaussline::io gaussline_test_signals nlohmann_json::nlohmann_json)
add_dependencies(cli_tests gaussline_cli embed_example)
target_compile_definitions(cli_tests PRIVATE GAUSSLINE_BIN_FOLDER="$<TARGET_FILE_DIR:gaussline_cli>")
