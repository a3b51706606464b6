#include "gaussline/separator.hpp"

#include <algorithm>
#include <cmath>

#include "base/require.hpp"
#include "dsp/stage_core.hpp"
#include "gaussline/gaussianizer.hpp"
#include "kernels/flush_denormals.hpp"
#include "separation/curves/straightener.hpp"
#include "separation/path/burst_limiter.hpp"
#include "separation/path/linear_path.hpp"
#include "separation/path/running_mean.hpp"
#include "separation/removal/remover.hpp"
#include "separation/status/describe.hpp"
#include "separation/unmixer.hpp"

namespace gaussline {
namespace {

constexpr std::string_view kSeparatorName = "separator";
constexpr std::int32_t kLearningRevision = 2;
/// A shorter window's own noise would cap the homomorphic model's accuracy.
constexpr std::size_t kGaussianizerWindowFrames = 32768;
constexpr double kMeanMemorySeconds = 120;

constexpr double kRadioLearningHz = 1e6;
constexpr double kMostSkippedHops = 8;
constexpr std::uint64_t kHopsPerMending = 8;

std::optional<Gaussianizer> gaussianizer_for(const SeparatorConfig& config) {
  if (config.model != Model::kHomomorphic) return std::nullopt;
  return Gaussianizer({.channels = config.channels, .window_frames = kGaussianizerWindowFrames});
}

}  // namespace

void serialize(Archive& archive, SeparatorConfig& config) {
  archive.within(config.channels, 1, kMaxMatrixChannels);
  archive.within(config.window_frames, 1, kMaxWindowFrames);
  std::size_t revisits = config.revisits.value_or(0);
  double highpass_hz = config.learning_highpass_hz.value_or(0);
  std::size_t sources = config.sources.size();
  archive(config.rate_hz, config.model, config.complex, config.components, revisits, highpass_hz);
  archive.within(sources, 0, kMaxMatrixChannels);
  config.sources.resize(sources);
  for (SourceDistribution& source : config.sources) archive(source.counts);
  config.revisits = revisits;
  config.learning_highpass_hz = highpass_hz;
  archive.expect_bytes(config.channels * config.window_frames * sizeof(float));
}

struct Separator::Impl final : StageCore {
  explicit Impl(const SeparatorConfig& settings)
      : StageCore(kSeparatorName, settings.channels, settings.channels, settings.channel_names),
        config(settings),
        gaussianizer(gaussianizer_for(config)),
        path(config.channels, kHopFrames),
        mean(config.channels, std::max(kMeanMemorySeconds * config.rate_hz, 65536.0)),
        unmixer(Plan(config)),
        verdict(Plan(config), config.model),
        gains(config.components, 1),
        remover(config.components, config.channels),
        gaussianized(gaussianizer ? config.channels * kHopFrames : 0),
        scaled(config.components, config.channels),
        mixture(config.components, config.channels) {
    status.outputs.resize(config.components);
    if (config.model == Model::kPostNonlinear) straightener.emplace(Plan(config));
    if (straightener) shown_curves.resize(config.channels);
  }

  [[nodiscard]] bool linear() const noexcept { return config.model == Model::kLinear; }

  [[nodiscard]] std::size_t outputs() const noexcept override {
    return removing ? config.channels : config.components;
  }
  [[nodiscard]] Inlet::Manner manner() const noexcept override {
    return {.watched = !frozen, .input_units = removing};
  }

  void run(InputView in, OutputView out) noexcept override {
    // A stored verdict is about another recording.
    if (in.frames() > 0 && std::exchange(unused, false) && frozen) verdict.expect_another_stream();
    for (std::size_t done = 0; done < in.frames();)
      done += pass(in.slice(done, in.frames() - done), out.slice(done, in.frames() - done));
  }

  void about_to_freeze(bool freezing) noexcept override {
    if (gaussianizer) gaussianizer->freeze(freezing);
    freezing ? take_hop(true) : path.screen.drop_held();
    stream_may_change = freezing;
  }

  /// Up to the end of the hop. Returns how many frames that was.
  std::size_t pass(InputView in, OutputView out) noexcept {
    const std::size_t held = path.screen.held();
    in = in.slice(0, std::min(in.frames(), path.screen.room()));
    if (gaussianizer) in = gaussianize(in);
    if (straightener && !frozen) straightener->hold(in);
    if (straightener) in = straightener->apply(in);
    const std::size_t frames =
        path.pass(in, out, 0, true, [this](Rows<const float> x, std::size_t count) { return map(x, count); });
    counts.frames += frames;
    if (frozen) {
      if (path.screen.room() == 0) judge_frozen_hop();
      return frames;
    }
    // What a tick learns is not heard until the hop ends, so it can wait until the frames have been mapped.
    for (std::size_t tick = held / kTickFrames; tick < (held + frames) / kTickFrames; ++tick) {
      unmixer.tick(straightener ? straightener->screen() : path.screen);
      if (straightener) straightener->tick(tick, unmixer);
    }
    if (path.screen.room() == 0) take_hop(false);
    return frames;
  }

