#include <algorithm>
#include <cmath>
#include <stdexcept>

#include "base/require.hpp"
#include "gaussline/devices.hpp"

namespace gaussline {
namespace {

void require_finite_outputs(std::span<const double> outputs) {
  // Their squares must be finite too.
  if (!std::ranges::all_of(outputs, [](double y) { return std::abs(y) < 1e150; }))
    throw std::domain_error("the device's output overflows or is not a number for this input");
}

}  // namespace

Device::Device(std::size_t taps, Block block) : taps_(taps), block_(std::move(block)) {
  require_within("a device's taps", taps, 1, kMaxDeviceTaps);
}

Device Device::on_taps(std::size_t taps, std::function<double(std::span<const double>)> g) {
  return {taps, [taps, g = std::move(g)](std::span<const double> in, std::span<double> out) {
            const std::vector<double> newest_first(in.rbegin(), in.rend());
            for (std::size_t t = 0; t < out.size(); ++t)
              out[t] = g({&newest_first[out.size() - 1 - t], taps});
          }};
}

Device Device::on_envelope(std::function<std::complex<double>(double)> g) {
  Device device(1, {});
  device.envelope_ = std::move(g);
  return device;
}

Device Device::then(const Device& next) const {
  const std::size_t taps = taps_ + next.taps_ - 1;
  if (!needs_iq() && !next.needs_iq()) {
    return {taps, [first = *this, next](std::span<const double> in, std::span<double> out) {
              std::ranges::copy(next.run(first.run(in)), out.begin());
            }};
  }
  require(taps == 1, "an IQ device cannot be joined to one with memory");
  return on_envelope([first = *this, next](double envelope) {
    const std::complex<double> middle = first.run_envelopes({&envelope, 1}).front();
    const double size = std::abs(middle);
    return size > 0 ? next.run_envelopes({&size, 1}).front() * middle / size : 0;
  });
}

Device Device::driven(double drive_db) const {
  require(std::abs(drive_db) <= 1000, "the drive must be within 1000 dB of 0");
  Device device = *this;
  device.drive_ *= std::pow(10, drive_db / 20);
  return device;
}

std::vector<double> Device::amplified(std::span<const double> in) const {
  std::vector<double> louder(in.begin(), in.end());
  for (double& x : louder) x *= drive_;
  return louder;
}

std::vector<double> Device::run(std::span<const double> in) const {
  require(!needs_iq(), "this device has a phase curve, so it needs an IQ signal");
  if (in.size() < taps_) return {};
  std::vector<double> out(in.size() + 1 - taps_);
  block_(amplified(in), out);
  require_finite_outputs(out);
  return out;
}

std::vector<std::complex<double>> Device::run_envelopes(std::span<const double> envelopes) const {
  require(taps_ == 1, "a device with memory needs a real signal, not IQ");
  const std::vector<double> real = needs_iq() ? amplified(envelopes) : run(envelopes);
  std::vector<std::complex<double>> out(real.begin(), real.end());
  for (std::size_t t = 0; t < out.size(); ++t) {
    if (needs_iq()) out[t] = envelope_(real[t]);
    if (envelopes[t] == 0) out[t] = 0;  // no phase to keep
  }
  require_finite_outputs({reinterpret_cast<const double*>(out.data()), 2 * out.size()});
  return out;
}

}  // namespace gaussline
