find_package(PkgConfig REQUIRED)
pkg_check_modules(SNDFILE REQUIRED IMPORTED_TARGET sndfile)

gaussline_test(io_test
  SOURCES csv_output_test.cpp edf_test.cpp output_file_test.cpp raw_test.cpp sound_test.cpp table_test.cpp
  LIBRARIES gaussline::io PkgConfig::SNDFILE)
