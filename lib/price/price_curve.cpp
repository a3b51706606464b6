#include "price/price_curve.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>
#include <numeric>
#include <utility>

#include "kernels/products.hpp"
#include "marginal/normal.hpp"

namespace gaussline {
namespace {

constexpr std::size_t kHermiteTerms = 64;
constexpr std::size_t kLaguerreTerms = 48;
/// Up to here, the terms left out are under 1e-6 of the power.
constexpr double kSeriesReach = 0.8;

// Smoothing is done at a ladder of widths, sqrt(1 - |rho|), from above the series' reach to 1.6 axis cells.
constexpr double kWidestRung = 0.56;
constexpr double kRungRatio = 0.8;
constexpr double kKernelReach = 5.5;

double rung_width(double rung) { return kWidestRung * std::pow(kRungRatio, rung); }

/// Row k holds each axis cell's integral of psi_k phi, which is the fall of psi_(k-1) phi / sqrt k across it.
const Matrix<double>& hermite_integrals() {
  static const Matrix<double> integrals = [] {
    Matrix<double> rows(kHermiteTerms, kAxisCells);
    std::ranges::copy(axis_probabilities(), rows[0]);
    for (std::size_t edge = 0; edge <= kAxisCells; ++edge) {
      const double x = static_cast<double>(edge) * kAxisStep - kAxisEnd;
      double before = 0;
      double weighted = normal_pdf(x);
      for (std::size_t k = 1; k < kHermiteTerms; ++k) {
        const double root = std::sqrt(static_cast<double>(k));
        if (edge < kAxisCells) rows[k][edge] += weighted / root;
        if (edge > 0) rows[k][edge - 1] -= weighted / root;
        before =
            std::exchange(weighted, (x * weighted - std::sqrt(static_cast<double>(k - 1)) * before) / root);
      }
    }
    return rows;
  }();
  return integrals;
}

/// A rung's Gaussian kernel over the cells about an edge, in one row.
const Matrix<double>& smoothing_kernel(std::size_t rung, std::size_t rungs) {
  static const std::vector<Matrix<double>> ladder = [rungs] {
    std::vector<Matrix<double>> all;
    for (std::size_t r = 0; r < rungs; ++r) {
      // Averaging over cells and then holding each level has smoothed by a sixth of a cell's square already.
      const double cells = std::sqrt(std::pow(rung_width(static_cast<double>(r)) / kAxisStep, 2) - 1.0 / 6);
      const std::size_t radius = round_up(static_cast<std::size_t>(kKernelReach * cells) + 1, kPadding / 2);
      all.emplace_back(1, 2 * radius).fill([&](std::size_t, std::size_t c) {
        const double left = static_cast<double>(c) - static_cast<double>(radius);
        return (normal_cdf((left + 1) / cells) - normal_cdf(left / cells)) /
               (1 - 2 * normal_cdf(-static_cast<double>(radius) / cells));
      });
    }
    return all;
  }();
  return ladder[rung];
}

/// The cells convolved with the kernel, at `2 * half + 1` edges `stride` apart about the middle.
Values smooth_cells(const Values& cells, const Matrix<double>& kernel, std::size_t stride, std::size_t half) {
  const std::size_t radius = kernel.columns() / 2;
  Values padded(radius, cells.front());
  padded.insert(padded.end(), cells.begin(), cells.end());
  padded.insert(padded.end(), radius, cells.back());
  Values means(2 * half + 1);
  products<double>().add_dots({means.data(), 1}, {&padded[kAxisCells / 2 - half * stride], stride}, kernel,
                              means.size(), kernel.columns(), 1, false);
  return means;
}

}  // namespace

Expansion Expansion::hermite(const Quadrature& marginal, const Values& f) {
  Expansion expansion{Values(kHermiteTerms), marginal.on_axis(f)};
  products<double>().add_dots({expansion.coefficients.data(), 1}, hermite_integrals(),
                              {expansion.cells.data(), 0}, kHermiteTerms, kAxisCells, 1, false);
  return expansion;
}

Expansion Expansion::laguerre(const Quadrature& envelope, const Values& f) {
  Values powers(f.size());
  Values now(f.size());
  Values before(f.size());
  double above = 0;
  for (std::size_t i = f.size(); i-- > 0; above += envelope.weights()[i]) {
    powers[i] = std::max(-std::log(above + envelope.weights()[i] / 2), 0.0);
    now[i] = std::sqrt(powers[i]);
  }
  Expansion expansion{.coefficients = Values(2 * kLaguerreTerms)};
  for (std::size_t k = 0; k < kLaguerreTerms; ++k) {
    const auto order = static_cast<double>(k + 1);
    expansion.coefficients[2 * k + 1] = envelope.mean(f, now) / std::sqrt(order);
    for (std::size_t i = 0; i < f.size(); ++i) before[i] = (2 - powers[i] * (1 / order)) * now[i] - before[i];
    std::swap(before, now);
  }
  return expansion;
}

PriceCurve::PriceCurve(Expansion f, Expansion g, std::optional<double> at_one)
    : f_(std::move(f)), g_(std::move(g)), same_(f_.cells == g_.cells), terms_(f_.coefficients.size()) {
  std::ranges::transform(f_.coefficients, g_.coefficients, terms_.begin(), std::multiplies());
  for (std::size_t c = 0; c < f_.cells.size(); ++c) {
    const double weighted = axis_probabilities()[c] * f_.cells[c];
    ends_[0] += weighted * g_.cells[c];
    ends_[1] += weighted * g_.cells[kAxisCells - 1 - c];
  }
  if (!at_one) return;
  ends_[0] = *at_one;
  if (f_.cells.empty()) {
    // What an envelope's series lacks goes in one term, of about the mean order of a slow tail.
    terms_.resize(2 * terms_.size());
    terms_.back() = *at_one - std::accumulate(terms_.begin(), terms_.end(), 0.0);
  }
}

/// The fall from the end of the curve, over 1 - |rho|: a smooth function of the rung.
double PriceCurve::smoothed(bool negative, std::size_t rung) {
  std::optional<double>& known = rungs_[negative ? 1 : 0][rung];
  if (known) return *known;
  const double width = rung_width(static_cast<double>(rung));
  const Matrix<double>& kernel = smoothing_kernel(rung, kRungs);
  // The smoothed functions have nothing finer than the kernel, so this step integrates them exactly.
  const auto stride = std::max<std::size_t>(static_cast<std::size_t>(0.75 * width / kAxisStep), 1);
  const std::size_t half = kAxisCells / 2 / stride;
  const Values first = smooth_cells(f_.cells, kernel, stride, half);
  Values second = same_ ? first : smooth_cells(g_.cells, kernel, stride, half);
  if (negative) std::ranges::reverse(second);

  // A cell's centre of mass lies a little nearer zero than its middle does.
  constexpr double kCentreStep = kAxisStep * (1 - kAxisStep * kAxisStep / 12);
  const double step = static_cast<double>(stride) * kCentreStep / std::sqrt(1 - width * width);
  double sum = first[half] * second[half];
  double density = 1;
  double ratio = std::exp(-step * step / 2);
  const double ratio_step = ratio * ratio;
  for (std::size_t i = 1; i <= half; ++i, ratio *= ratio_step) {
    density *= ratio;
    sum += density * (first[half - i] * second[half - i] + first[half + i] * second[half + i]);
  }
  return known.emplace((ends_[negative ? 1 : 0] - sum * step * normal_pdf(0)) / (width * width));
}

double PriceCurve::operator()(double rho) {
  if (std::abs(rho) <= kSeriesReach || f_.cells.empty()) {
    return std::accumulate(terms_.rbegin(), terms_.rend(), 0.0,
                           [rho](double sum, double term) { return sum * rho + term; });
  }
  const bool negative = rho < 0;
  const double end = ends_[negative ? 1 : 0];
  const double gap = 1 - std::abs(rho);
  if (!(gap > 0)) return end;
  const double place = std::log(std::sqrt(gap) / kWidestRung) / std::log(kRungRatio);
  if (place >= kRungs - 1) {
    // On as a power of the width: the second for a smooth device, and the first for one that jumps.
    const double last = smoothed(negative, kRungs - 1);
    const double growth = last / smoothed(negative, kRungs - 2);
    return end -
           gap * last * std::pow(growth > 1 ? std::min(growth, 1 / kRungRatio) : 1, place - (kRungs - 1));
  }
  constexpr std::size_t kPoints = 6;
  const auto first = static_cast<std::size_t>(std::clamp(place - 2, 0.0, double{kRungs - kPoints}));
  double fall = 0;
  for (std::size_t r = first; r < first + kPoints; ++r) {
    double lagrange = 1;
    for (std::size_t other = first; other < first + kPoints; ++other) {
      const auto at = static_cast<double>(other);
      if (other != r) lagrange *= (place - at) / (static_cast<double>(r) - at);
    }
    fall += lagrange * smoothed(negative, r);
  }
  return end - gap * fall;
}

std::complex<double> PriceCurve::operator()(std::complex<double> rho) {
  return rho.imag() == 0 ? (*this)(rho.real()) : rho / std::abs(rho) * (*this)(std::abs(rho));
}

double PriceCurve::slope(double rho) {
  const auto chord = [this](double from, double to) { return ((*this)(to) - (*this)(from)) / (to - from); };
  const double gap = 1 - std::abs(rho);
  if (gap > 1e-9) return chord(rho - gap / 100, rho + gap / 100);
  // A jump makes the chord grow as it shortens.
  const double shorter = chord(rho * (1 - 1e-3), rho);
  return std::abs(shorter) > 2 * std::abs(chord(rho * (1 - 1e-2), rho))
             ? std::copysign(std::numeric_limits<double>::infinity(), shorter)
             : shorter;
}

double PriceCurve::rho_for(double value) {
  // The Illinois method, in the angle of rho, against which even a limiter's curve is straight.
  std::array<double, 2> angles{-std::numbers::pi / 2, std::numbers::pi / 2};
  std::array<double, 2> misses{(*this)(-1.0) - value, (*this)(1.0) - value};
  if (!(misses[0] < 0 && misses[1] > 0)) return misses[1] > 0 ? -1 : 1;
  const double close_enough = 1e-10 * (misses[1] - misses[0]);
  double rho = 0;
  for (std::size_t tries = 0, last_side = 2; tries < 100; ++tries) {
    const double angle = std::lerp(angles[0], angles[1], misses[0] / (misses[0] - misses[1]));
    rho = std::sin(angle);
    const double miss = (*this)(rho)-value;
    if (std::abs(miss) < close_enough) break;
    const std::size_t side = miss > 0 ? 1 : 0;
    if (side == last_side) misses[1 - side] /= 2;
    angles[side] = angle;
    misses[side] = miss;
    last_side = side;
  }
  return rho;
}

std::complex<double> PriceCurve::rho_for(std::complex<double> value) {
  return value.imag() == 0 ? rho_for(value.real()) : value / std::abs(value) * rho_for(std::abs(value));
}

}  // namespace gaussline
