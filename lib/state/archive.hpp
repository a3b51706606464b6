// The bytes of one section of a saved state. A class lists its fields once, in `serialize`, and that list
// both saves and loads. docs/state.md describes the bytes.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <ranges>
#include <span>
#include <string>
#include <type_traits>
#include <vector>

#include "base/matrix.hpp"
#include "gaussline/state_error.hpp"

namespace gaussline {

class Archive {
 public:
  /// For saving.
  Archive() = default;
  /// For loading from part of a state that is `state_bytes` long. Every method then throws StateError on
  /// bytes that do not fit.
  explicit Archive(std::span<const std::byte> bytes, std::size_t state_bytes = 0)
      : loading_(true), unread_(bytes), state_bytes_(state_bytes) {}

  [[nodiscard]] bool loading() const noexcept { return loading_; }

  /// Numbers, objects with `serialize`, matrices, and ranges of those whose size is already right.
  template <class... Fields>
  void operator()(Fields&... fields) {
    (transfer(fields), ...);
  }

  /// A number that will index or size something, so that no file can lead a stage out of bounds.
  template <class T>
  void within(T& value, std::type_identity_t<T> least, std::type_identity_t<T> most) {
    transfer(value);
    check(value >= least && value <= most);
  }

  /// Bytes of any length, such as a whole stage within another.
  void bytes(std::vector<std::byte>& field) {
    resize(field, unread_.size());
    transfer_numbers(field.data(), field.size(), 1);
  }

  /// The size of a list, whose elements are to follow.
  void resize(auto& list, std::size_t most) {
    std::size_t size = list.size();
    within(size, 0, most);
    list.resize(size);
  }

  void text(std::string& field, std::size_t most_bytes) {
    resize(field, most_bytes);
    transfer_numbers(field.data(), field.size(), 1);
  }

  void check(bool sound) const;
  /// Call before allocating for a stored size: a short state must not claim a huge stage.
  void expect_bytes(std::size_t least) const { check(state_bytes_ >= least); }

  /// Numbers of `width` bytes each, as they are.
  void transfer_numbers(void* numbers, std::size_t count, std::size_t width);
  std::span<const std::byte> take(std::size_t count);
  void append(std::span<const std::byte> bytes) {
    written_.insert(written_.end(), bytes.begin(), bytes.end());
  }

  [[nodiscard]] std::span<const std::byte> unread() const noexcept { return unread_; }
  [[nodiscard]] std::vector<std::byte>& written() noexcept { return written_; }

 private:
  template <class T>
  void transfer(Matrix<T>& matrix) {
    for (std::size_t i = 0; i < matrix.rows(); ++i) transfer_numbers(matrix[i], matrix.columns(), sizeof(T));
  }

  template <class T>
  void transfer(T& field) {
    if constexpr (std::is_floating_point_v<T> || std::is_same_v<T, std::int32_t>) {
      transfer_numbers(&field, 1, sizeof(T));
    } else if constexpr (std::is_integral_v<T> || std::is_enum_v<T>) {
      auto wide = static_cast<std::uint64_t>(field);  // size_t and bool differ between machines
      transfer_numbers(&wide, 1, sizeof wide);
      if (loading_) field = static_cast<T>(wide);
    } else if constexpr (std::ranges::range<T>) {
      for (auto& element : field) transfer(element);
    } else if constexpr (requires { field.serialize(*this); }) {
      field.serialize(*this);
    } else {
      serialize(*this, field);
    }
  }

  bool loading_ = false;
  std::vector<std::byte> written_;
  std::span<const std::byte> unread_;
  std::size_t state_bytes_ = 0;
};

}  // namespace gaussline
