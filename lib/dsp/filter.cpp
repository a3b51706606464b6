// liquid-dsp's filters are single-precision direct forms, which fail at low cut-offs and under offsets. These
// sections are double-precision state-variable biquads.
#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>
#include <sstream>
#include <stdexcept>
#include <string_view>

#include "base/require.hpp"
#include "gaussline/filter.hpp"
#include "gaussline/stage.hpp"
#include "state/state.hpp"

namespace gaussline {
namespace {

constexpr std::string_view kFilterName = "filter";
constexpr double kNotStarted = std::numeric_limits<double>::quiet_NaN();

}  // namespace

enum class SectionKind { kHighpass, kLowpass, kNotch };

/// Two trapezoidal integrators in a loop: the bilinear transform of 1 / (s^2 + damping s + 1).
class Biquad {
 public:
  struct State {
    double band = 0;
    double low = 0;

    void serialize(Archive& archive) { archive(band, low); }
  };

  Biquad(SectionKind kind, double cycles_per_frame, double damping)
      : gain_(std::tan(std::numbers::pi * cycles_per_frame)),
        feedback_(gain_ + damping),
        scale_(1 / (1 + gain_ * feedback_)),
        high_share_(kind == SectionKind::kLowpass ? 0 : 1),
        low_share_(kind == SectionKind::kHighpass ? 0 : 1) {}

  double step(double sample, State& state) const noexcept {
    const double high = (sample - state.low - feedback_ * state.band) * scale_;
    const double band = state.band + gain_ * high;
    const double low = state.low + gain_ * band;
    state = {without_denormals(band + gain_ * high), without_denormals(low + gain_ * band)};
    return high_share_ * high + low_share_ * low;
  }

  /// Puts `state` where a constant input leaves it, and gives the output then.
  double settle(double sample, State& state) const noexcept {
    state = {.band = 0, .low = sample};
    return low_share_ * sample;
  }

 private:
  // Silence would otherwise decay into slow arithmetic. The floor is far below the smallest float.
  static double without_denormals(double value) noexcept { return std::abs(value) < 1e-200 ? 0 : value; }

  double gain_;
  double feedback_;
  double scale_;
  double high_share_;
  double low_share_;
};

namespace {

double cycles_per_frame(const char* filter, double frequency_hz, double rate_hz) {
  if (frequency_hz > 0 && frequency_hz < rate_hz / 2) return frequency_hz / rate_hz;
  std::ostringstream message;
  message << "the " << filter << " frequency must lie between 0 and " << rate_hz / 2
          << " Hz (half the rate), not " << frequency_hz;
  throw std::invalid_argument(message.str());
}

void add_butterworth(std::vector<Biquad>& sections, SectionKind kind, double cycles, std::size_t order) {
  for (std::size_t k = 1; k < order; k += 2) {
    const double pole_angle = std::numbers::pi / 2 * static_cast<double>(k) / static_cast<double>(order);
    sections.emplace_back(kind, cycles, 2 * std::sin(pole_angle));
  }
}

void validate(const FilterConfig& config) {
  require_within("the number of channels", config.channels, 1, kMaxChannels);
  require(std::isfinite(config.rate_hz) && config.rate_hz > 0, "the rate must be positive");
  require_within("the filter's order", config.order, 2, kMaxFilterOrder);
  require(config.order % 2 == 0, "the filter's order must be even");
  require(config.lowpass_hz == 0 || config.highpass_hz < config.lowpass_hz,
          "the high-pass frequency must be below the low-pass one, or nothing is left");
  require_within("the number of notches", config.notches_hz.size(), 0, kMaxNotches);
  require(std::isnormal(config.notch_q) && config.notch_q > 0, "a notch's Q must be positive");
}

std::vector<Biquad> design_sections(const FilterConfig& config) {
  validate(config);
  std::vector<Biquad> sections;
  if (config.highpass_hz != 0) {
    add_butterworth(sections, SectionKind::kHighpass,
                    cycles_per_frame("high-pass", config.highpass_hz, config.rate_hz), config.order);
  }
  if (config.lowpass_hz != 0) {
    add_butterworth(sections, SectionKind::kLowpass,
                    cycles_per_frame("low-pass", config.lowpass_hz, config.rate_hz), config.order);
  }
  for (const double notch_hz : config.notches_hz) {
    const double cycles = cycles_per_frame("notch", notch_hz, config.rate_hz);
    sections.emplace_back(SectionKind::kNotch, cycles, 1 / config.notch_q);
  }
  return sections;
}

}  // namespace

void serialize(Archive& archive, FilterConfig& config) {
  archive(config.channels, config.rate_hz, config.highpass_hz, config.lowpass_hz, config.order,
          config.notch_q);
  std::size_t notches = config.notches_hz.size();
  archive.within(notches, 0, kMaxNotches);
  config.notches_hz.resize(notches);
  archive(config.notches_hz);
}

struct Filter::Impl {
  explicit Impl(const FilterConfig& settings)
      : config(settings),
        sections(design_sections(settings)),
        states(settings.channels * sections.size()),
        last_inputs(settings.channels, kNotStarted) {}

