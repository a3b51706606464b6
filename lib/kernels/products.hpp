// Whole-matrix products on the vector kernels. The shapes are the caller's to match.
#pragma once

#include <type_traits>

#include "base/matrix.hpp"
#include "kernels/kernels.hpp"

namespace gaussline {

template <class T>
const Products<T>& products() noexcept {
  if constexpr (std::is_same_v<T, float>) {
    return kernels().floats;
  } else {
    return kernels().doubles;
  }
}

/// c = a b
template <class T>
void multiply(Matrix<T>& c, const Matrix<T>& a, std::type_identity_t<Rows<const T>> b) noexcept {
  products<T>().multiply(c, a, b, c.rows(), a.columns(), c.columns());
}

/// c += a b'
template <class T>
void add_dots(Matrix<T>& c, const Matrix<T>& a, const Matrix<T>& b) noexcept {
  products<T>().add_dots(c, a, b, c.rows(), a.columns(), c.columns(), false);
}

/// c = a b'
template <class T>
void dots(Matrix<T>& c, const Matrix<T>& a, const Matrix<T>& b) noexcept {
  c.clear();
  add_dots(c, a, b);
}

}  // namespace gaussline
