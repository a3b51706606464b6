// Fig. 5: Gaussianize each channel, then take principal components. If the outputs were independent, their
// squares would be uncorrelated too.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "gaussline/gaussianizer.hpp"
#include "gaussline/whitener.hpp"
#include "scenes/scene.hpp"
#include "truth.hpp"

namespace gaussline::cli::paper {
namespace {

constexpr std::size_t kHomomorphicFrames = 65'536;

/// Learns from all of the signal, then applies that to it.
void fit_and_apply(auto stage, OutputView signal) {
  std::vector<float> unused(signal.frames() * signal.channels());
  stage.process(signal, planar(unused, signal.channels()));
  stage.freeze();
  stage.process(signal, signal);
}

double correlation_of(OutputView pair) {
  standardise(pair);
  Mean product;
  for (std::size_t t = 0; t < pair.frames(); ++t) product.add(pair(t, 0) * pair(t, 1));
  return product.value();
}

/// The second sensor is nearer to the first than a right angle, so that there are principal axes to find.
std::vector<float> heard_at(const std::vector<float>& sources, double degrees) {
  std::vector<float> heard = turned_pair(sources, degrees);
  std::copy_n(turned_pair(sources, degrees + 60).begin(), kHomomorphicFrames, &heard[kHomomorphicFrames]);
  return heard;
}

}  // namespace

Findings homomorphic_ica(Random& random, Effort effort) {
  Table table{
      fmt::format(
          "Two sources reach two sensors, 60 degrees apart, that read x + x^3. The paper takes the\n"
          "outputs to be independent. These are the largest correlations over all turns of the sensors,\n"
          "on {} frames; chance alone gives about {:.3f}.",
          kHomomorphicFrames, 2 / std::sqrt(kHomomorphicFrames)),
      {{"sources", "of the outputs", "of their squares"}}};
  LinePlot plot{"Dependence left by Gaussianizing and whitening", "Turn of the sensors, degrees",
                "Correlation of the outputs' squares"};
  for (const auto& [name, shape] :
       {std::pair{"Gaussian", GeneralisedGaussian(2)}, std::pair{"Laplace", GeneralisedGaussian::laplace()},
        std::pair{"uniform", GeneralisedGaussian::uniform()}}) {
    const std::vector<float> sources = source_pair(shape, kHomomorphicFrames, random);
    PlotLine line{fmt::format("{} sources", name), {}, {}};
    double of_outputs = 0;
    double of_squares = 0;
    for (int degrees = 0; degrees <= 90; degrees += effort.quick ? 60 : 5) {
      std::vector<float> samples = heard_at(sources, degrees);
      const OutputView signal = planar(samples, 2);
      for (float& sample : samples) sample += sample * sample * sample;
      fit_and_apply(Gaussianizer({.channels = 2, .window_frames = kHomomorphicFrames}), signal);
      fit_and_apply(
          Whitener(
              {.channels = 2, .window_frames = 2 * kHomomorphicFrames, .form = WhiteningForm::kPrincipal}),
          signal);
      of_outputs = std::max(of_outputs, std::abs(correlation_of(signal)));
      for (float& sample : samples) sample *= sample;
      line.x.push_back(degrees);
      line.y.push_back(correlation_of(signal));
      of_squares = std::max(of_squares, std::abs(line.y.back()));
    }
    table.rows.push_back({name, fmt::format("{:.3f}", of_outputs), fmt::format("{:.3f}", of_squares)});
    plot.lines.push_back(std::move(line));
  }
  return {{table}, {plot}};
}

}  // namespace gaussline::cli::paper
