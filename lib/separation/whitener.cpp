#include "gaussline/whitener.hpp"

#include <algorithm>
#include <cmath>

#include "base/require.hpp"
#include "dsp/stage_core.hpp"
#include "ica/matching.hpp"
#include "ica/moments.hpp"
#include "ica/principal_axes.hpp"
#include "kernels/products.hpp"
#include "separation/path/linear_path.hpp"
#include "separation/path/onset_limiter.hpp"

namespace gaussline {
namespace {

constexpr std::string_view kWhitenerName = "whitener";
constexpr std::int32_t kHopRevision = 1;
constexpr std::size_t kSegments = 16;
/// One principal component passes another only once it is this much stronger.
constexpr double kOvertakingRatio = 1.25;

WhitenerConfig validated(WhitenerConfig config) {
  require_within("channels", config.channels, 1, kMaxMatrixChannels);
  if (config.window_frames == 0) config.window_frames = std::max<std::size_t>(16384, 128 * config.channels);
  require_window(config.channels, config.window_frames);
  require(config.window_frames >= 4 * config.channels, "the window must hold at least 4 frames a channel");
  require(config.form == WhiteningForm::kSymmetric || config.form == WhiteningForm::kPrincipal,
          "unknown whitening form");
  return config;
}

/// The longest hop that divides a segment evenly, to within a frame each.
std::size_t hop_for(std::size_t segment_frames) {
  const std::size_t hops = (segment_frames + kHopFrames - 1) / kHopFrames;
  return (segment_frames + hops - 1) / hops;
}

}  // namespace

void serialize(Archive& archive, WhitenerConfig& config) {
  archive.within(config.channels, 1, kMaxMatrixChannels);
  archive(config.window_frames, config.form);
  archive.expect_bytes(kSegments * config.channels * config.channels * sizeof(double));
}

struct Whitener::Impl final : StageCore {
  explicit Impl(const WhitenerConfig& settings)
      : StageCore(kWhitenerName, settings.channels, settings.channels, settings.channel_names),
        config(settings),
        size(config.channels),
        segment_frames(config.window_frames / kSegments),
        path(size, hop_for(segment_frames)),
        segments(kSegments, Moments(size)),
        matrix(size, size),
        mean(size),
        limiter(size, config.window_frames),
        previous_axes(size, size),
        window(size),
        principal(size),
        work(size, kHopFrames),
        left(size, size),
        right(size, size),
        product(size, size),
        slots(size),
        candidates(size),
        order(size) {}

  void run(InputView in, OutputView out) noexcept override {
    for (std::size_t done = 0; done < in.frames();) {
      done += path.pass(in, out, done, !frozen, [this](Rows<const float> x, std::size_t frames) {
        const OutputView y = path.map.apply(x, frames, size, counts.missing_samples);
        if (!frozen) limiter.apply(y);
        counts.frames += frames;
        return y;
      });
      if (path.screen.room() == 0) take_hop(false);
    }
  }

  void about_to_freeze(bool freezing) noexcept override {
    if (freezing) take_hop(true);
  }

  void take_hop(bool freezing) noexcept {
    const std::size_t frames = path.screen.screen(counts);
    if (segments[newest].frames() >= static_cast<double>(segment_frames)) {
      newest = (newest + 1) % kSegments;
      segments[newest].clear();
    }
    segments[newest].add(path.screen.samples(), frames, work);
    const double held = segments[newest].frames();
    const bool swelled = limiter.swelled();
    limiter.reset();
    const bool woke = rank == 0 && std::ranges::any_of(path.screen.channels(),
                                                       [](const auto& channel) { return channel.range > 0; });
    // At the start, each doubling of the frames is worth a refresh.
    if (freezing || held >= static_cast<double>(segment_frames) || held >= 2 * estimated_from || woke ||
        swelled) {
      refresh();
      const bool at_once = freezing || counts.frames == frames;
      path.map.fade_to(matrix, mean, at_once ? 0 : std::min(frames, swelled ? kShortFadeFrames : kHopFrames));
    }
  }