  double step(double sample, std::size_t channel) noexcept {
    Biquad::State* state = states.data() + channel * sections.size();
    double& last_input = last_inputs[channel];
    const bool started = !std::isnan(last_input);
    const bool present = std::isfinite(sample);
    if (present) last_input = sample;
    double value = last_input;
    if (started) {
      for (const Biquad& section : sections) value = section.step(value, *state++);
    } else if (present) {
      for (const Biquad& section : sections) value = section.settle(value, *state++);
    }
    return present ? value : std::numeric_limits<double>::quiet_NaN();
  }

  template <class Sample>
  bool process(FrameView<const Sample> in, FrameView<Sample> out) noexcept {
    if (!shapes_match(in, config.channels, out, config.channels)) return false;
    // Channels innermost, so that the processor overlaps their recursions.
    for (std::size_t frame = 0; frame < in.frames(); ++frame) {
      for (std::size_t channel = 0; channel < config.channels; ++channel)
        out(frame, channel) = static_cast<Sample>(step(in(frame, channel), channel));
    }
    return true;
  }

  FilterConfig config;
  std::vector<Biquad> sections;
  std::vector<Biquad::State> states;
  std::vector<double> last_inputs;
};

Filter::Filter(const FilterConfig& config) : impl_(std::make_unique<Impl>(config)) {}
Filter::Filter(const Filter& other) : impl_(std::make_unique<Impl>(*other.impl_)) {}
Filter& Filter::operator=(const Filter& other) { return *this = Filter(other); }
Filter::Filter(Filter&& other) noexcept = default;
Filter& Filter::operator=(Filter&& other) noexcept = default;
Filter::~Filter() = default;

bool Filter::process(InputView in, OutputView out) noexcept { return impl_->process(in, out); }
bool Filter::process(DoubleInputView in, DoubleOutputView out) noexcept { return impl_->process(in, out); }

void Filter::reset() noexcept { std::ranges::fill(impl_->last_inputs, kNotStarted); }

void serialize(Archive& archive, std::optional<Filter>& filter) {
  FilterConfig config = filter ? filter->config() : FilterConfig{};
  archive(config);
  if (archive.loading()) filter = with_stored_settings<Filter>(config);
  archive(filter->impl_->states, filter->impl_->last_inputs);
}

std::vector<std::byte> Filter::save() const {
  std::optional<Filter> copy = *this;
  State state(kFilterName);
  state[kFilterName](copy);
  return state.finish();
}

Filter Filter::load(std::span<const std::byte> state) {
  std::optional<Filter> filter;
  State saved(kFilterName, state);
  saved[kFilterName](filter);
  saved.finish();
  return *std::move(filter);
}

const FilterConfig& Filter::config() const noexcept { return impl_->config; }

}  // namespace gaussline
