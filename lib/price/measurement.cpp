#include "gaussline/measurement.hpp"

#include <algorithm>
#include <cmath>
#include <stdexcept>

#include "base/require.hpp"
#include "dsp/fft.hpp"
#include "gaussline/price.hpp"
#include "price/linear_fit.hpp"
#include "price/quadrature.hpp"
#include "price/spectra.hpp"

namespace gaussline {
namespace {

using Complex = std::complex<double>;
constexpr std::size_t kMeasuredRun = 4096;

/// Welch's estimate. liquid-dsp's own keeps its sums in floats, which a long recording would saturate.
class Welch {
 public:
  explicit Welch(std::size_t lags)
      : window_(hann_window(lags)), frame_(transform_size(lags)), fft_(frame_.size()), sums_(frame_.size()) {}

  void add(Complex sample) {
    waiting_.push_back(sample);
    if (waiting_.size() < window_.size()) return;
    for (std::size_t t = 0; t < window_.size(); ++t) frame_[t] = waiting_[t] * window_[t];
    const std::span<const Complex> transform = fft_.forward(frame_);
    for (std::size_t k = 0; k < sums_.size(); ++k) sums_[k] += std::norm(transform[k]);
    // Hann windows' squares add up evenly at a hop of a third or less.
    const std::size_t hop = std::max<std::size_t>((window_.size() + 1) / 4, 1);
    waiting_.erase(waiting_.begin(), waiting_.begin() + static_cast<std::ptrdiff_t>(hop));
    ++frames_;
  }

  [[nodiscard]] Spectrum spectrum(bool iq) const {
    Values densities = sums_;
    for (double& density : densities) density /= std::max(frames_, 1.0);
    return arrange_spectrum(densities, iq);
  }

 private:
  Values window_;
  std::vector<Complex> waiting_;
  std::vector<Complex> frame_;
  Fft fft_;
  Values sums_;
  double frames_ = 0;
};

/// The mean of y(t + lag) conj y(t), over the pairs that have neither missing.
class LagMeans {
 public:
  LagMeans(std::size_t lags, bool iq) : lags_(lags), iq_(iq), sums_(lags + 1), pairs_(lags + 1) {
    for (Values& row : rows_) row.resize(lags);
  }

  void add(Complex sample, bool present) {
    rows_[0].push_back(sample.real());
    rows_[1].push_back(sample.imag());
    rows_[2].push_back(present ? 1 : 0);
    if (rows_[0].size() == lags_ + kMeasuredRun) take_in();
  }

  LagSeries finish() {
    take_in();
    for (std::size_t lag = 0; lag <= lags_; ++lag) sums_[lag] /= std::max(pairs_[lag], 1.0);
    return sums_;
  }

 private:
  void take_in() {
    const bool complete = std::ranges::find(rows_[2], 0) == rows_[2].end();
    for (std::size_t lag = 0; lag <= lags_; ++lag) {
      const auto dot = [&](std::size_t now, std::size_t past) {
        return sum_of_products(std::span(rows_[now]).subspan(lags_),
                               std::span(rows_[past]).subspan(lags_ - lag));
      };
      sums_[lag] += iq_ ? Complex(dot(0, 0) + dot(1, 1), dot(1, 0) - dot(0, 1)) : dot(0, 0);
      pairs_[lag] += complete ? static_cast<double>(rows_[2].size() - lags_) : dot(2, 2);
    }
    for (Values& row : rows_) row.erase(row.begin(), row.end() - static_cast<std::ptrdiff_t>(lags_));
  }

