#include "truth.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>

#include "scenes/scene.hpp"

namespace gaussline::cli::paper {

GeneralisedGaussian::GeneralisedGaussian(double order)
    : order_(order), scale_(std::sqrt(3 * std::tgamma(1 + 1 / order) / std::tgamma(1 + 3 / order))) {
  // The midpoint rule on an asinh axis, out to where the density is e^-16 of its peak.
  constexpr int kNodes = 96;
  const double step = 2 * std::asinh(scale_ * std::pow(16, 1 / order)) / kNodes;
  double total = 0;
  for (int k = 0; k < kNodes; ++k) {
    const double t = step * (k + 0.5 - kNodes / 2.0);
    nodes_.push_back({std::sinh(t), std::cosh(t) * pdf(std::sinh(t))});
    total += nodes_.back().weight;
  }
  for (Node& node : nodes_) node.weight /= total;
}

GeneralisedGaussian GeneralisedGaussian::laplace() { return GeneralisedGaussian(1); }
GeneralisedGaussian GeneralisedGaussian::uniform() {
  return GeneralisedGaussian(std::numeric_limits<double>::infinity());
}

// Every member of the family is a mixture of uniform distributions about 0.
std::vector<double> GeneralisedGaussian::draw(std::size_t count, Random& random) const {
  std::gamma_distribution<double> width(1 + 1 / order_);
  std::uniform_real_distribution<double> place(-scale_, scale_);
  std::vector<double> samples(count);
  for (double& sample : samples) {
    sample = place(random);
    sample *= std::pow(width(random), 1 / order_);
  }
  return samples;
}

double GeneralisedGaussian::pdf(double x) const {
  return std::exp(-std::pow(std::abs(x) / scale_, order_)) / (2 * scale_ * std::tgamma(1 + 1 / order_));
}

double GeneralisedGaussian::divergence(std::span<const double> samples, double kernel_size) const {
  double sum = 0;
  for (const Node& node : nodes_)
    sum += node.weight * (std::log(pdf(node.x)) - parzen_log_density(samples, kernel_size, node.x));
  return sum;
}

double parzen_log_density(std::span<const double> samples, double kernel_size, double x) {
  const double sharpness = 0.5 / (kernel_size * kernel_size);
  const auto exponent = [&](double sample) { return sharpness * (x - sample) * (x - sample); };
  // Weights relative to the nearest sample's do not underflow.
  double nearest = std::numeric_limits<double>::infinity();
  for (const double sample : samples) nearest = std::min(nearest, exponent(sample));
  double mass = 0;
  for (const double sample : samples) {
    if (const double excess = exponent(sample) - nearest; excess < 20) mass += std::exp(-excess);
  }
  return std::log(mass / static_cast<double>(samples.size()) * std::sqrt(sharpness / std::numbers::pi)) -
         nearest;
}

void Mean::add(double value) noexcept {
  ++count_;
  sum_ += value;
  squares_ += value * value;
}

double Mean::deviation() const noexcept {
  return std::sqrt(std::max(0.0, squares_ - sum_ * value()) / (count_ - 1));
}

std::vector<float> source_pair(const GeneralisedGaussian& shape, std::size_t frames, Random& random) {
  const std::vector<double> samples = shape.draw(2 * frames, random);
  return {samples.begin(), samples.end()};
}

std::vector<float> turned_pair(const std::vector<float>& pair, double degrees) {
  const double cosine = std::cos(degrees * std::numbers::pi / 180);
  const double sine = std::sin(degrees * std::numbers::pi / 180);
  const std::size_t frames = pair.size() / 2;
  std::vector<float> turned(pair.size());
  for (std::size_t t = 0; t < frames; ++t) {
    turned[t] = static_cast<float>(cosine * pair[t] - sine * pair[frames + t]);
    turned[frames + t] = static_cast<float>(sine * pair[t] + cosine * pair[frames + t]);
  }
  return turned;
}

double separation_db(InputView sources, InputView outputs, bool complex) {
  const std::size_t half = sources.frames() / 2;
  SeparationScore score(sources.channels() / (complex ? 2 : 1), complex);
  score.add(sources.slice(half, half), outputs.slice(half, half));
  Mean db;
  for (const SourceMatch& match : score.paired()) db.add(match.db);
  return db.value();
}

}  // namespace gaussline::cli::paper
