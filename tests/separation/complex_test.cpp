// Antenna arrays with known transmitters.
#include <gtest/gtest.h>

#include <cmath>
#include <complex>
#include <string_view>

#include "gaussline/separator.hpp"
#include "support/measures.hpp"

namespace gaussline::test {
namespace {

using Complex = std::complex<double>;

Complex at(const Signal& x, std::size_t signal, std::size_t t) {
  return {x[2 * signal][t], x[2 * signal + 1][t]};
}

/// 'b' is BPSK, 'q' QPSK, 'm' 16-QAM, and 'p' circular and peaky. The k-th turns by k `offset` radians a
/// frame.
Signal transmitters(std::string_view kinds, double offset, Random& random) {
  Signal s(2 * kinds.size(), 24576);
  const auto level = [&](std::uint64_t count) { return 2.0 * (random.next() % count) + 1 - count; };
  for (std::size_t k = 0; k < kinds.size(); ++k) {
    for (std::size_t t = 0; t < s.frames; ++t) {
      Complex z = level(2);
      if (kinds[k] == 'q') z += Complex(0, level(2));
      if (kinds[k] == 'm') z = Complex{level(4), level(4)} / 3.0;
      if (kinds[k] == 'p') z = Complex{random.normal(), random.normal()} * std::log(random.uniform());
      z = z * std::polar(1.0, offset * k * t) + 0.05 * Complex{random.normal(), random.normal()};
      s[2 * k][t] = static_cast<float>(z.real());
      s[2 * k + 1][t] = static_cast<float>(z.imag());
    }
  }
  return s;
}

Signal at_antennas(const Signal& s, std::size_t antennas) {
  Table matrix(2 * antennas, std::vector<double>(s.channels));
  for (std::size_t a = 0; a < antennas; ++a) {
    for (std::size_t k = 0; k < s.channels / 2; ++k) {
      const Complex gain = std::polar(1 + 0.2 * a, (1.1 * k - 1.3) * a + 0.7 * k);
      matrix[2 * a][2 * k] = matrix[2 * a + 1][2 * k + 1] = gain.real();
      matrix[2 * a + 1][2 * k] = gain.imag();
      matrix[2 * a][2 * k + 1] = -gain.imag();
    }
  }
  return mix(matrix, s);
}

/// The worst source's figure. One complex gain serves the whole second half, so a moving phase is an error.
double complex_db(const Signal& y, const Signal& s) {
  double worst = 1;
  for (std::size_t k = 0; k < s.channels / 2; ++k) {
    double best = 0;
    for (std::size_t i = 0; i < y.channels / 2; ++i) {
      Complex product;
      double output_power = 1e-30;
      double source_power = 0;
      for (std::size_t t = s.frames / 2; t < s.frames; ++t) {
        product += at(y, i, t) * std::conj(at(s, k, t));
        output_power += std::norm(at(y, i, t));
        source_power += std::norm(at(s, k, t));
      }
      best = std::max(best, std::norm(product) / (output_power * source_power));
    }
    worst = std::min(worst, best);
  }
  return 10 * std::log10(worst / (1 - worst));
}

TEST(ComplexSeparation, HoldsCircularAndNonCircularSourcesAtASteadyPhase) {
  Random random(1);
  for (const std::string_view kinds : {"qqmp", "bbb", "bbqm"}) {
    for (const double offset : {0.0, 1e-4, 7e-3}) {
      const Signal s = transmitters(kinds, offset, random);
      Separator separator({.channels = s.channels, .complex = true});
      EXPECT_GT(complex_db(through(separator, at_antennas(s, kinds.size())), s), 28) << kinds << offset;
      EXPECT_TRUE(separator.status().separated) << kinds << offset;
    }
  }
}

TEST(ComplexSeparation, LeavesSpareAntennasSpareAndRemovesIAndQTogether) {
  Random random(2);
  Signal s = transmitters("qm", 1e-3, random);
  const Signal x = at_antennas(s, 3);
  Separator separator({.channels = 6, .complex = true});
  const Signal y = through(separator, x);
  EXPECT_GT(complex_db(y, s), 30);
  EXPECT_EQ(separator.status().rank, 4U);
  separator.freeze();
  separator.remove(std::array<std::size_t, 2>{0, 3});
  const Signal rest = through(separator, x);
  EXPECT_LT(covariance(rest[0], rest[0]), 1e-4);
}

TEST(ComplexSeparation, TheHomomorphicModelWhitensBentIAndQ) {
  Random random(3);
  Signal x = at_antennas(transmitters("pp", 1e-2, random), 2);
  for (float& sample : x[1]) sample = sample * sample * sample;
  Separator separator({.channels = 4, .model = Model::kHomomorphic, .complex = true});
  const Signal y = through(separator, x).slice(12288, 12288);
  EXPECT_NEAR(covariance(y[0], y[0]) + covariance(y[1], y[1]), 2, 0.2);
  EXPECT_NEAR(covariance(y[0], y[2]) + covariance(y[1], y[3]), 0, 0.2);
  EXPECT_NEAR(covariance(y[1], y[2]) - covariance(y[0], y[3]), 0, 0.2);
}

TEST(ComplexSeparation, TakesStandardComplexSamplesInPairsOnly) {
  std::vector<std::complex<float>> samples{{1, 2}, {3, 4}};
  EXPECT_EQ(interleaved(samples.data(), 1, 2)(0, 3), 4);
  EXPECT_THROW(Separator({.channels = 3, .complex = true}), std::invalid_argument);
}

}  // namespace
}  // namespace gaussline::test
