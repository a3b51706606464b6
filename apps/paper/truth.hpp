// The known distributions that the experiments draw from, and the yardsticks that they measure by.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "experiment.hpp"
#include "gaussline/frames.hpp"

namespace gaussline::cli::paper {

/// A density proportional to exp(-|x / scale|^order), with unit variance.
class GeneralisedGaussian {
 public:
  /// 1 is Laplace, 2 is Gaussian, and infinity is uniform.
  explicit GeneralisedGaussian(double order);
  [[nodiscard]] static GeneralisedGaussian laplace();
  [[nodiscard]] static GeneralisedGaussian uniform();

  [[nodiscard]] std::vector<double> draw(std::size_t count, Random& random) const;
  [[nodiscard]] double pdf(double x) const;
  /// Kullback-Leibler, in nats, from this density to the Parzen estimate.
  [[nodiscard]] double divergence(std::span<const double> samples, double kernel_size) const;

 private:
  struct Node {
    double x;
    double weight;
  };

  double order_;
  double scale_;
  /// A quadrature rule for means under the density.
  std::vector<Node> nodes_;
};

/// Eq. 6, exactly.
[[nodiscard]] double parzen_log_density(std::span<const double> samples, double kernel_size, double x);

class Mean {
 public:
  void add(double value) noexcept;
  [[nodiscard]] double value() const noexcept { return sum_ / count_; }
  /// Of one value.
  [[nodiscard]] double deviation() const noexcept;

 private:
  double count_ = 0;
  double sum_ = 0;
  double squares_ = 0;
};

/// Two independent sources, planar.
[[nodiscard]] std::vector<float> source_pair(const GeneralisedGaussian& shape, std::size_t frames,
                                             Random& random);
[[nodiscard]] std::vector<float> turned_pair(const std::vector<float>& pair, double degrees);

/// The mean of the sources' signal-to-distortion ratios in their outputs, over the second half.
[[nodiscard]] double separation_db(InputView sources, InputView outputs, bool complex = false);

}  // namespace gaussline::cli::paper
