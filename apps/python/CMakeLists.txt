find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module)
find_package(nanobind 2.4 CONFIG REQUIRED)

set(GAUSSLINE_PYTHON_CORE gaussline CACHE STRING "A static core that is already built, to save building it again")

set(bindings
  native/arrays.cpp
  native/bind_density.cpp
  native/bind_devices.cpp
  native/bind_marginals.cpp
  native/bind_price.cpp
  native/bind_recording.cpp
  native/bind_separation.cpp
  native/bind_stage.cpp
  native/bind_tables.cpp
  native/module.cpp
)
nanobind_add_module(gaussline_python NB_DOMAIN gaussline NB_SUPPRESS_WARNINGS NOMINSIZE ${bindings} native/samples.cpp)
set_target_properties(nanobind-static PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
gaussline_target(gaussline_python)
find_package(hwy CONFIG REQUIRED)
target_include_directories(gaussline_python PRIVATE ${PROJECT_SOURCE_DIR}/include)
target_link_libraries(gaussline_python PRIVATE ${GAUSSLINE_PYTHON_CORE} hwy::hwy)
target_compile_definitions(gaussline_python PRIVATE GAUSSLINE_PYTHON_VERSION="${PROJECT_VERSION}")
# The bindings are many templates and no loops, so they are compiled as one file, and for size.
set_source_files_properties(${bindings} PROPERTIES UNITY_GROUP bindings)
set_source_files_properties(${CMAKE_CURRENT_BINARY_DIR}/CMakeFiles/gaussline_python.dir/Unity/unity_bindings_cxx.cxx
                            PROPERTIES COMPILE_OPTIONS -Os)
set_target_properties(gaussline_python PROPERTIES OUTPUT_NAME _core UNITY_BUILD ON UNITY_BUILD_MODE GROUP
                      INSTALL_RPATH_USE_LINK_PATH ON)

# The stubs are written from the module itself, so they cannot fall behind it.
nanobind_add_stub(gaussline_python_stub MODULE _core OUTPUT _core.pyi MARKER_FILE py.typed
                  PYTHON_PATH $<TARGET_FILE_DIR:gaussline_python> DEPENDS gaussline_python
                  PATTERN_FILE ${CMAKE_CURRENT_SOURCE_DIR}/stub_patterns.txt)

install(TARGETS gaussline_python LIBRARY DESTINATION gaussline COMPONENT python EXCLUDE_FROM_ALL)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/_core.pyi ${CMAKE_CURRENT_BINARY_DIR}/py.typed
        DESTINATION gaussline COMPONENT python EXCLUDE_FROM_ALL)
