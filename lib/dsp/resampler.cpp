// liquid-dsp's own resamplers keep the ratio in a float, which drifts, or want whole blocks. So the timing
// is done here in integers, around its filter design and dot products.
#include <algorithm>
#include <cmath>
#include <cstdint>
#include <limits>
#include <stdexcept>
#include <string>

#include "base/require.hpp"
#include "dsp/sinc_bank.hpp"
#include "gaussline/filters.hpp"
#include "gaussline/stage.hpp"

namespace gaussline {
namespace {

constexpr double kMissingSample = std::numeric_limits<double>::quiet_NaN();
constexpr std::size_t kSpareFrames = 1024;

/// The first convergent of the continued fraction that equals the ratio but for rounding.
RateRatio as_fraction(double ratio) {
  RateRatio earlier{.outputs = 0, .inputs = 1};
  RateRatio latest{.outputs = 1, .inputs = 0};
  long double rest = ratio;
  for (;;) {
    const auto whole = static_cast<std::uint64_t>(rest);
    const RateRatio next{.outputs = whole * latest.outputs + earlier.outputs,
                         .inputs = whole * latest.inputs + earlier.inputs};
    const double error = static_cast<double>(next.outputs) / static_cast<double>(next.inputs) - ratio;
    if (std::abs(error) <= 1e-14 * ratio) return next;
    earlier = latest;
    latest = next;
    rest = 1 / (rest - static_cast<long double>(whole));
  }
}

RateRatio validated_ratio(const ResamplerConfig& config) {
  require_within("the number of channels", config.channels, 1, kMaxChannels);
  for (const std::size_t held : config.held_channels)
    require_within("a held channel", held, 0, config.channels - 1);
  const double ratio = config.output_rate_hz / config.input_rate_hz;
  if (!(config.input_rate_hz > 0 && ratio >= 1 / kMaxDownsampling && ratio <= kMaxUpsampling)) {
    throw std::invalid_argument("resampling can lower a rate " +
                                std::to_string(std::lround(kMaxDownsampling)) + " times or raise it " +
                                std::to_string(std::lround(kMaxUpsampling)) + " times, at most");
  }
  return as_fraction(ratio);
}

/// One channel's recent past.
struct Lane {
  std::vector<double> samples;
  /// From the last finite sample, and 0 across a gap.
  std::vector<float> steps;
  double last_finite = kMissingSample;
  double last_code = kMissingSample;
  bool held = false;

  void store(std::size_t index, double sample) noexcept {
    const bool present = std::isfinite(sample);
    samples[index] = present ? sample : kMissingSample;
    steps[index] = present && !std::isnan(last_finite) ? static_cast<float>(sample - last_finite) : 0;
    if (present) last_finite = sample;
  }

  /// The first new code among `count` samples, so that a short pulse survives.
  double next_code(std::size_t first, std::size_t count) noexcept {
    const double* begin = &samples[first];
    const double* change = std::find_if(begin, begin + count, [&](double code) { return code != last_code; });
    last_code = change == begin + count ? *begin : *change;
    return last_code;
  }
};

}  // namespace

struct Resampler::Impl {
  explicit Impl(const ResamplerConfig& settings)
      : config(settings),
        ratio(validated_ratio(settings)),
        bank(ratio),
        capacity(3 * bank.reach() + kSpareFrames),
        lanes(settings.channels,
              {.samples = std::vector<double>(capacity), .steps = std::vector<float>(capacity)}) {
    for (const std::size_t channel : config.held_channels) lanes[channel].held = true;
    reset();
  }

  void reset() noexcept {
    for (Lane& lane : lanes) {
      std::ranges::fill(lane.steps, 0.0F);
      lane.last_finite = lane.last_code = kMissingSample;
    }
    filled = anchor = bank.reach() - 1;
    phase = 0;
  }

  /// Stores `frames` frames from `sample(frame, channel)`, and makes every output that they complete.
  template <class Source, class Sample>
  std::size_t advance(std::size_t frames, const Source& sample, FrameView<Sample> out) noexcept {
    std::size_t made = 0;
    for (std::size_t done = 0; done < frames;) {
      if (filled == capacity) drop_used_frames();
      const std::size_t count = std::min(frames - done, capacity - filled);
      for (std::size_t channel = 0; channel < lanes.size(); ++channel) {
        for (std::size_t k = 0; k < count; ++k) lanes[channel].store(filled + k, sample(done + k, channel));
      }
      filled += count;
      done += count;
      while (anchor + bank.reach() < filled) make_frame(out, made++);
    }
    return made;
  }

