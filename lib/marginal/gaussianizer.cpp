#include "gaussline/gaussianizer.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>

#include "base/require.hpp"
#include "base/strided.hpp"
#include "kernels/flush_denormals.hpp"
#include "marginal/parzen.hpp"
#include "marginal/parzen_window.hpp"
#include "state/archive.hpp"

namespace gaussline {
namespace {

constexpr std::string_view kGaussianizerName = "gaussianizer";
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

struct Gaussianizer::Impl {
  explicit Impl(const GaussianizerConfig& settings)
      : config(validated(settings)),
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
    for (ParzenWindow& window : windows) window.refresh(head, filled, status.counts);
    if (head == config.window_frames) head = 0;
    refresh_at = next_refresh();
  }

  /// Maps the frame that is in `run`.
  void map_frame(const std::vector<MappedChannel>& channels, OutputView out, std::size_t t) noexcept {
    status.counts.missing_samples += kernels().map_frame(channels.data(), run.data(), channels.size());
    for (std::size_t c = 0; c < channels.size(); ++c) out(t, c) = run[c];
  }

  std::size_t learn(InputView in, OutputView out) noexcept {
    const std::size_t count = std::min(in.frames(), refresh_at - head);
    if (goes_by_frames(count, windows.size())) {
      for (std::size_t t = 0; t < count; ++t) {
        for (std::size_t c = 0; c < windows.size(); ++c) windows[c].store(run[c] = in(t, c), head + t);
        map_frame(learning, out, t);
      }
    } else {
      for (std::size_t c = 0; c < windows.size(); ++c) {
        status.counts.missing_samples += windows[c].push(in.channel(c), in.frame_stride(), out.channel(c),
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
        for (std::size_t c = 0; c < windows.size(); ++c) run[c] = in(t, c);
        map_frame(applying, out, t);
      }
    } else {
      for (std::size_t c = 0; c < windows.size(); ++c) {
        const Marginal& marginal = windows[c].marginal();
        copy_strided(in.channel(c), in.frame_stride(), run.data(), 1, in.frames());
        const std::int32_t missing_before = missing_in(unlearned);
        kernels().map(marginal.grid, marginal.spline, run.data(), in.frames(), out.channel(c),
                      out.frame_stride(), unlearned);
        status.counts.missing_samples += static_cast<std::size_t>(missing_in(unlearned) - missing_before);
      }
    }
    // Nothing reads these counts, so they are cleared only as often as keeps them from overflowing.
    if ((unlearned_frames += in.frames()) >= kRunFrames) {
      unlearned = {};
      unlearned_frames = 0;
    }
    return in.frames();
  }

  void serialize(Archive& archive) {
    archive(status.counts, status.frozen);
    archive.within(filled, 0, config.window_frames);
    archive.within(head, 0, std::min(filled, config.window_frames - 1));
    archive(windows);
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
  std::array<float, std::max(kRunFrames, kMaxChannels) + kPadding> run{};
  Tally unlearned{};
  std::size_t unlearned_frames = 0;
  std::vector<MappedChannel> learning;
  std::vector<MappedChannel> applying;
};

Gaussianizer::Gaussianizer(const GaussianizerConfig& config) : impl_(std::make_unique<Impl>(config)) {}
Gaussianizer::Gaussianizer(Gaussianizer&& other) noexcept = default;
Gaussianizer& Gaussianizer::operator=(Gaussianizer&& other) noexcept = default;
Gaussianizer::~Gaussianizer() = default;

bool Gaussianizer::process(InputView in, OutputView out) noexcept {
  if (!shapes_match(in, impl_->config.channels, out, impl_->config.channels)) return false;
  const FlushDenormals flush;
  for (std::size_t done = 0; done < in.frames();) {
    const std::size_t count = std::min(in.frames() - done, kRunFrames);
    done += impl_->status.frozen ? impl_->apply(in.slice(done, count), out.slice(done, count))
                                 : impl_->learn(in.slice(done, count), out.slice(done, count));
  }
  impl_->status.counts.frames += in.frames();
  return true;
}

void Gaussianizer::reset() noexcept {
  for (ParzenWindow& window : impl_->windows) window.reset();
  impl_->head = impl_->filled = 0;
  impl_->refresh_at = impl_->next_refresh();
  impl_->status.counts = {};
  impl_->status.frozen = false;
}

void Gaussianizer::freeze(bool frozen) noexcept {
  const FlushDenormals flush;
  if (frozen && !impl_->status.frozen && impl_->head % impl_->hop_frames != 0) impl_->refresh();
  if (frozen) {
    for (ParzenWindow& window : impl_->windows) window.catch_up(impl_->filled);
  }
  impl_->status.frozen = frozen;
}

const GaussianizerStatus& Gaussianizer::status() noexcept {
  std::ranges::transform(impl_->windows, impl_->status.kernel_sizes.begin(), &ParzenWindow::kernel_size);
  return impl_->status;
}

std::vector<std::byte> Gaussianizer::save() const {
  return save_stage(kGaussianizerName, impl_->config, *impl_);
}

Gaussianizer Gaussianizer::load(std::span<const std::byte> state) {
  return load_stage<Gaussianizer, GaussianizerConfig>(
      kGaussianizerName, state, [](Gaussianizer& stage) -> Impl& { return *stage.impl_; });
}

const GaussianizerConfig& Gaussianizer::config() const noexcept { return impl_->config; }

const StreamCounts& Gaussianizer::counts() const noexcept { return impl_->status.counts; }

bool Gaussianizer::inverse(InputView in, OutputView out) const noexcept {
  if (!shapes_match(in, impl_->config.channels, out, impl_->config.channels)) return false;
  constexpr double kLargest = std::numeric_limits<float>::max();
  for (std::size_t c = 0; c < in.channels(); ++c) {
    const Marginal& marginal = impl_->windows[c].marginal();
    for (std::size_t t = 0; t < in.frames(); ++t) {
      const double x = marginal.inverse(std::isfinite(in(t, c)) ? in(t, c) : 0);
      out(t, c) = static_cast<float>(std::clamp(x, -kLargest, kLargest));
    }
  }
  return true;
}

const Marginal& Gaussianizer::marginal(std::size_t channel) const {
  return impl_->windows.at(channel).marginal();
}

}  // namespace gaussline
