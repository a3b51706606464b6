# A user's project, which check.sh builds outside the checkout.
cmake_minimum_required(VERSION 3.25)
project(host LANGUAGES ${LANGUAGES})

if(GIT_URL)
  include(FetchContent)
  FetchContent_Declare(gaussline GIT_REPOSITORY ${GIT_URL} GIT_TAG main)
  FetchContent_MakeAvailable(gaussline)
else()
  find_package(gaussline 0.1 CONFIG REQUIRED COMPONENTS ${LINKAGE})
endif()

add_executable(sensor_loop sensor_loop.c)
target_link_libraries(sensor_loop PRIVATE gaussline::gaussline)

if(CXX IN_LIST LANGUAGES)
  find_package(Eigen3 REQUIRED NO_MODULE)
  add_executable(embed embed.cpp)
  target_link_libraries(embed PRIVATE gaussline::gaussline)
  add_executable(host host.cpp)
  target_link_libraries(host PRIVATE gaussline::gaussline Eigen3::Eigen)
endif()
