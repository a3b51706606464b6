#include "scenes/radio_scene.hpp"

#include <cmath>
#include <new>
#include <numbers>

#include "base/dice.hpp"
#include "dsp/liquid.hpp"

namespace gaussline {
namespace {

constexpr std::array kSchemes{LIQUID_MODEM_QPSK, LIQUID_MODEM_QAM16, LIQUID_MODEM_BPSK, LIQUID_MODEM_PSK8};
/// From broadside, in radians.
constexpr std::array kBearings{-0.75F, -0.2F, 0.25F, 0.9F};
constexpr std::size_t kAntennas = kBearings.size();
/// The width of each antenna's own noise, which is 40 dB under a transmitter.
constexpr float kReceiverNoise = 0.0245F;

std::vector<std::complex<float>> constellation_of(modulation_scheme scheme) {
  modemcf modem = modemcf_create(scheme);
  if (modem == nullptr) throw std::bad_alloc();
  std::vector<std::complex<float>> points(std::size_t{1} << modemcf_get_bps(modem));
  for (unsigned symbol = 0; symbol < points.size(); ++symbol)
    modemcf_modulate(modem, symbol, &points[symbol]);
  modemcf_destroy(modem);
  return points;
}

}  // namespace

RadioScene::RadioScene() {
  for (std::size_t k = 0; k < kAntennas; ++k) {
    constellations_[k] = constellation_of(kSchemes[k]);
    for (std::size_t a = 0; a < kAntennas; ++a)
      steering_[a][k] =
          std::polar(1.0F, std::numbers::pi_v<float> * static_cast<float>(a) * std::sin(kBearings[k]));
  }
}

bool RadioScene::render(OutputView transmitters, OutputView antennas) noexcept {
  if (transmitters.channels() != 2 * kAntennas || antennas.channels() != 2 * kAntennas ||
      transmitters.frames() != antennas.frames()) {
    return false;
  }
  for (; stirs_done_ < stirs_; ++stirs_done_) {
    // A phase that grows along the row adds the same to the sine of every bearing.
    const auto step = static_cast<float>(std::numbers::pi * (0.2 + 0.1 * dice(3 * kAntennas, stirs_done_)));
    for (std::size_t a = 0; a < kAntennas; ++a) {
      for (std::complex<float>& gain : steering_[a]) gain *= std::polar(1.0F, step * static_cast<float>(a));
    }
  }
  const auto noise = [this](std::size_t channel) {
    return kReceiverNoise * static_cast<float>(dice(kAntennas + channel, frame_) - 0.5);
  };
  for (std::size_t t = 0; t < antennas.frames(); ++t, ++frame_) {
    std::array<std::complex<float>, kAntennas> heard{};
    for (std::size_t k = 0; k < kAntennas; ++k) {
      const auto& points = constellations_[k];
      const auto symbol =
          points[static_cast<std::size_t>(dice(k, frame_) * static_cast<double>(points.size()))];
      transmitters(t, 2 * k) = symbol.real();
      transmitters(t, 2 * k + 1) = symbol.imag();
      for (std::size_t a = 0; a < kAntennas; ++a) heard[a] += steering_[a][k] * symbol;
    }
    for (std::size_t c = 0; c < 2 * kAntennas; ++c)
      antennas(t, c) = (c % 2 == 0 ? heard[c / 2].real() : heard[c / 2].imag()) + noise(c);
  }
  return true;
}

}  // namespace gaussline
