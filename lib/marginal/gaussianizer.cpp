#include "gaussline/gaussianizer.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>

#include "base/require.hpp"
#include "base/strided.hpp"
#include "dsp/stage_core.hpp"
#include "marginal/parzen.hpp"
#include "marginal/parzen_window.hpp"

namespace gaussline {
namespace {

constexpr std::string_view kGaussianizerName = "gaussianizer";
constexpr std::int32_t kHistogramsRevision = 1;
constexpr std::size_t kFirstRefreshFrames = 8;
/// Short enough that an interleaved block stays in the cache while each channel takes its turn.
constexpr std::size_t kRunFrames = 512;

GaussianizerConfig validated(GaussianizerConfig config) {
  require_within("channels", config.channels, 1, kMaxChannels);
  require_window(config.channels, config.window_frames);
  require(config.estimator == Estimator::kRobust || config.estimator == Estimator::kPaper,
          "unknown estimator");
  config.window_frames = round_up(config.window_frames, kHopsPerWindow);
  return config;
}

}  // namespace

void serialize(Archive& archive, GaussianizerConfig& config) {
  archive.within(config.channels, 1, kMaxChannels);
  archive.within(config.window_frames, 1, kMaxWindowFrames);
  archive(config.estimator);
  archive.expect_bytes(config.channels * config.window_frames * sizeof(float));
}

struct Gaussianizer::Impl final : StageCore {
  explicit Impl(const GaussianizerConfig& settings)
      : StageCore(kGaussianizerName, settings.channels, settings.channels, settings.channel_names),
        config(settings),
        hop_frames(config.window_frames / kHopsPerWindow),
        windows(config.channels, ParzenWindow(hop_frames, config.estimator)) {
    status.kernel_sizes.resize(config.channels);
    for (ParzenWindow& window : windows) {
      learning.push_back(window.channel());
      applying.push_back({&window.marginal(), &unlearned});
    }
  }

  /// Where `head` will be at the next refresh: 8, 16, 32... at first, then each hop's end.
  [[nodiscard]] std::size_t next_refresh() const noexcept {
    if (filled < hop_frames)
      return std::min(hop_frames, std::max(kFirstRefreshFrames, std::bit_ceil(head + 1)));
    return (head / hop_frames + 1) * hop_frames;
  }

  void refresh() noexcept {
    for (ParzenWindow& window : windows) window.refresh(head, filled, counts);
    if (head == config.window_frames) head = 0;
    refresh_at = next_refresh();
  }

  /// Maps the frame that is in `work`.
  void map_frame(const std::vector<MappedChannel>& channels, OutputView out, std::size_t t) noexcept {
    counts.missing_samples += kernels().map_frame(channels.data(), work.data(), channels.size());
    for (std::size_t c = 0; c < channels.size(); ++c) out(t, c) = work[c];
  }

  std::size_t learn(InputView in, OutputView out) noexcept {
    const std::size_t count = std::min(in.frames(), refresh_at - head);
    if (goes_by_frames(count, windows.size())) {
      for (std::size_t t = 0; t < count; ++t) {
        for (std::size_t c = 0; c < windows.size(); ++c) windows[c].store(work[c] = in(t, c), head + t);
        map_frame(learning, out, t);
      }
    } else {
      for (std::size_t c = 0; c < windows.size(); ++c) {
        counts.missing_samples += windows[c].push(in.channel(c), in.frame_stride(), out.channel(c),
                                                  out.frame_stride(), head, count);
      }
    }
    head += count;
    filled = std::max(filled, head);
    if (head == refresh_at) refresh();
    return count;
  }

  std::size_t apply(InputView in, OutputView out) noexcept {
    if (goes_by_frames(in.frames(), windows.size())) {
      for (std::size_t t = 0; t < in.frames(); ++t) {
        for (std::size_t c = 0; c < windows.size(); ++c) work[c] = in(t, c);
        map_frame(applying, out, t);
      }
    } else {
      for (std::size_t c = 0; c < windows.size(); ++c) {
        const Marginal& marginal = windows[c].marginal();
        copy_strided(in.channel(c), in.frame_stride(), work.data(), 1, in.frames());
        const std::int32_t missing_before = missing_in(unlearned);
        kernels().map(marginal.grid, marginal.spline, work.data(), in.frames(), out.channel(c),
                      out.frame_stride(), unlearned);
        counts.missing_samples += static_cast<std::size_t>(missing_in(unlearned) - missing_before);
      }
    }
    // Nothing reads these counts, so they are cleared only as often as keeps them from overflowing.
    if ((unlearned_frames += in.frames()) >= kRunFrames) {
      unlearned = {};
      unlearned_frames = 0;
    }
    return in.frames();
  }

