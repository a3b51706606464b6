#include "c/blocks.hpp"

#include <array>
#include <cstdio>

namespace gaussline::c {

gaussline_result fail_for_null(const char* name) noexcept {
  std::array<char, 128> message{};
  std::snprintf(message.data(), message.size(), "%s is null", name);
  return fail(GAUSSLINE_NULL_POINTER, message.data());
}

gaussline_result fail_for_shape(const char* name, BlockShape wanted, BlockShape shape) noexcept {
  std::array<char, 160> message{};
  std::snprintf(message.data(), message.size(), "%s takes %zu channels and gives %zu, not %zu and %zu", name,
                wanted.inputs, wanted.outputs, shape.inputs, shape.outputs);
  return fail(GAUSSLINE_WRONG_SHAPE, message.data());
}

}  // namespace gaussline::c
