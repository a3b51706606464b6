#pragma once

#include <ctime>

namespace gaussline::test {

inline double cpu_seconds() { return static_cast<double>(std::clock()) / CLOCKS_PER_SEC; }

}  // namespace gaussline::test
