#include "ica/rotation.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <numbers>
#include <numeric>
#include <vector>

#include "base/symmetric_eigen.hpp"
#include "ica/contrast_fit.hpp"
#include "ica/inverse_root.hpp"
#include "kernels/products.hpp"
#include "marginal/parzen.hpp"
#include "marginal/score_estimator.hpp"

namespace gaussline::batch {
namespace {

/// The first search has the lesser. Between the two, later ones have two turns for each output.
constexpr std::size_t kNarrowSearchTurns = 60;
constexpr std::size_t kWideSearchTurns = 200;
constexpr std::size_t kMostSearches = 3;
constexpr std::size_t kMostSuspects = 12;
/// In clarity times rows, which chance alone moves by about 1.
constexpr double kLeastGain = 1;
constexpr std::size_t kMostParzenTurns = 12;
/// With this many rows for each output, chance skew is too faint to mislead.
constexpr std::size_t kAmpleRows = 100;
/// The squared size of a step, in the estimate's own standard errors, at which each phase ends.
constexpr double kSearchSettled = 0.1;
constexpr double kParzenSettled = 0.05;
/// The same for a search, if one output makes the whole step.
constexpr double kOutputSettled = 0.3;
/// Newton's step leaves next to nothing of an error this size.
constexpr double kTableSettled = 100;
/// Keeps the step finite for two outputs that both look Gaussian.
constexpr double kLeastCurvature = 1e-3;

/// What a score's projection on the two smooth contrasts adds to the Gaussian score.
struct SmoothScore {
  float odd_weight = 0;
  float even_weight = 0;
  /// Its mean slope, and its variance, which is 0 for a Gaussian.
  double slope = 0;
  double clarity = 0;
};

class ContrastTotals {
 public:
  void add(const float* y, std::size_t count) {
    std::array<float, kBlockRows> unused;
    const ContrastSums block = kernels().contrast(y, 0, 0, unused.data(), kBlockRows);
    const auto padding = static_cast<double>(kBlockRows - count);  // even(0) is 1
    rows_ += static_cast<double>(count);
    odd_ += block.odd;
    even_ += block.even - padding;
    even_squared_ += block.even_squared - padding;
    even_times_odd_ += block.even_times_odd;
  }

  /// Skew whose clarity is under `chance` is mostly left out of the score.
  [[nodiscard]] SmoothScore score(double chance = 0) const {
    const ContrastFit fit(odd_ / rows_, even_ / rows_, even_squared_ / rows_, even_times_odd_ / rows_);
    const double skew = fit.even_weight * (odd_ / rows_ - fit.even_slope);
    const double even_weight = skew > 0 ? fit.even_weight * skew / (skew + chance) : 0;
    return {static_cast<float>(-fit.odd_weight), static_cast<float>(-even_weight),
            -fit.odd_weight * fit.odd_slope - even_weight * fit.even_slope, fit.clarity};
  }

 private:
  double rows_ = 0;
  double odd_ = 0;
  double even_ = 0;
  double even_squared_ = 0;
  double even_times_odd_ = 0;
};

/// Two outputs, turned by 45 degrees.
struct Pair {
  std::size_t i;
  std::size_t j;
  ContrastTotals sum{};
  ContrastTotals difference{};

  void add(const Matrix<float>& y, std::size_t count) {
    std::array<float, kBlockRows> mixed;
    for (const float sign : {1.0F, -1.0F}) {
      std::transform(y[i], y[i] + kBlockRows, y[j], mixed.begin(), [sign](float a, float b) {
        return (a + sign * b) * (std::numbers::sqrt2_v<float> / 2);
      });
      (sign > 0 ? sum : difference).add(mixed.data(), count);
    }
  }
};

class Turner {
 public:
  explicit Turner(Matrix<double>& rotation)
      : size_(rotation.rows()),
        rotation_(rotation),
        narrow_(size_, size_),
        y_(size_, kBlockRows),
        psi_(size_, kBlockRows),
        block_sums_(size_, size_),
        sums_(size_, size_),
        slopes_(size_),
        smooth_(size_) {}

