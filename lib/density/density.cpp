#include "gaussline/density.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <stdexcept>

#include "base/dice.hpp"
#include "base/even_sample.hpp"
#include "base/median.hpp"
#include "base/require.hpp"
#include "density/adaptive_model.hpp"
#include "density/flow_maps.hpp"
#include "density/refinement.hpp"
#include "density/scorer.hpp"
#include "density/tap_line.hpp"
#include "density/warm_up.hpp"
#include "dsp/stage_core.hpp"
#include "kernels/flush_denormals.hpp"
#include "kernels/kernels.hpp"

namespace gaussline {
namespace {

constexpr std::string_view kDensityName = "density";
/// Enough held-out frames to place a p-value within about 0.01.
constexpr std::size_t kCalibratingFrames = 4096;

std::size_t tap_span(const DensityConfig& config) { return (config.taps - 1) * config.tap_spacing_frames; }

DensityConfig validated(DensityConfig config) {
  require_within("channels", config.channels, 1, kMaxMatrixChannels);
  require_within("taps", config.taps, 1, kMaxMatrixChannels);
  const std::size_t width = config.channels * config.taps;
  require_within("channels times taps", width, 1, kMaxMatrixChannels);
  require_within("the tap spacing in frames", config.tap_spacing_frames, 1, kMaxTapSpanFrames);
  require_within("the frames from the first tap to the last", tap_span(config), 0, kMaxTapSpanFrames);
  if (config.window_frames == 0) config.window_frames = std::max<std::size_t>(16384, 128 * width);
  require_window(width, config.window_frames);
  require(config.anomalies == Anomalies::kLearn || config.anomalies == Anomalies::kSkip,
          "unknown choice for anomalies");
  require_within("the frames that make a shift", config.shift_frames, 1, kMaxWindowFrames);
  joint::require_refinement(config.layers, config.components, width);
  return config;
}

/// The frames to fit to, with their taps.
joint::Batch tapped_frames(const DensityConfig& config, InputView frames) {
  const std::size_t width = config.channels * config.taps;
  const std::size_t span = std::min(tap_span(config), frames.frames());
  joint::Places places = even_places(frames.frames() - span, joint::most_fitted_frames(width));
  for (std::size_t& place : places) place += span;
  std::erase_if(places, [&](std::size_t t) { return !joint::has_a_sample(frames, t); });
  if (places.size() < kMinDensityFrames) {
    throw std::invalid_argument(
        "a density needs at least " + std::to_string(kMinDensityFrames + tap_span(config)) +
        " frames with a sample in them, and has " + std::to_string(places.size() + span));
  }
  joint::drop_warm_up(frames, places);
  for (std::size_t k = places.size(); !config.time_ordered && k > 1; --k)
    std::swap(places[k - 1], places[static_cast<std::size_t>(dice(1, k) * static_cast<double>(k))]);
  joint::Batch x(width, places.size());
  for (std::size_t tap = 0; tap < config.taps; ++tap)
    joint::copy_frames(frames, places, tap * config.tap_spacing_frames, tap * config.channels, x);
  return x;
}

/// Two fits to like data can differ by a constant, above all where there are ties, so surprise is taken from
/// this.
float median_log_density(const joint::Mixture& mixture, const joint::Batch& x) {
  return median(joint::log_densities(mixture, x));
}

/// Has `fill(OutputView)` work in floats, and gives `out` the result plus the offsets.
template <class Sample>
void in_floats(FrameView<Sample> out, std::span<const double> offsets, auto fill) {
  std::vector<float> samples(out.frames() * out.channels());
  const OutputView floats = planar(samples.data(), out.frames(), out.channels());
  fill(floats);
  put_back(floats, offsets, out);
}

}  // namespace

void serialize(Archive& archive, DensityConfig& config) {
  archive.within(config.channels, 1, kMaxMatrixChannels);
  archive.within(config.taps, 1, kMaxMatrixChannels);
  archive.within(config.window_frames, 1, kMaxWindowFrames);
  archive.within(config.tap_spacing_frames, 1, kMaxTapSpanFrames);
  archive(config.anomalies, config.shift_frames, config.time_ordered, config.layers, config.components);
  const std::size_t samples = config.taps * joint::kept_frames(config.window_frames) + tap_span(config);
  archive.expect_bytes(config.channels * samples * sizeof(float));
}

struct Density::Impl final : StageCore {
  explicit Impl(const DensityConfig& settings)
      : StageCore(kDensityName, settings.channels, kFirstBlame + settings.channels, settings.channel_names),
        config(settings),
        width(config.channels * config.taps),
        taps(config.channels, config.taps, config.tap_spacing_frames),
        model(config),
        scorer(width) {}

