find_package(CLI11 CONFIG REQUIRED)
find_package(fmt CONFIG REQUIRED GLOBAL)
find_package(nlohmann_json CONFIG REQUIRED GLOBAL)

# What both gaussline and gaussline-live are made of: see live.hpp.
add_library(gaussline_common STATIC
  channel_list.cpp command_line.cpp console.cpp input.cpp interrupt.cpp line_plot.cpp live.cpp output.cpp
  program.cpp stage_job.cpp state_channels.cpp state_file.cpp state_filter.cpp)
gaussline_program_part(gaussline_common)
target_compile_definitions(gaussline_common PRIVATE GAUSSLINE_VERSION="${PROJECT_VERSION}")
target_link_libraries(gaussline_common PUBLIC gaussline::gaussline gaussline::io gaussline::stream
                      fmt::fmt nlohmann_json::nlohmann_json PRIVATE CLI11::CLI11)
