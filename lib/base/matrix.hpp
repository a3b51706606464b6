// Row-major storage laid out for the vector kernels.
#pragma once

#include <algorithm>
#include <cstddef>
#include <new>
#include <span>
#include <vector>

namespace gaussline {

/// The widest vector that a kernel uses, in floats.
inline constexpr std::size_t kPadding = 16;

constexpr std::size_t round_up(std::size_t count, std::size_t step) noexcept {
  return (count + step - 1) / step * step;
}

/// Rows of a matrix, or of part of one.
template <class T>
struct Rows {
  T* data;
  std::size_t stride;

  T* operator[](std::size_t row) const noexcept { return data + row * stride; }
  operator Rows<const T>() const noexcept { return {data, stride}; }
};

template <class T>
struct CacheAligned {
  using value_type = T;
  static constexpr std::align_val_t kAlignment{64};

  T* allocate(std::size_t count) { return static_cast<T*>(::operator new(count * sizeof(T), kAlignment)); }
  void deallocate(T* memory, std::size_t /*count*/) noexcept { ::operator delete(memory, kAlignment); }
  bool operator==(const CacheAligned&) const = default;
};

/// Starts as zeros. A kernel may touch a whole vector past the end of any row, and read one before it.
/// Assigning a matrix of the same shape does not allocate.
template <class T>
class Matrix {
 public:
  Matrix(std::size_t rows, std::size_t columns)
      : rows_(rows),
        columns_(columns),
        // Long rows a power of two apart would fight over the same cache sets.
        stride_(round_up(columns, kPadding) + (columns >= 4 * kPadding ? kPadding : 0)),
        storage_(rows * stride_ + 2 * kPadding) {}

  [[nodiscard]] std::size_t rows() const noexcept { return rows_; }
  [[nodiscard]] std::size_t columns() const noexcept { return columns_; }

  T* operator[](std::size_t row) noexcept { return storage_.data() + kPadding + row * stride_; }
  const T* operator[](std::size_t row) const noexcept { return storage_.data() + kPadding + row * stride_; }
  std::span<T> row(std::size_t index) noexcept { return {(*this)[index], columns_}; }
  [[nodiscard]] std::span<const T> row(std::size_t index) const noexcept {
    return {(*this)[index], columns_};
  }

  /// The part that starts at this row and column.
  Rows<T> from(std::size_t row, std::size_t column) noexcept { return {(*this)[row] + column, stride_}; }
  [[nodiscard]] Rows<const T> from(std::size_t row, std::size_t column) const noexcept {
    return {(*this)[row] + column, stride_};
  }
  operator Rows<T>() noexcept { return from(0, 0); }
  operator Rows<const T>() const noexcept { return from(0, 0); }

  void clear() noexcept { std::fill(storage_.begin(), storage_.end(), T{}); }

  /// Sets every element to `value(row, column)`.
  void fill(auto value) noexcept {
    for (std::size_t i = 0; i < rows_; ++i) {
      T* const out = (*this)[i];
      for (std::size_t j = 0; j < columns_; ++j) out[j] = static_cast<T>(value(i, j));
    }
  }

  void set_identity() noexcept {
    fill([](std::size_t i, std::size_t j) { return i == j; });
  }

  /// Row after row, without the padding.
  [[nodiscard]] std::vector<double> to_vector() const {
    std::vector<double> values;
    values.reserve(rows_ * columns_);
    for (std::size_t i = 0; i < rows_; ++i) values.insert(values.end(), (*this)[i], (*this)[i] + columns_);
    return values;
  }

 private:
  std::size_t rows_;
  std::size_t columns_;
  std::size_t stride_;
  std::vector<T, CacheAligned<T>> storage_;
};

}  // namespace gaussline
