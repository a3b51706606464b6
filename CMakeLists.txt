cmake_minimum_required(VERSION 3.25)
project(gaussline VERSION 0.1.0 LANGUAGES C CXX
        DESCRIPTION "Streaming Gaussianization, whitening and source separation")

option(GAUSSLINE_BUILD_APPS "Build the file readers, the filters and the command" ${PROJECT_IS_TOP_LEVEL})
option(GAUSSLINE_BUILD_PYTHON "Build the Python module; pip turns this on" OFF)
option(GAUSSLINE_BUILD_TESTS "Build the tests and benchmarks" OFF)
option(GAUSSLINE_INSTALL "Build both the static and the shared library, and install them" ${PROJECT_IS_TOP_LEVEL})
option(GAUSSLINE_WARNINGS_AS_ERRORS "Fail on a compiler warning" OFF)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release)
endif()

list(APPEND CMAKE_MODULE_PATH ${PROJECT_SOURCE_DIR}/cmake)
include(GausslineTarget)
include(GausslineExports)

add_subdirectory(lib)
if(GAUSSLINE_BUILD_APPS)
  add_subdirectory(apps)
endif()
if(GAUSSLINE_BUILD_PYTHON)
  add_subdirectory(apps/python)
endif()
if(GAUSSLINE_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
