#include "density/layer.hpp"

#include "base/cholesky.hpp"
#include "gaussline/density.hpp"
#include "kernels/products.hpp"

namespace gaussline::joint {

void Layer::invert(Matrix<double>& frames) const {
  Matrix<double> transposed(channels(), channels());
  transposed.fill([this](std::size_t i, std::size_t j) { return whitening[j][i]; });
  Matrix<double> factor(channels(), channels());
  dots(factor, transposed, transposed);
  factor_positive(factor, channels());
  Matrix<double> pulled(channels(), frames.columns());
  multiply(pulled, transposed, frames);
  std::vector<double> y(channels());
  for (std::size_t t = 0; t < frames.columns(); ++t) {
    for (std::size_t c = 0; c < y.size(); ++c) y[c] = pulled[c][t];
    solve_factored(factor, y);
    for (std::size_t c = 0; c < y.size(); ++c) frames[c][t] = joint::invert(maps[c], y[c]);
  }
}

void serialize_mixture(Archive& archive, Mixture& mixture, std::size_t channels) {
  archive.resize(mixture, channels > kMaxRefinedChannels ? 0 : kMaxComponents);
  for (Flow& flow : mixture) {
    std::size_t layers = flow.layers.size();
    archive(flow.log_weight);
    archive.within(layers, 1, kMaxLayers + 1);
    for (std::size_t k = 0; k < layers; ++k) {
      // One at a time, so that a short file cannot claim much memory.
      if (archive.loading()) flow.layers.emplace_back(channels);
      archive(flow.layers[k]);
    }
  }
}

}  // namespace gaussline::joint
