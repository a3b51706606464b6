#include "price/sobol.hpp"

#include <array>
#include <bit>
#include <cmath>
#include <cstdint>
#include <random>
#include <vector>

#include "marginal/normal.hpp"

namespace gaussline {
namespace {

constexpr int kSobolBits = std::countr_zero(kSobolPoints);
using Directions = std::array<std::uint32_t, kSobolBits>;

int degree_of(std::uint32_t polynomial) { return static_cast<int>(std::bit_width(polynomial)) - 1; }

/// Over GF(2): whether the powers of x run through every non-zero remainder.
bool is_primitive(std::uint32_t polynomial) {
  const std::uint32_t remainders = std::bit_floor(polynomial) - 1;
  std::uint32_t power = 1;
  for (std::uint32_t order = 1; order <= remainders; ++order) {
    power <<= 1;
    if (power > remainders) power ^= polynomial;
    if (power == 1) return order == remainders;
  }
  return false;
}

/// Any odd starting numbers keep Sobol's bounds. The polynomial 1 stands for the first dimension.
Directions directions_for(std::uint32_t polynomial, std::mt19937& random) {
  const int degree = degree_of(polynomial);
  Directions directions{};
  for (int i = 0; i < kSobolBits; ++i) {
    if (degree == 0 || i < degree) {
      const auto odd = static_cast<std::uint32_t>(degree == 0 ? 1 : (random() % (2U << i)) | 1);
      directions[i] = odd << (kSobolBits - 1 - i);
      continue;
    }
    directions[i] = directions[i - degree] >> degree;
    for (int k = 1; k <= degree; ++k) directions[i] ^= ((polynomial >> (degree - k)) & 1) * directions[i - k];
  }
  return directions;
}

/// Swaps the halves of every dyadic interval, or not, at random.
std::vector<std::uint32_t> nested_shuffle(std::mt19937& random) {
  std::vector<std::uint32_t> order(kSobolPoints);
  for (std::size_t size = 1; size < kSobolPoints; size *= 2) {
    for (std::size_t i = size; i-- > 0;) {
      const auto first = static_cast<std::uint32_t>(2 * order[i] + (random() & 1));
      order[2 * i] = first;
      order[2 * i + 1] = first ^ 1;
    }
  }
  return order;
}

/// The middles of equally likely strata, stretched to unit variance.
const std::vector<double>& normal_strata() {
  static const std::vector<double> strata = [] {
    std::vector<double> middles(kSobolPoints);
    double power = 0;
    for (std::size_t i = 0; i < kSobolPoints; ++i) {
      middles[i] = normal_quantile((static_cast<double>(i) + 0.5) / kSobolPoints);
      power += middles[i] * middles[i] / kSobolPoints;
    }
    for (double& middle : middles) middle /= std::sqrt(power);
    return middles;
  }();
  return strata;
}

}  // namespace

Matrix<double> sobol_normals(std::size_t dimensions) {
  Matrix<double> points(kSobolPoints, dimensions);
  const std::vector<double>& strata = normal_strata();
  std::mt19937 random;
  std::uint32_t polynomial = 1;
  for (std::size_t d = 0; d < dimensions; ++d) {
    const Directions directions = directions_for(polynomial, random);
    const std::vector<std::uint32_t> order = nested_shuffle(random);
    std::uint32_t stratum = 0;
    for (std::size_t i = 0; i < kSobolPoints; ++i) {
      if (i > 0) stratum ^= directions[std::countr_zero(i)];
      points[i][d] = strata[order[stratum]];
    }
    do polynomial += 2;
    while (!is_primitive(polynomial));
  }
  return points;
}

}  // namespace gaussline
