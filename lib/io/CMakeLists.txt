find_package(PkgConfig REQUIRED)
pkg_check_modules(SNDFILE REQUIRED IMPORTED_TARGET sndfile)
find_package(FastFloat REQUIRED)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)

add_library(gaussline_io STATIC
  channel_names.cpp description.cpp input_file.cpp output_file.cpp reader.cpp scratch_file.cpp
  sound_reader.cpp text.cpp writer.cpp
  edf/annotations.cpp edf/edf_reader.cpp edf/edf_writer.cpp edf/header.cpp edf/rate_aligner.cpp
  edf/scaling.cpp
  pcm/encoding.cpp pcm/pcm_reader.cpp pcm/pcm_writer.cpp pcm/sigmf_reader.cpp pcm/wav_header.cpp
  pcm/wav_reader.cpp
  table/cells.cpp table/columns.cpp table/csv_writer.cpp table/dialect.cpp table/layout.cpp table/lines.cpp
  table/table_reader.cpp table/table_writer.cpp table/timing.cpp)
add_library(gaussline::io ALIAS gaussline_io)
gaussline_target(gaussline_io)
# These files spend most of their compile time on the same standard headers.
set_target_properties(gaussline_io PROPERTIES UNITY_BUILD ON)
target_link_libraries(gaussline_io PUBLIC gaussline::gaussline
                      PRIVATE gaussline::stream PkgConfig::SNDFILE FastFloat::fast_float fmt::fmt
                              nlohmann_json::nlohmann_json)