  OutputView map(Rows<const float> x, std::size_t frames) noexcept {
    const Rows<const float> mended = removing ? remover.mend(x, frames) : x;
    std::uint64_t missing = 0;
    const OutputView y = path.map.apply(mended, frames, outputs(), missing);
    // Frozen, the outputs are exactly what the matrices give.
    if (linear() && !frozen) limiter.apply(mended, mean.means(), y);
    counts.missing_samples += removing ? remover.take_out(x, y) : missing;
    return y;
  }

  void judge_hop(std::size_t frames) noexcept {
    const bool was_separated = verdict.separated();
    if (!verdict.observe(path.screen, frames, unmixer) || !unmixer.locked()) return;
    unmixer.identities().remember(unmixer.unmixing(), verdict.outputs_separated(), remover.chosen());
    if (was_separated && !verdict.separated()) unmixer.doubt();
  }

  void judge_frozen_hop() noexcept {
    if (std::exchange(stream_may_change, false)) verdict.measure_afresh();
    StreamCounts uncounted;
    if (verdict.wants_hop()) verdict.observe(path.screen, path.screen.screen(uncounted), unmixer);
    path.screen.drop_held();
  }

  InputView gaussianize(InputView in) noexcept {
    const OutputView view = planar(gaussianized.data(), in.frames(), in.channels());
    gaussianizer->process(in, view);
    // Missing samples have to stay missing, or they would be learned from as zeros.
    const std::uint64_t missing = gaussianizer->counts().missing_samples;
    if (missing != counts.missing_samples) {
      for (std::size_t c = 0; c < in.channels(); ++c) {
        for (std::size_t t = 0; t < in.frames(); ++t) view(t, c) += in(t, c) - in(t, c);
      }
    }
    return view;
  }

  /// A fast radio stream has frames to spare, so once locked it learns from only some of its hops.
  [[nodiscard]] bool skips_hop() const noexcept {
    if (!config.complex || !unmixer.locked()) return false;
    const auto stride =
        static_cast<std::uint64_t>(std::clamp(config.rate_hz / kRadioLearningHz, 1.0, kMostSkippedHops));
    return counts.frames / kHopFrames % stride != 0;
  }

  void take_hop(bool freezing) noexcept {
    const std::size_t frames = path.screen.screen(counts);
    mean.add(path.screen, frames);
    if (linear()) limiter.follow(path.screen, frames, mean.means());
    verdict.count(path.screen, frames);
    if (!freezing && skips_hop()) return;
    if (!straightener) unmixer.take(path.screen, frames, freezing, counts);
    const bool replaced =
        straightener ? straightener->learn(path.screen, unmixer, counts) : unmixer.replaced();
    if (replaced) verdict.forget();
    if (verdict.wants_hop()) judge_hop(frames);
    const bool first_lock = !may_remove && (unmixer.locked() || freezing);
    may_remove = may_remove || first_lock;
    update_gains(replaced);
    const bool large = replaced || first_lock || !unmixer.locked();
    publish(!published || freezing ? 0 : large ? kHopFrames : kShortFadeFrames);
  }

  /// The gains settle as the matrix does, so that its noise does not reach the outputs' levels.
  void update_gains(bool replaced) noexcept {
    const double share = replaced ? 1 : std::min(1.0, 4.0 / (unmixer.memory_hops() + 1));
    for (std::size_t i = 0; i < gains.size(); ++i) {
      const double wanted =
          linear() ? unmixer.unmixing().pattern_length(i) : 1 / std::sqrt(unmixer.powers()[i]);
      gains[i] += share * (wanted - gains[i]);
      if (config.complex && i % 2 == 1) gains[i] = gains[i - 1];
    }
  }

  void publish(std::size_t fade_frames) noexcept {
    const Unmixing& unmixing = unmixer.unmixing();
    published = true;
    if (!removing) {
      scaled.fill([&](std::size_t i, std::size_t c) {
        return static_cast<float>(gains[i]) * unmixing.filters()[i][c];
      });
      path.map.fade_to(scaled, mean.means(), fade_frames);
      return;
    }
    mixture.filters = unmixing.filters();
    mixture.patterns = unmixing.patterns();
    mixture.mean = mean.means();
    for (std::size_t i = 0; i < config.components; ++i) mixture.powers[i] = unmixer.moments().power(i);
    // The estimates need no more than a recent mixture, but a new one cannot wait.
    if (fade_frames != kShortFadeFrames || counts.frames / kHopFrames % kHopsPerMending == 0)
      remover.expect(mixture);
    const auto trusted = [this](std::size_t i) {
      return may_remove && unmixer.started() && !unmixer.identities().lost(i);
    };
    remover.aim(mixture, trusted, path.map, fade_frames);
  }

  void set_removing(bool now) noexcept {
    const FlushDenormals flush;
    const bool same_channels = now == removing;
    removing = now;
    if (!same_channels) path.map.reset();
    if (published) publish(same_channels && !frozen ? kHopFrames : 0);
  }