  /// This and `turn_by_scores` take a step, and return its squared size in standard errors.
  double turn_by_contrasts(const WhiteBlocks& blocks, std::size_t rows, double chance) {
    std::vector<ContrastTotals> fits(size_);
    for_each_block(blocks, rows, [&](std::size_t count) {
      for (std::size_t i = 0; i < size_; ++i) fits[i].add(y_[i], count);
    });
    for (std::size_t i = 0; i < size_; ++i) {
      smooth_[i] = fits[i].score(chance);
      slopes_[i] = smooth_[i].slope;
    }
    return turn(blocks, rows, 1, false, [&](std::size_t i) {
      kernels().contrast(y_[i], smooth_[i].odd_weight, smooth_[i].even_weight, psi_[i], kBlockRows);
    });
  }

  /// Two sources mixed half and half give no gradient either. This tries the pairs of the least clear outputs
  /// at 45 degrees, and returns whether it turned any.
  bool leave_saddles(const WhiteBlocks& blocks, std::size_t rows) {
    std::vector<std::size_t> order(size_);
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, {}, [&](std::size_t i) { return smooth_[i].clarity; });
    std::vector<Pair> pairs;
    for (std::size_t a = 0; a < std::min(size_, kMostSuspects); ++a) {
      for (std::size_t b = 0; b < a; ++b) pairs.push_back({.i = order[a], .j = order[b]});
    }
    for_each_block(blocks, rows, [&](std::size_t count) {
      for (Pair& pair : pairs) pair.add(y_, count);
    });
    const auto gain = [&](const Pair& pair) {
      return pair.sum.score().clarity + pair.difference.score().clarity - smooth_[pair.i].clarity -
             smooth_[pair.j].clarity;
    };
    std::ranges::stable_sort(pairs, std::greater(), gain);
    std::vector<bool> turned(size_);
    for (const Pair& pair : pairs) {
      if (gain(pair) * static_cast<double>(rows) < kLeastGain || turned[pair.i] || turned[pair.j]) continue;
      turned[pair.i] = turned[pair.j] = true;
      for (std::size_t c = 0; c < size_; ++c) {
        const double first = rotation_[pair.i][c];
        rotation_[pair.i][c] = (first + rotation_[pair.j][c]) / std::numbers::sqrt2;
        rotation_[pair.j][c] = (first - rotation_[pair.j][c]) / std::numbers::sqrt2;
      }
    }
    return std::ranges::count(turned, true) > 0;
  }

  void fit_scores(const WhiteBlocks& blocks, std::size_t rows) {
    std::vector<Tally> tallies(size_);
    for_each_block(blocks, rows, [&](std::size_t count) {
      for (std::size_t i = 0; i < size_; ++i) kernels().bin(unit_grid(), y_[i], count, tallies[i]);
    });
    scores_.clear();
    for (std::size_t i = 0; i < size_; ++i) {
      BinValues counts;
      drain(tallies[i], counts);
      slopes_[i] = scores_.emplace_back(counts).information();
    }
  }

  double turn_by_scores(const WhiteBlocks& blocks, std::size_t rows, double damping) {
    return turn(blocks, rows, damping, true,
                [&](std::size_t i) { scores_[i].score(y_[i], 1, psi_[i], kBlockRows, 0); });
  }

 private:
  void for_each_block(const WhiteBlocks& blocks, std::size_t rows, auto visit) {
    narrow_.fill([&](std::size_t i, std::size_t j) { return rotation_[i][j]; });
    for (std::size_t first = 0; first < rows; first += kBlockRows) {
      multiply(y_, narrow_, blocks(first));
      visit(std::min(kBlockRows, rows - first));
    }
  }

  double turn(const WhiteBlocks& blocks, std::size_t rows, double damping, bool whole_scores, auto score) {
    const auto count = static_cast<double>(rows);
    sums_.clear();
    for_each_block(blocks, rows, [&](std::size_t /*count*/) {
      for (std::size_t i = 0; i < size_; ++i) score(i);
      dots(block_sums_, psi_, y_);
      sums_.fill([&](std::size_t i, std::size_t j) { return sums_[i][j] + block_sums_[i][j]; });
    });
    Matrix<double> step(size_, size_);
    step.fill([&](std::size_t i, std::size_t j) {
      return i == j ? damping * std::max(slopes_[i] - sums_[i][i] / count, kLeastCurvature)
                    : -sums_[i][j] / count;
    });
    std::vector<double> weights(size_, 1);
    for (std::size_t i = 0; i < size_ && whole_scores; ++i) weights[i] = 1 / (1 + slopes_[i]);
    step.fill([&](std::size_t i, std::size_t j) { return weights[i] * step[i][j]; });
    double squared_size = 0;
    for (std::size_t i = 0; i < size_; ++i) {
      for (std::size_t j = 0; j < i; ++j)
        squared_size += count * damping * std::pow(step[i][j] - step[j][i], 2) /
                        (weights[i] * step[i][i] + weights[j] * step[j][j]);
    }
    if (!orthonormalise(step)) return 0;
    const Matrix<double> before = rotation_;
    multiply(rotation_, step, before);
    return 2 * squared_size / static_cast<double>(size_ * (size_ - 1));
  }

