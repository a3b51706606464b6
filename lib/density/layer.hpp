// Gaussianize each channel, then whiten: z = W h(x). One layer is the paper's eq. 4, a chain of them is a
// flow, and a weighted sum of flows is a mixture.
#pragma once

#include <cstddef>
#include <vector>

#include "base/matrix.hpp"
#include "density/cell_map.hpp"
#include "state/archive.hpp"

namespace gaussline::joint {

/// The most frames that pass through a layer at a time.
inline constexpr std::size_t kRun = 256;

struct Layer {
  explicit Layer(std::size_t channels)
      : maps(channels),
        whitening(channels, channels),
        precision(channels, channels),
        usual_log_slopes(channels) {}

  [[nodiscard]] std::size_t channels() const noexcept { return maps.size(); }
  /// Takes z back to x, in place: a row a channel. It allocates.
  void invert(Matrix<double>& frames) const;
  void serialize(Archive& archive) { archive(maps, whitening, precision, usual_log_slopes, log_determinant); }

  std::vector<CellMap> maps;
  Matrix<float> whitening;
  /// W'W
  Matrix<float> precision;
  /// The means of log h' over the frames that it was fitted to.
  std::vector<float> usual_log_slopes;
  /// Of W.
  float log_determinant = 0;
};

struct Flow {
  float log_weight = 0;
  std::vector<Layer> layers{};
};

using Mixture = std::vector<Flow>;

void serialize_mixture(Archive& archive, Mixture& mixture, std::size_t channels);

}  // namespace gaussline::joint