  [[nodiscard]] bool refined() const noexcept { return config.layers + config.components > 0; }

  [[nodiscard]] bool thaws() const noexcept override { return !refined(); }
  [[nodiscard]] std::size_t outputs() const noexcept override { return kFirstBlame; }
  [[nodiscard]] bool can_give(std::size_t channels) const noexcept override {
    return channels == kFirstBlame || channels == kFirstBlame + inputs();
  }

  void run(InputView in, OutputView out) noexcept override {
    for (std::size_t done = 0; done < in.frames();) {
      const std::size_t count = std::min(in.frames() - done, frozen ? joint::kRun : model.longest_run());
      take_run(in.slice(done, count), out.slice(done, count));
      done += count;
    }
    counts.frames += in.frames();
  }

  void take_run(InputView in, OutputView out) noexcept {
    const std::size_t count = in.frames();
    const Matrix<float>& x = taps.push(in);
    if (model.ready()) {
      score(x, out);
    } else {
      std::fill_n(log_density.begin(), count, 0.0F);
      std::fill_n(surprises.begin(), count, std::numeric_limits<float>::quiet_NaN());
      model.calibration().deviates(surprises.data(), count, deviates.data());
      for (std::size_t c = kFirstBlame; c < out.channels(); ++c) write(log_density, c, out);
    }
    if (!model.ready() || scorer.any_gaps())
      counts.missing_samples += joint::count_missing(x, config.channels, count);
    write(log_density, kLogDensity, out);
    kernels().upper_tails(deviates.data(), column.data(), count);
    write(column, kPValue, out);
    std::uint32_t anomalies = 0;
    for (std::size_t t = 0; t < count; ++t) anomalies += deviates[t] > joint::kAnomalyDeviate ? 1 : 0;
    status.anomalies += anomalies;
    if (!frozen && model.learn(x, surprises.data(), {deviates.data(), count}, anomalies)) ++status.shifts;
  }

  void score(const Matrix<float>& x, OutputView out) noexcept {
    const std::size_t count = out.frames();
    scorer.score(model.layer(), x, count, log_density.data());
    scorer.excess(model.layer(), log_density.data(), count, surprises.data());
    model.calibration().deviates(surprises.data(), count, deviates.data());
    if (out.channels() > kFirstBlame) write_blame(x, out);
    if (mixture.empty()) return;
    scorer.refine(mixture, x, count, log_density.data());
    for (std::size_t t = 0; t < count; ++t) surprises[t] = usual_log_density - log_density[t];
    mixture_calibration.deviates(surprises.data(), count, column.data());
    for (std::size_t t = 0; t < count; ++t) deviates[t] = scorer.has_gap(t) ? deviates[t] : column[t];
  }

  void write_blame(const Matrix<float>& x, OutputView out) noexcept {
    Matrix<float>& blame = scorer.blame(model.layer(), x, out.frames());
    for (std::size_t c = 0; c < config.channels; ++c) {
      for (std::size_t row = c + config.channels; row < width; row += config.channels)
        kernels().add_rows(blame.from(row, 0), 1, out.frames(), 0, blame[c]);
      copy_strided(blame[c], 1, out.channel(kFirstBlame + c), out.frame_stride(), out.frames());
    }
  }

  static void write(const joint::RunValues& values, std::size_t channel, OutputView out) noexcept {
    copy_strided(values.data(), 1, out.channel(channel), out.frame_stride(), out.frames());
  }

  void refine(const joint::Batch& whole) {
    const joint::Refiner refiner = joint::plan_refinement(whole, config.layers, config.components);
    std::vector<float> held_out;
    for (std::size_t k = 0; k < joint::kFolds && held_out.size() < kCalibratingFrames; ++k) {
      const joint::Fold fold = joint::fold_of(whole.columns(), k);
      const joint::Batch kept = joint::frames_at(whole, fold.kept);
      const joint::Mixture trial = refiner.fit(kept);
      const float usual = median_log_density(trial, kept);
      for (const float log : joint::log_densities(trial, joint::frames_at(whole, fold.held)))
        held_out.push_back(usual - log);
    }
    const std::size_t count = held_out.size();
    held_out.resize(count + kPadding);
    mixture_calibration.fit({held_out.data(), count});
    mixture = refiner.fit(whole);
    usual_log_density = median_log_density(mixture, whole);
    status.layers = refiner.layers;
  }

  /// The model as flows, for a block of this shape.
  [[nodiscard]] joint::Mixture flows(std::size_t columns) const {
    require(columns == width, "the frames need a column for each channel and tap");
    if (!model.ready()) throw std::logic_error("the density has not learned anything yet");
    return mixture.empty() ? joint::Mixture{{.layers = {model.layer()}}} : mixture;
  }