  std::size_t size_;
  Matrix<double>& rotation_;
  Matrix<float> narrow_;
  Matrix<float> y_;
  Matrix<float> psi_;
  Matrix<float> block_sums_;
  Matrix<double> sums_;
  /// E psi'.
  std::vector<double> slopes_;
  std::vector<SmoothScore> smooth_;
  std::vector<ScoreEstimator> scores_;
};

WhiteBlocks blocks_of(const Matrix<float>& sample) {
  return [&sample](std::size_t first) { return sample.from(0, first); };
}

/// Where the columns cannot be made independent the curvature is understated, so a step that grows is damped.
std::size_t turn_until(double settled, auto turn) {
  double damping = 1;
  double last = std::numeric_limits<double>::infinity();
  std::size_t turns = 0;
  for (; turns < kMostParzenTurns && last > settled; ++turns) {
    const double size = turn(damping);
    if (size > last) damping *= 2;
    last = size;
  }
  return turns;
}

}  // namespace

bool orthonormalise(Matrix<double>& matrix) {
  const std::size_t size = matrix.rows();
  Matrix<double> square(size, size);
  dots(square, matrix, matrix);
  SymmetricEigen eigen(size);
  if (!eigen.compute(square) || !(eigen.values().back() > 1e-14 * eigen.values().front())) return false;
  Matrix<double> root(size, size);
  inverse_root(eigen, square, root);
  multiply(square, root, matrix);
  matrix = square;
  return true;
}

Convergence fit_rotation(Matrix<double>& rotation, const Matrix<float>& sample, std::size_t rows) {
  Convergence result;
  if (rotation.rows() < 2) return result;
  Turner turner(rotation);
  const WhiteBlocks blocks = blocks_of(sample);
  const std::size_t outputs = rotation.rows();
  // A step's size is a mean over all pairs, which would hide a few mixed outputs among many.
  const double settled = std::min(kSearchSettled, kOutputSettled / static_cast<double>(outputs));
  const auto search = [&](double chance, std::size_t most_turns) {
    // Steps are small near a saddle too, but there they grow.
    double last = 0;
    result.converged = false;
    for (std::size_t turns = 0; turns < most_turns && !result.converged; ++turns, ++result.turns) {
      const double size = turner.turn_by_contrasts(blocks, rows, chance);
      result.converged = size < settled && size <= last;
      last = size;
    }
  };
  // Free to turn among n outputs, any of them finds a skew of clarity about n / rows that is not there, and
  // chasing that hides symmetric sources. So once the skewed ones have had a search, such skew is doubted.
  search(0, kNarrowSearchTurns);
  for (std::size_t searches = 1; searches < kMostSearches; ++searches) {
    const bool misled = searches == 1 && rows < kAmpleRows * outputs;
    if (!turner.leave_saddles(blocks, rows) && result.converged && !misled) break;
    search(static_cast<double>(outputs) / static_cast<double>(rows),
           std::clamp(2 * outputs, kNarrowSearchTurns, kWideSearchTurns));
  }
  result.turns += turn_until(kParzenSettled, [&](double damping) {
    turner.fit_scores(blocks, rows);
    return turner.turn_by_scores(blocks, rows, damping);
  });
  return result;
}

std::size_t refine_rotation(Matrix<double>& rotation, const Matrix<float>& sample, const WhiteBlocks& table,
                            std::size_t rows) {
  if (rotation.rows() < 2) return 0;
  Turner turner(rotation);
  return turn_until(kTableSettled, [&](double damping) {
    turner.fit_scores(blocks_of(sample), sample.columns());
    return turner.turn_by_scores(table, rows, damping);
  });
}

}  // namespace gaussline::batch