  void drop_used_frames() noexcept {
    const std::size_t used = anchor + 1 - bank.reach();
    for (Lane& lane : lanes) {
      std::shift_left(lane.samples.begin(), lane.samples.end(), static_cast<std::ptrdiff_t>(used));
      std::shift_left(lane.steps.begin(), lane.steps.end(), static_cast<std::ptrdiff_t>(used));
    }
    anchor -= used;
    filled -= used;
  }

  template <class Sample>
  void make_frame(FrameView<Sample> out, std::size_t frame) noexcept {
    const std::size_t stride = (phase + ratio.inputs) / ratio.outputs;
    for (std::size_t channel = 0; channel < lanes.size(); ++channel) {
      Lane& lane = lanes[channel];
      out(frame, channel) =
          static_cast<Sample>(lane.held ? lane.next_code(anchor, stride) : interpolate(lane));
    }
    anchor += stride;
    phase = (phase + ratio.inputs) % ratio.outputs;
  }

  double interpolate(Lane& lane) const noexcept {
    // Starting from the nearer sample lets a missing one mark only the outputs nearest to it.
    const double start =
        2 * phase < ratio.outputs ? lane.samples[anchor] : lane.samples[anchor + 1] - lane.steps[anchor + 1];
    return start + bank.rise(&lane.steps[anchor + 1 - bank.reach()], phase);
  }

  [[nodiscard]] std::size_t max_output_frames(std::size_t input_frames) const noexcept {
    const double per_input = static_cast<double>(ratio.outputs) / static_cast<double>(ratio.inputs);
    return static_cast<std::size_t>(static_cast<double>(input_frames) * per_input) + 2;
  }

  void require_room(const auto& out, std::size_t input_frames) const {
    require(out.channels() == lanes.size() && out.frames() >= max_output_frames(input_frames),
            "the resampler's output has the wrong channels or too little room");
  }

  template <class Sample>
  std::size_t process(FrameView<const Sample> in, FrameView<Sample> out) {
    require(in.channels() == config.channels, "the resampler's input has the wrong channels");
    require_room(out, in.frames());
    return advance(in.frames(), in, out);
  }

  template <class Sample>
  std::size_t flush(FrameView<Sample> out) {
    require_room(out, bank.reach());
    const auto repeat_last = [this](std::size_t /*frame*/, std::size_t channel) {
      return lanes[channel].samples[filled - 1];
    };
    const std::size_t made = advance(bank.reach(), repeat_last, out);
    reset();
    return made;
  }

  ResamplerConfig config;
  RateRatio ratio;
  SincBank bank;
  std::size_t capacity;
  std::vector<Lane> lanes;
  std::size_t filled = 0;
  /// The next output lies at anchor + phase / ratio.outputs in the lanes.
  std::size_t anchor = 0;
  std::uint64_t phase = 0;
};

Resampler::Resampler(const ResamplerConfig& config) : impl_(std::make_unique<Impl>(config)) {}
Resampler::Resampler(Resampler&& other) noexcept = default;
Resampler& Resampler::operator=(Resampler&& other) noexcept = default;
Resampler::~Resampler() = default;

std::size_t Resampler::process(InputView in, OutputView out) { return impl_->process(in, out); }
std::size_t Resampler::process(DoubleInputView in, DoubleOutputView out) { return impl_->process(in, out); }
std::size_t Resampler::flush(OutputView out) { return impl_->flush(out); }
std::size_t Resampler::flush(DoubleOutputView out) { return impl_->flush(out); }

void Resampler::reset() noexcept { impl_->reset(); }

std::size_t Resampler::max_output_frames(std::size_t input_frames) const noexcept {
  return impl_->max_output_frames(input_frames);
}

std::size_t Resampler::lookahead_frames() const noexcept { return impl_->bank.reach(); }

const ResamplerConfig& Resampler::config() const noexcept { return impl_->config; }

}  // namespace gaussline