  [[nodiscard]] joint::Flow only_flow(const auto& in, const auto& out) const {
    require(shapes_match(in, out.channels(), out, out.channels()), "the input and output differ in shape");
    require(config.components == 0, "a mixture of components has no invertible map");
    return std::move(flows(out.channels()).front());
  }

  template <class Sample>
  void draw(FrameView<Sample> out, std::uint64_t seed) const {
    in_floats(out, inlet.offsets.values(),
              [&](OutputView x) { joint::draw_from(flows(x.channels()), x, seed); });
  }

  template <class Sample>
  void forward(FrameView<const Sample> in, FrameView<Sample> out) const {
    const joint::Flow flow = only_flow(in, out);
    in_floats(out, {}, [&](OutputView z) {
      take_off(in, inlet.offsets.values(), z);
      joint::map_forward(flow, z, z);
    });
  }

  template <class Sample>
  void inverse(FrameView<const Sample> in, FrameView<Sample> out) const {
    const joint::Flow flow = only_flow(in, out);
    in_floats(out, inlet.offsets.values(), [&](OutputView x) {
      take_off(in, std::array{0.0}, x);
      joint::map_back(flow, x, x);
    });
  }

  template <class Sample>
  void fit(FrameView<const Sample> frames) {
    require_within("the frames' channels", frames.channels(), config.channels, config.channels);
    const FlushDenormals flush;
    Inlet fresh = inlet;
    std::vector<float> samples;
    const joint::Batch x = tapped_frames(config, fresh.admit_table(frames, samples));
    const std::size_t whole = refined() ? joint::refining_frames(x).columns() : kMinDensityFrames;
    if (whole < kMinDensityFrames) {
      throw std::invalid_argument("layers and components need at least " + std::to_string(kMinDensityFrames) +
                                  " frames with no channel missing, and have " + std::to_string(whole));
    }
    inlet = std::move(fresh);
    counts = {};
    forget();
    const joint::Batch ordinary = model.fit(x);
    if (refined()) refine(joint::refining_frames(ordinary));
    frozen = true;
  }

  void forget() noexcept override {
    taps.reset();
    model.reset();
    mixture.clear();
    mixture_calibration.reset();
    status = {};
  }

  void about_to_freeze(bool freezing) noexcept override {
    if (freezing) model.catch_up();
  }

  void save_settings(Archive& archive) override { archive(config); }

  void serialize(State& state) override {
    state["anomalies"](status.anomalies, status.shifts);
    state["taps"](taps);
    model.serialize(state);
    Archive& archive = state["mixture"];
    archive(status.layers, usual_log_density, mixture_calibration);
    joint::serialize_mixture(archive, mixture, width);
    archive.check(refined() || mixture.empty());
  }

  DensityConfig config;
  std::size_t width;
  joint::TapLine taps;
  joint::AdaptiveModel model;
  /// With layers or components. `model` then serves for blame, and for frames with gaps.
  joint::Mixture mixture;
  float usual_log_density = 0;
  joint::Calibration mixture_calibration;
  DensityStatus status;
  // Scratch.
  joint::Scorer scorer;
  joint::RunValues log_density{};
  joint::RunValues surprises{};
  joint::RunValues deviates{};
  joint::RunValues column{};
};

Density::Density(const DensityConfig& config)
    : Stage(std::make_unique<Impl>(validated(config))), impl_(&static_cast<Impl&>(StageCore::of(*this))) {}

const DensityStatus& Density::status() noexcept {
  impl_->status.counts = counts();
  impl_->status.frozen = frozen();
  impl_->status.ready = impl_->model.calibration().ready();
  impl_->status.components = impl_->config.components > 0 ? impl_->mixture.size() : 0;
  return impl_->status;
}

Density Density::load(std::span<const std::byte> state) {
  return StageCore::load<Density, DensityConfig>(kDensityName, state);
}

const DensityConfig& Density::config() const noexcept { return impl_->config; }

void Density::fit(InputView frames) { impl_->fit(frames); }
void Density::fit(DoubleInputView frames) { impl_->fit(frames); }

void Density::draw(OutputView out, std::uint64_t seed) const { impl_->draw(out, seed); }
void Density::draw(DoubleOutputView out, std::uint64_t seed) const { impl_->draw(out, seed); }

void Density::forward(InputView in, OutputView out) const { impl_->forward(in, out); }
void Density::forward(DoubleInputView in, DoubleOutputView out) const { impl_->forward(in, out); }

void Density::inverse(InputView in, OutputView out) const { impl_->inverse(in, out); }
void Density::inverse(DoubleInputView in, DoubleOutputView out) const { impl_->inverse(in, out); }

}  // namespace gaussline
