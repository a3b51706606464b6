# liquid-dsp ships neither a CMake nor a pkg-config file.
find_path(LIQUID_INCLUDE_DIR liquid/liquid.h REQUIRED)
find_library(LIQUID_LIBRARY liquid REQUIRED)
find_path(CONCURRENTQUEUE_INCLUDE_DIR concurrentqueue/concurrentqueue.h REQUIRED)
find_package(Threads REQUIRED)

# What needs threads or liquid-dsp, and so stays out of the core.
add_library(gaussline_stream STATIC
  runtime.cpp slot_pool.cpp
  ../dsp/resampler.cpp ../dsp/sinc_bank.cpp
  ../price/measurement.cpp)
add_library(gaussline::stream ALIAS gaussline_stream)
gaussline_target(gaussline_stream)
target_include_directories(gaussline_stream SYSTEM PRIVATE ${LIQUID_INCLUDE_DIR} ${CONCURRENTQUEUE_INCLUDE_DIR})
target_link_libraries(gaussline_stream PUBLIC gaussline::gaussline PRIVATE ${LIQUID_LIBRARY} Threads::Threads)