  std::size_t lags_;
  bool iq_;
  /// The real parts, the imaginary parts and whether each is present, after `lags_` of history.
  std::array<Values, 3> rows_;
  LagSeries sums_;
  Values pairs_;
};

/// One frame of a run. For IQ `taps` is null and `input` is set.
struct Observed {
  bool present;
  const double* taps;
  Complex input;
  Complex output;
};

void observe_iq(const Device& device, InputView block, const auto& visit) {
  Values envelopes(block.frames());
  for (std::size_t t = 0; t < block.frames(); ++t) {
    const double power = std::norm(Complex(block(t, 0), block(t, 1)));
    envelopes[t] = std::isfinite(power) ? std::sqrt(power) : 0;
  }
  const std::vector<Complex> outputs = device.run_envelopes(envelopes);
  for (std::size_t t = 0; t < block.frames(); ++t) {
    const Complex input = envelopes[t] > 0 ? Complex(block(t, 0), block(t, 1)) : 0;
    visit(Observed{std::isfinite(block(t, 0)) && std::isfinite(block(t, 1)), nullptr, input,
                   envelopes[t] > 0 ? outputs[t] * input / envelopes[t] : 0});
  }
}

/// `line` holds the taps since the last missing sample.
void observe_real(const Device& device, InputView block, Values& line, const auto& visit) {
  for (std::size_t t = 0; t < block.frames();) {
    for (; t < block.frames() && std::isfinite(block(t, 0)); ++t) line.push_back(block(t, 0));
    const Values outputs = device.run(line);
    for (std::size_t k = 0; k < outputs.size(); ++k) visit(Observed{true, &line[k], 0, outputs[k]});
    line.erase(line.begin(), line.begin() + static_cast<std::ptrdiff_t>(outputs.size()));
    if (t == block.frames()) break;
    for (std::size_t lost = 0; lost <= line.size(); ++lost) visit(Observed{false, nullptr, 0, 0});
    line.clear();
    ++t;
  }
}

/// Returns whether the recording is IQ.
bool observe(const Device& device, const Replay& replay, const auto& visit) {
  Values line;
  bool iq = false;
  replay([&](InputView block) {
    require_within("the channels to measure", block.channels(), 1, 2);
    iq = block.channels() == 2;
    for (std::size_t first = 0; first < block.frames(); first += kMeasuredRun) {
      const InputView run = block.slice(first, std::min(kMeasuredRun, block.frames() - first));
      iq ? observe_iq(device, run, visit) : observe_real(device, run, line, visit);
    }
  });
  return iq;
}

}  // namespace

Response measure(const Device& device, std::size_t lags, const Replay& replay) {
  require_within("lags", lags, 0, kMaxLags);
  LinearFit fit(device.taps());
  double count = 0;
  double input_energy = 0;
  Complex cross = 0;
  const bool iq = observe(device, replay, [&](const Observed& frame) {
    if (!frame.present) return;
    if (frame.taps != nullptr) fit.add(frame.taps, frame.output.real(), 1);
    count += 1;
    input_energy += std::norm(frame.input);
    cross += frame.output * std::conj(frame.input);
  });
  if (count == 0) throw std::domain_error("the recording has too few samples in a row to run the device");
  const LinearPart linear = iq ? LinearPart{.input_variance = input_energy / count} : fit.solve();
  const Complex gain = iq && input_energy > 0 ? cross / input_energy : linear.gain;

  Welch output(lags);
  Welch distortion(lags);
  LagMeans means(lags, iq);
  double distortion_energy = 0;
  observe(device, replay, [&](const Observed& frame) {
    means.add(frame.output, frame.present);
    const Complex rest = frame.taps != nullptr ? linear.distortion(frame.taps, frame.output.real())
                                               : frame.output - gain * frame.input;
    distortion_energy += std::norm(rest);
    output.add(frame.present ? frame.output - linear.output_mean : 0);
    distortion.add(rest);
  });
  Response response{
      levels_from(linear.output_mean, gain, iq, linear.input_variance, distortion_energy / count),
      {},
      {},
      output.spectrum(iq),
      distortion.spectrum(iq)};
  if (response.levels.distortion_power == 0) std::ranges::fill(response.distortion_spectrum.density, 0);
  for (const Complex& mean : means.finish()) {
    response.autocorrelation.push_back(mean.real());
    if (iq) response.autocorrelation_imag.push_back(mean.imag());
  }
  return response;
}

Response measure(const Device& device, std::size_t lags, InputView recording) {
  return measure(device, lags, [recording](const auto& take) { take(recording); });
}

double spectrum_error_db(const Spectrum& predicted, const Spectrum& measured, double range_db) {
  require(predicted.frequencies == measured.frequencies && !measured.density.empty(),
          "the spectra must be of the same frequencies");
  const double least = std::ranges::max(measured.density) * std::pow(10, -range_db / 10);
  double squares = 0;
  double count = 0;
  for (std::size_t k = 0; k < measured.density.size(); ++k) {
    if (measured.density[k] <= least) continue;
    // A prediction of nothing counts as 20 dB under the range, not as infinitely wrong.
    const double error_db =
        10 * std::log10(std::max(predicted.density[k], least / 100) / measured.density[k]);
    squares += error_db * error_db;
    count += 1;
  }
  return count > 0 ? std::sqrt(squares / count) : 0;
}

}  // namespace gaussline
