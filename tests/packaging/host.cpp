// A host with an Eigen of its own, which catches the library's exceptions. It then does to raw floats what
// the Gaussianizer plug-in should.
#include <Eigen/Cholesky>
#include <cstdio>
#include <gaussline/gaussline.hpp>
#include <gaussline/level_guard.hpp>

namespace {

bool catches_a_bad_state() {
  try {
    static_cast<void>(gaussline::Whitener::load({}));
  } catch (const gaussline::StateError&) {
    return true;
  }
  return false;
}

/// The prediction solves the same kind of system as the host.
bool shares_no_eigen() {
  const Eigen::MatrixXd twice = 2 * Eigen::MatrixXd::Identity(9, 9);
  const double half = twice.ldlt().solve(Eigen::VectorXd::Ones(9))(8);
  const std::vector rho{half, half * half};
  const auto model = gaussline::SignalModel::standard(gaussline::StandardMarginal::kGaussian, rho);
  return std::abs(model.predict(gaussline::parse_device("fir:1,1")).levels.power - 3) < 0.05;
}

}  // namespace

int main() {
  if (!catches_a_bad_state() || !shares_no_eigen()) return 1;
  gaussline::Gaussianizer gaussianizer({.channels = 1});
  gaussline::LevelGuard guard(1, 48'000);
  const auto limits = gaussline::LevelLimits::for_gaussianizer();
  for (float x = 0, y = 0; std::fread(&x, sizeof x, 1, stdin) == 1; std::fwrite(&y, sizeof y, 1, stdout)) {
    gaussianizer.process(gaussline::planar(&x, 1, 1), gaussline::planar(&y, 1, 1));
    guard.process(gaussline::planar(&x, 1, 1), gaussline::planar(&y, 1, 1), limits);
  }
}
