// Nonlinear devices to ask a SignalModel about. docs/price.md gives each one's equation.
//
// A function here throws std::invalid_argument for a bad setting.
#pragma once

#include <complex>
#include <cstddef>
#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace gaussline {

inline constexpr std::size_t kMaxDeviceTaps = 128;

/// A value. Its callable may be called from several threads, and for inputs in any order.
class Device {
 public:
  /// y = g(x). On an IQ signal, g acts on the envelope and the phase is kept.
  template <class Curve>
  static Device curve(Curve g) {
    return {1, [g = std::move(g)](std::span<const double> in, std::span<double> out) {
              for (std::size_t t = 0; t < out.size(); ++t) out[t] = g(in[t]);
            }};
  }
  /// y(t) = g(x), where x[k] is the input k frames ago. For real signals.
  static Device on_taps(std::size_t taps, std::function<double(std::span<const double>)> g);
  /// y = g(|z|) z / |z|. For IQ signals.
  static Device on_envelope(std::function<std::complex<double>(double)> g);

  /// This device feeding another.
  [[nodiscard]] Device then(const Device& next) const;
  /// With this much more gain in front of it.
  [[nodiscard]] Device driven(double drive_db) const;

  /// 1 if it has no memory.
  [[nodiscard]] std::size_t taps() const noexcept { return taps_; }
  [[nodiscard]] bool needs_iq() const noexcept { return static_cast<bool>(envelope_); }

  /// The outputs for which `in`, oldest first, holds every tap. Throws std::domain_error if one is not
  /// finite.
  [[nodiscard]] std::vector<double> run(std::span<const double> in) const;
  /// The outputs for IQ inputs that have these envelopes and no phase. It throws as `run` does.
  [[nodiscard]] std::vector<std::complex<double>> run_envelopes(std::span<const double> envelopes) const;

 private:
  using Block = std::function<void(std::span<const double>, std::span<double>)>;
  Device(std::size_t taps, Block block);
  [[nodiscard]] std::vector<double> amplified(std::span<const double> in) const;

  std::size_t taps_;
  Block block_;
  std::function<std::complex<double>(double)> envelope_;
  double drive_ = 1;
};

namespace devices {

/// -1, 0 or 1.
Device limiter();
Device clipper(double level);
/// Mid-rise, with 2^bits steps from -full_scale to full_scale.
Device quantiser(std::size_t bits, double full_scale = 1);
Device full_wave_rectifier();
Device half_wave_rectifier();
/// level tanh(x / level)
Device soft_clipper(double level = 1);
/// From the constant term up.
Device polynomial(std::vector<double> coefficients);
/// Straight between the points, whose inputs rise, and level beyond them.
Device table(std::vector<double> inputs, std::vector<double> outputs);

/// The first tap weighs the newest sample. `fir(a).then(curve).then(fir(b))` is a Wiener-Hammerstein model.
Device fir(std::vector<double> taps);

/// weight x(t - delays[0]) x(t - delays[1])...
struct VolterraTerm {
  double weight = 0;
  std::vector<std::size_t> delays = {};
};
Device volterra(std::vector<VolterraTerm> terms);

/// output_weight tanh(bias + sum of weights[k] x(t - k))
struct HiddenUnit {
  std::vector<double> weights = {};
  double bias = 0;
  double output_weight = 0;
};
/// A time-delay network: the sum of its units and the bias.
Device network(std::vector<HiddenUnit> units, double output_bias = 0);

/// x / (1 + |x / saturation|^2p)^(1 / 2p), where p is the smoothness.
Device rapp(double saturation = 1, double smoothness = 2);
/// Amplitude a r / (1 + b r^2) and phase c r^2 / (1 + d r^2) in radians, by default a travelling-wave tube's.
Device saleh(double a = 2.1587, double b = 1.1517, double c = 4.0033, double d = 9.104);
/// Measured amplitude and phase curves. Below the first point the gain holds, and above the last, the output.
Device envelope_table(std::vector<double> inputs, std::vector<double> amplitudes,
                      std::vector<double> phases_deg);

}  // namespace devices

/// Gives a file's numbers, row after row.
using NumberReader = std::function<std::vector<double>(const std::string& path)>;

/// From text such as "clip:0.5" or "fir:1,0.3|tanh". With a reader, "table:@curve.csv" takes its numbers from
/// a file. An error names the part at fault.
Device parse_device(std::string_view text, const NumberReader& read_numbers = {});

}  // namespace gaussline