  void run(InputView in, OutputView out) noexcept override {
    for (std::size_t done = 0; done < in.frames();) {
      const std::size_t count = std::min(in.frames() - done, kRunFrames);
      done += frozen ? apply(in.slice(done, count), out.slice(done, count))
                     : learn(in.slice(done, count), out.slice(done, count));
    }
    counts.frames += in.frames();
  }

  void forget() noexcept override {
    for (ParzenWindow& window : windows) window.reset();
    head = filled = 0;
    refresh_at = next_refresh();
  }

  void about_to_freeze(bool freezing) noexcept override {
    if (!freezing) return;
    if (head % hop_frames != 0) refresh();
    for (ParzenWindow& window : windows) window.catch_up(filled);
  }

  void take_offsets() noexcept override {
    for (std::size_t c = 0; c < windows.size(); ++c) windows[c].set_offset(inlet.offsets.values()[c]);
  }

  template <class Sample>
  [[nodiscard]] bool inverse(FrameView<const Sample> in, FrameView<Sample> out) const noexcept {
    if (!shapes_match(in, config.channels, out, config.channels)) return false;
    constexpr double kLargest = std::numeric_limits<Sample>::max();
    for (std::size_t c = 0; c < in.channels(); ++c) {
      for (std::size_t t = 0; t < in.frames(); ++t) {
        const double x = windows[c].marginal().inverse(std::isfinite(in(t, c)) ? in(t, c) : 0);
        out(t, c) = static_cast<Sample>(std::clamp(x, -kLargest, kLargest));
      }
    }
    return true;
  }

  void save_settings(Archive& archive) override { archive(config); }

  void serialize(State& state) override {
    state["window"].within(filled, 0, config.window_frames);
    state["window"].within(head, 0, std::min(filled, config.window_frames - 1));
    Archive* const scratch = state.scratch("histograms", kHistogramsRevision);
    for (ParzenWindow& window : windows) {
      window.serialize(state, scratch);
      if (scratch == nullptr) window.start_warm(head, filled);
    }
    refresh_at = next_refresh();
  }

  GaussianizerConfig config;
  std::size_t hop_frames;
  std::vector<ParzenWindow> windows;
  std::size_t head = 0;
  std::size_t filled = 0;
  std::size_t refresh_at = next_refresh();
  GaussianizerStatus status;
  // Scratch.
  std::array<float, std::max(kRunFrames, kMaxChannels) + kPadding> work{};
  Tally unlearned{};
  std::size_t unlearned_frames = 0;
  std::vector<MappedChannel> learning;
  std::vector<MappedChannel> applying;
};

Gaussianizer::Gaussianizer(const GaussianizerConfig& config)
    : Stage(std::make_unique<Impl>(validated(config))), impl_(&static_cast<Impl&>(StageCore::of(*this))) {}

const GaussianizerStatus& Gaussianizer::status() noexcept {
  std::ranges::transform(impl_->windows, impl_->status.kernel_sizes.begin(), &ParzenWindow::kernel_size);
  impl_->status.counts = counts();
  impl_->status.frozen = frozen();
  return impl_->status;
}

Gaussianizer Gaussianizer::load(std::span<const std::byte> state) {
  return StageCore::load<Gaussianizer, GaussianizerConfig>(kGaussianizerName, state);
}

const GaussianizerConfig& Gaussianizer::config() const noexcept { return impl_->config; }

bool Gaussianizer::inverse(InputView in, OutputView out) const noexcept { return impl_->inverse(in, out); }
bool Gaussianizer::inverse(DoubleInputView in, DoubleOutputView out) const noexcept {
  return impl_->inverse(in, out);
}

const Marginal& Gaussianizer::marginal(std::size_t channel) const {
  return impl_->windows.at(channel).marginal();
}

}  // namespace gaussline
