#include "gaussline/paper_topology.hpp"

#include <cmath>
#include <numbers>
#include <tuple>
#include <utility>

#include "base/require.hpp"
#include "base/strided.hpp"
#include "base/symmetric_eigen.hpp"
#include "gaussline/gaussianizer.hpp"
#include "gaussline/whitener.hpp"
#include "ica/complex_form.hpp"
#include "ica/inverse_root.hpp"
#include "kernels/products.hpp"

namespace gaussline {
namespace {

/// In radians.
constexpr float kFinestTurn = 2e-3F;

OutputView whole_view(Matrix<float>& signals) {
  return view_of<float>(signals, signals.columns(), signals.rows());
}

/// Learns from the whole signal, then applies the result to it.
Matrix<float> through_frozen(auto& stage, InputView in) {
  Matrix<float> out(in.channels(), in.frames());
  stage.process(in, whole_view(out));
  stage.freeze();
  stage.process(in, whole_view(out));
  return out;
}

Matrix<float> whitened_whole(InputView in) {
  Whitener whitener({.channels = in.channels(), .window_frames = 2 * in.frames()});
  return through_frozen(whitener, in);
}

/// For one R1: h(R1 z), the best R2' by Procrustes, and the cost less its constant E |x|^2.
struct TopologyPoint {
  TopologyPoint(const Matrix<float>& x, Matrix<float> turned, const Gaussianizer& sources)
      : turned_z(std::move(turned)), projected(x.rows(), x.columns()), back(x.rows(), x.rows()) {
    std::ignore = sources.inverse(whole_view(turned_z), whole_view(projected));
    const std::size_t n = x.rows();
    Matrix<float> sums(n, n);
    dots(sums, projected, x);
    Matrix<double> cross(n, n);
    cross.fill([&](std::size_t i, std::size_t j) { return sums[i][j] / static_cast<double>(x.columns()); });
    Matrix<double> square(n, n);
    dots(square, cross, cross);
    SymmetricEigen eigen(n);
    require(eigen.compute(square) && eigen.values().back() > 1e-12,
            "the channels must be linearly independent");
    Matrix<double> root(n, n);
    inverse_root(eigen, square, root);
    multiply(square, root, cross);
    back.fill([&](std::size_t i, std::size_t j) { return square[i][j]; });
    dots(sums, projected, projected);
    for (std::size_t i = 0; i < n; ++i)
      cost += sums[i][i] / static_cast<double>(x.columns()) - 2 * std::sqrt(eigen.values()[i]);
  }

  Matrix<float> turned_z;
  Matrix<float> projected;
  Matrix<float> back;
  double cost = 0;
};

/// Tries a turn of R1 each way in every plane. False if none helps.
bool sweep_planes(TopologyPoint& best, float angle, const Matrix<float>& x, const Gaussianizer& sources) {
  const double before = best.cost;
  for (std::size_t i = 1; i < x.rows(); ++i) {
    for (std::size_t j = 0; j < i; ++j) {
      for (const float turn : {angle, -angle}) {
        Matrix<float> turned = best.turned_z;
        turn_phase(turned[i], turned[j], x.columns(), std::cos(turn), std::sin(turn));
        if (TopologyPoint tried(x, std::move(turned), sources); tried.cost < best.cost)
          best = std::move(tried);
      }
    }
  }
  return best.cost < before - 1e-5;
}

}  // namespace

PaperTopologyFit fit_paper_topology(InputView mixture, InputView examples) {
  const std::size_t n = mixture.channels();
  require_within("channels", n, 2, 8);
  require(examples.channels() == n, "give an example of each source");
  for (const InputView& signals : {mixture, examples})
    require_within("frames", signals.frames(), 1024, 1 << 20);

  Gaussianizer sources({.channels = n, .window_frames = examples.frames()});
  Matrix<float> standard = whitened_whole(examples);
  through_frozen(sources, whole_view(standard));
  Matrix<float> x = whitened_whole(mixture);
  Gaussianizer gaussianizer({.channels = n, .window_frames = mixture.frames()});
  Matrix<float> gaussian = through_frozen(gaussianizer, whole_view(x));

  TopologyPoint best(x, whitened_whole(whole_view(gaussian)), sources);
  for (float angle = std::numbers::pi_v<float> / 4; angle > kFinestTurn;) {
    if (!sweep_planes(best, angle, x, sources)) angle /= 2;
  }
  Matrix<float> y(n, mixture.frames());
  multiply(y, best.back, x);
  const std::vector<double> rotated = y.to_vector();
  const std::vector<double> projected = best.projected.to_vector();
  return {{rotated.begin(), rotated.end()},
          {projected.begin(), projected.end()},
          best.cost + static_cast<double>(n)};
}

}  // namespace gaussline
