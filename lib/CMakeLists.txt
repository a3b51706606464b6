add_library(gaussline INTERFACE)
add_library(gaussline::gaussline ALIAS gaussline)
target_include_directories(gaussline INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)

if(GAUSSLINE_BUILD_APPS)
  add_subdirectory(stream)
  add_subdirectory(io)
endif()
