// What crosses between C and C++: failures, pointers and arrays.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <functional>
#include <new>
#include <span>
#include <stdexcept>
#include <string>
#include <type_traits>
#include <vector>

#include "gaussline/gaussline.h"

namespace gaussline::c {

/// A failure that the C++ interface has no exception for.
struct Refusal : std::runtime_error {
  Refusal(gaussline_result code, const std::string& message) : std::runtime_error(message), result(code) {}
  gaussline_result result;
};

/// Keeps the message for `gaussline_last_error`, without allocating.
gaussline_result fail(gaussline_result result, const char* message) noexcept;
/// Called in a handler.
gaussline_result fail_for_exception() noexcept;

gaussline_result guarded(auto action) noexcept {
  try {
    action();
    return GAUSSLINE_OK;
  } catch (...) {
    return fail_for_exception();
  }
}

[[noreturn]] void refuse_null(const char* name);

template <class Value>
Value& given(Value* pointer, const char* name) {
  if (pointer == nullptr) refuse_null(name);
  return *pointer;
}

/// What a handle stands for.
template <class Handle>
auto& value_of(Handle* handle) {
  return given(handle, Handle::kName).value();
}

/// An empty array may be null.
template <class Value>
std::span<Value> array(Value* values, std::size_t count, const char* name) {
  if (values == nullptr && count != 0) refuse_null(name);
  if (count > PTRDIFF_MAX / sizeof(Value)) throw Refusal(GAUSSLINE_WRONG_SHAPE, "an array is too long");
  return {values, count};
}

void require_length(std::size_t count, std::size_t wanted);

template <class Convert = std::identity>
void copy_out(const auto& from, auto* to, std::size_t count, Convert convert = {}) {
  require_length(count, from.size());
  std::ranges::transform(from, array(to, count, "the array to fill").begin(), convert);
}

std::vector<std::string> texts_of(const char* const* texts, std::size_t count, const char* name);

inline std::span<const std::byte> state_of(const void* bytes, std::size_t size) {
  return array(static_cast<const std::byte*>(bytes), size, "the state");
}

/// Hands over what the handle's `save` gives, in memory from malloc.
gaussline_result save(const auto* handle, std::size_t* size, void** bytes) noexcept {
  return guarded([&] {
    given(bytes, "the place for the bytes") = nullptr;
    given(size, "the place for the size") = 0;
    const std::vector<std::byte> state = value_of(handle).save();
    *bytes = std::malloc(state.size());
    if (*bytes == nullptr) throw std::bad_alloc();
    std::ranges::copy(state, static_cast<std::byte*>(*bytes));
    *size = state.size();
  });
}

/// Hands over a new handle around what `make` returns.
template <class Handle>
gaussline_result create(Handle** handle, auto make) noexcept {
  return guarded([&] {
    given(handle, "the place for the handle") = nullptr;
    *handle = new Handle{make()};  // NOLINT(bugprone-unhandled-exception-at-new): `guarded` catches it
  });
}

/// A config's field, where 0 stands for the default and GAUSSLINE_NONE for 0.
template <class Setting, class Field>
void take_setting(Setting& setting, Field field) {
  if (field == 0) return;
  setting = std::is_signed_v<Field> && field == static_cast<Field>(GAUSSLINE_NONE) ? 0 : field;
}

}  // namespace gaussline::c