  const SeparatorStatus& describe() noexcept {
    status.counts = counts;
    if (gaussianizer) status.counts.spikes = gaussianizer->counts().spikes;
    status.frozen = frozen;
    describe_outputs(unmixer, verdict, config.complex, gains, status);
    return status;
  }

  void forget() noexcept override {
    if (gaussianizer) gaussianizer->reset();
    if (straightener) straightener->reset();
    path.reset();
    remover.reset();
    mean.reset();
    unmixer.reset();
    verdict.reset();
    limiter.reset();
    std::ranges::fill(gains, 1.0);
    may_remove = published = false;
  }

  void save_settings(Archive& archive) override { archive(config); }

  void serialize(State& state) override {
    Archive* const scratch = state.scratch("learning", kLearningRevision);
    path.serialize(state, scratch);
    mean.serialize(state["mean"], scratch);
    unmixer.serialize(state, scratch);
    state["gains"](gains);
    remover.serialize(state["removal"], scratch);
    state["removal"](removing, may_remove);
    if (straightener) straightener->serialize(state, scratch);
    if (gaussianizer) serialize_gaussianizer(state["gaussianizer"]);
    if (scratch != nullptr) return (*scratch)(verdict, limiter, published);
    limiter.assume(path.screen);
    if (counts.frames > 0) publish(0);
  }

  void serialize_gaussianizer(Archive& archive) {
    std::vector<std::byte> nested = archive.loading() ? std::vector<std::byte>() : gaussianizer->save();
    archive.bytes(nested);
    if (archive.loading()) gaussianizer = Gaussianizer::load(nested);
    archive.check(gaussianizer->config().channels == config.channels);
  }

  SeparatorConfig config;
  std::optional<Gaussianizer> gaussianizer;
  std::optional<Straightener> straightener;
  LinearPath path;
  RunningMean mean;
  Unmixer unmixer;
  Verdict verdict;
  BurstLimiter limiter;
  std::vector<double> gains;
  Remover remover;
  bool removing = false;
  bool may_remove = false;
  bool published = false;
  // Scratch.
  /// It has been frozen or loaded since the last hop, and may now be given another recording.
  bool stream_may_change = true;
  /// It has had no frames since it was made or loaded.
  bool unused = true;
  SeparatorStatus status;
  std::vector<SensorCurve> shown_curves;
  std::vector<float> gaussianized;
  Matrix<float> scaled;
  Mixture mixture;
};

Separator::Separator(const SeparatorConfig& config)
    : Stage(std::make_unique<Impl>(resolve(config))), impl_(&static_cast<Impl&>(StageCore::of(*this))) {}

const SeparatorStatus& Separator::status() noexcept { return impl_->describe(); }

Separator Separator::load(std::span<const std::byte> state) {
  return StageCore::load<Separator, SeparatorConfig>(kSeparatorName, state);
}

const SeparatorConfig& Separator::config() const noexcept { return impl_->config; }

void Separator::remove(std::span<const std::size_t> outputs) {
  require(impl_->config.model == Model::kLinear, "only the linear model can remove outputs");
  for (const std::size_t output : outputs)
    require_within("an output to remove", output, 0, impl_->config.components - 1);
  for (const std::size_t output : outputs) {
    if (impl_->remover.chosen()[output] == 0) impl_->unmixer.identities().release(output);
  }
  if (impl_->remover.choose(outputs, impl_->config.complex) || !impl_->removing) impl_->set_removing(true);
}

void Separator::fit_newest(std::size_t frames) {
  if (!impl_->unmixer.fit_newest(frames)) return;
  impl_->verdict.expect_another_stream();
  impl_->update_gains(true);
  impl_->publish(0);
}

void Separator::release_sources() noexcept {
  for (std::size_t i = 0; i < impl_->config.components; ++i) impl_->unmixer.identities().release(i);
}

void Separator::stop_removing() noexcept {
  if (impl_->removing) impl_->set_removing(false);
}

std::vector<double> Separator::unmixing() const {
  Matrix<float> filters = impl_->unmixer.unmixing().filters();
  filters.fill(
      [&](std::size_t i, std::size_t c) { return static_cast<float>(impl_->gains[i]) * filters[i][c]; });
  return filters.to_vector();
}

std::vector<double> Separator::mixing() const {
  Unmixing exact = impl_->unmixer.unmixing();
  exact.refine_patterns();
  Matrix<double> columns(impl_->config.channels, impl_->config.components);
  columns.fill([&](std::size_t c, std::size_t i) {
    return impl_->gains[i] > 0 ? exact.patterns()[i][c] / impl_->gains[i] : 0;
  });
  return columns.to_vector();
}

std::vector<double> Separator::mean() const {
  return impl_->linear() ? impl_->with_offsets(impl_->mean.means()) : impl_->mean.means();
}

const SensorCurve& Separator::curve(std::size_t channel) const {
  require(impl_->straightener.has_value(), "only the post-nonlinear model learns curves");
  require_within("the channel", channel, 0, impl_->config.channels - 1);
  SensorCurve& shown = impl_->shown_curves[channel] = impl_->straightener->curve(channel);
  shown.offset = offsets()[channel];
  return shown;
}

}  // namespace gaussline
