// A complex matrix as a real one of twice the size: a + jb is the block [a -b; b a], acting on I and Q.
#pragma once

#include <cstddef>

#include "base/matrix.hpp"

namespace gaussline {

/// The other of an I and Q pair.
constexpr std::size_t partner(std::size_t index) noexcept { return index ^ 1U; }

/// Element (i, j) of the complex matrix that is nearest to the real one given by `element`.
auto complex_part(auto element, std::size_t i, std::size_t j) noexcept {
  const auto twin = element(partner(i), partner(j));
  return (element(i, j) + (i % 2 == j % 2 ? twin : -twin)) / 2;
}

/// Makes a matrix the nearest complex one. With a `sign` of 1 it pools what has no direction, such as
/// curvature.
template <class T>
void make_complex(Matrix<T>& matrix, T sign = -1) noexcept {
  for (std::size_t i = 0; i < matrix.rows(); i += 2) {
    T* const upper = matrix[i];
    T* const lower = matrix[i + 1];
    for (std::size_t j = 0; j < matrix.columns(); j += 2) {
      upper[j] = lower[j + 1] = (upper[j] + lower[j + 1]) / 2;
      lower[j] = (lower[j] + sign * upper[j + 1]) / 2;
      upper[j + 1] = sign * lower[j];
    }
  }
}

/// Multiplies the samples of rows `i` and `q` by cosine + j sine.
template <class T>
void turn_phase(T* i, T* q, std::size_t count, T cosine, T sine) noexcept {
  for (std::size_t t = 0; t < count; ++t) {
    const T real = cosine * i[t] - sine * q[t];
    q[t] = sine * i[t] + cosine * q[t];
    i[t] = real;
  }
}

}  // namespace gaussline