  void refresh() noexcept {
    window.clear();
    for (const Moments& segment : segments) window.add(segment);
    estimated_from = window.frames();
    if (estimated_from == 0) return;
    for (std::size_t c = 0; c < size; ++c) mean[c] = window.mean(c);
    rank = principal.compute(window, path.screen.channels());
    if (estimated_from < 2.0 * static_cast<double>(size)) {
      // So few frames would make up weak directions, and whitening would amplify them.
      matrix.fill([&](std::size_t i, std::size_t j) { return i == j ? principal.inverse_deviation(i) : 0; });
    } else if (rank == 0) {
      matrix.clear();
    } else if (config.form == WhiteningForm::kSymmetric) {
      left.fill([&](std::size_t c, std::size_t axis) { return principal.axes()[axis][c]; });
      right.fill([&](std::size_t axis, std::size_t c) { return principal.whitening(axis, c); });
      multiply(product, left, right);
      matrix.fill([&](std::size_t i, std::size_t j) { return product[i][j]; });
    } else {
      follow_principal_axes();
    }
  }

  void follow_principal_axes() noexcept {
    dots(product, previous_axes, principal.axes());
    match_greedily(product, slots, candidates);
    for (std::size_t k = 0; k < size; ++k) order[slots[k]] = candidates[k];
    const auto strength = [&](std::size_t axis) { return axis < rank ? principal.variance(axis) : 0; };
    for (std::size_t i = 1; i < size; ++i) {
      for (std::size_t j = i; j > 0 && strength(order[j]) > kOvertakingRatio * strength(order[j - 1]); --j) {
        std::swap(order[j], order[j - 1]);
      }
    }
    for (std::size_t k = 0; k < size; ++k) {
      const std::size_t axis = candidates[k];
      const auto output = static_cast<std::size_t>(std::ranges::find(order, axis) - order.begin());
      const double sign = product[slots[k]][axis] < 0 ? -1 : 1;
      for (std::size_t c = 0; c < size; ++c) {
        previous_axes[output][c] = sign * principal.axes()[axis][c];
        matrix[output][c] = static_cast<float>(sign * principal.whitening(axis, c));
      }
    }
  }

  void forget() noexcept override {
    path.reset();
    for (Moments& segment : segments) segment.clear();
    newest = rank = 0;
    estimated_from = 0;
    matrix.clear();
    std::ranges::fill(mean, 0.0);
    limiter.reset();
    previous_axes.clear();
  }

  void save_settings(Archive& archive) override { archive(config); }

  void serialize(State& state) override {
    state["moments"](segments, estimated_from);
    state["moments"].within(newest, 0, kSegments - 1);
    state["whitening"](rank, matrix, mean, previous_axes);
    Archive* const scratch = state.scratch("hop", kHopRevision);
    path.serialize(state, scratch);
    scratch != nullptr ? (*scratch)(limiter) : path.map.fade_to(matrix, mean, 0);
  }

  WhitenerConfig config;
  std::size_t size;
  std::size_t segment_frames;
  LinearPath path;
  /// The window is summed afresh from these, so that nothing that has left it lingers in a running sum.
  std::vector<Moments> segments;
  std::size_t newest = 0;
  double estimated_from = 0;
  std::size_t rank = 0;
  Matrix<float> matrix;
  std::vector<double> mean;
  OnsetLimiter limiter;
  Matrix<double> previous_axes;
  // Scratch.
  WhitenerStatus status;
  Moments window;
  PrincipalAxes principal;
  Matrix<double> work;
  Matrix<double> left;
  Matrix<double> right;
  Matrix<double> product;
  std::vector<std::size_t> slots;
  std::vector<std::size_t> candidates;
  std::vector<std::size_t> order;
};

Whitener::Whitener(const WhitenerConfig& config)
    : Stage(std::make_unique<Impl>(validated(config))), impl_(&static_cast<Impl&>(StageCore::of(*this))) {}

const WhitenerStatus& Whitener::status() noexcept {
  return impl_->status = {.counts = impl_->counts, .frozen = impl_->frozen, .rank = impl_->rank};
}

Whitener Whitener::load(std::span<const std::byte> state) {
  return StageCore::load<Whitener, WhitenerConfig>(kWhitenerName, state);
}

const WhitenerConfig& Whitener::config() const noexcept { return impl_->config; }
std::vector<double> Whitener::matrix() const { return impl_->matrix.to_vector(); }
std::vector<double> Whitener::mean() const { return impl_->with_offsets(impl_->mean); }

}  // namespace gaussline
