// The papers' extensions to post-nonlinear and complex mixtures, in which the first Gaussianizers are to
// absorb the sensors' curves.
#include <fmt/format.h>

#include <numbers>

#include "common/live.hpp"
#include "gaussline/separator.hpp"
#include "scenes/radio_scene.hpp"
#include "scenes/stirred_scene.hpp"
#include "truth.hpp"

namespace gaussline::cli::paper {
namespace {

constexpr std::size_t kBentFrames = 65'536;

/// Planar.
struct KnownMixture {
  std::string name;
  std::size_t channels = 0;
  bool complex = false;
  std::vector<float> sources{};
  std::vector<float> linear{};
};

KnownMixture real_mixture(Random& random) {
  KnownMixture known{"2 Laplace, 2 uniform", 4, false,
                     source_pair(GeneralisedGaussian::laplace(), kBentFrames, random)};
  const std::vector<float> flat = source_pair(GeneralisedGaussian::uniform(), kBentFrames, random);
  known.sources.insert(known.sources.end(), flat.begin(), flat.end());
  known.linear.resize(known.sources.size());
  Mixer(4, random()).process(planar(known.sources, 4), planar(known.linear, 4));
  return known;
}

KnownMixture radio_mixture() {
  KnownMixture known{"4 transmitters", 8, true, std::vector<float>(8 * kBentFrames),
                     std::vector<float>(8 * kBentFrames)};
  RadioScene().render(planar(known.sources, 8), planar(known.linear, 8));
  // Four transmitters give I and Q a power of 2 each.
  for (float& sample : known.linear) sample /= std::numbers::sqrt2_v<float>;
  return known;
}

double bent_db(const KnownMixture& known, double bend, Model model) {
  std::vector<float> samples(known.linear.size());
  for (std::size_t k = 0; k < samples.size(); ++k) {
    samples[k] = static_cast<float>(StirredScene::reading(k / kBentFrames % StirredScene::kSources, bend,
                                                          StirredScene::kLevel * known.linear[k]));
  }
  const OutputView signal = planar(samples, known.channels);
  Separator({.channels = known.channels, .model = model, .complex = known.complex}).process(signal, signal);
  return separation_db(planar(known.sources, known.channels), signal, known.complex);
}

}  // namespace

Findings bent_mixtures(Random& random, Effort effort) {
  const std::vector<double> percents =
      effort.quick ? std::vector<double>{0, 100} : std::vector<double>{0, 25, 50, 75, 100};
  Table table{
      fmt::format(
          "Signal to distortion in dB, on {} frames, as each sensor is bent further by a curve of its own.\n"
          "The homomorphic model leaves the curves to the Gaussianizers, as the papers propose. They give\n"
          "no figures.",
          kBentFrames),
      {{"sources, model"}}};
  for (const double percent : percents) table.rows[0].push_back(fmt::format("{}%", percent));
  std::vector<LinePlot> plots;
  for (const KnownMixture& known : {real_mixture(random), radio_mixture()}) {
    LinePlot plot{"Sources: " + known.name, "Bend of the sensors, %", "Signal to distortion, dB"};
    for (const Model model : {Model::kLinear, Model::kHomomorphic, Model::kPostNonlinear}) {
      if (known.complex && model == Model::kPostNonlinear) continue;
      PlotLine line{model_names[static_cast<std::size_t>(model)], percents, {}};
      table.rows.push_back({known.name + ", " + line.label});
      for (const double percent : percents) {
        line.y.push_back(bent_db(known, percent / 100, model));
        table.rows.back().push_back(fmt::format("{:.1f}", line.y.back()));
      }
      plot.lines.push_back(std::move(line));
    }
    plots.push_back(std::move(plot));
  }
  return {{table}, plots};
}

}  // namespace gaussline::cli::paper
