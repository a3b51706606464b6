// Each input's histogram and Parzen estimate, and what a Gaussianizer makes of it.
#include <algorithm>
#include <bit>
#include <cmath>
#include <optional>

#include "gaussline/gaussianizer.hpp"
#include "live/panel.hpp"

namespace gaussline::live {
namespace {

class MarginalsPanel : public Panel {
 public:
  explicit MarginalsPanel(const PanelContext& context)
      : Panel(context), scratch_(context.info.block_frames * context.shown) {
    restart(
        std::clamp(std::bit_floor(context.info.frames_in(kUsualWindowS)), kShortestWindow, kLongestWindow));
  }

  void take(const Channels& block) override {
    const InputView shown = channel_range(block.inputs, context_.first_shown, context_.shown);
    const OutputView gaussianized = interleaved(scratch_.data(), shown.frames(), shown.channels());
    gaussianizer_->process(shown, gaussianized);
    before_->add(shown);
    after_->add(gaussianized);
  }

  Json describe() override {
    Json channels = Json::array();
    for (std::size_t channel = 0; channel < context_.shown; ++channel)
      channels.push_back(describe_channel(channel));
    return {{"window", gaussianizer_->config().window_frames},
            {"sigmas", kSigmas},
            {"normalTop", kNormalTop},
            {"channels", std::move(channels)}};
  }

  bool control(const std::string& name, const std::string& value) override {
    if (name != "parzen-window") return false;
    restart(cli::Options::to_count(value, kShortestWindow, kLongestWindow));
    return true;
  }

  void notice(const std::string& name, const std::string& /*value*/) override {
    if (name == "first-shown") restart(gaussianizer_->config().window_frames);
  }

 private:
  static constexpr double kUsualWindowS = 10;
  static constexpr std::size_t kShortestWindow = 256;
  static constexpr std::size_t kLongestWindow = std::size_t{1} << 18;
  static constexpr std::size_t kKeptFrames = 8192;
  static constexpr std::size_t kBars = 41;
  static constexpr std::size_t kCurvePoints = 101;
  static constexpr float kSigmas = 4;
  static constexpr float kNormalTop = 0.46F;

  void restart(std::size_t window_frames) {
    gaussianizer_.emplace(GaussianizerConfig{.channels = context_.shown, .window_frames = window_frames});
    before_.emplace(context_.shown, kKeptFrames, window_frames);
    after_ = before_;
  }

  Json describe_channel(std::size_t channel) {
    const SampleRange range = central_range(before_->channel(channel), 0.001);
    const std::vector<double> bars = histogram(before_->channel(channel), range, kBars);
    std::vector<double> curve(kCurvePoints);
    for (std::size_t k = 0; k < kCurvePoints; ++k) {
      const double x =
          std::lerp(double{range.low}, double{range.high}, static_cast<double>(k) / (kCurvePoints - 1));
      curve[k] = gaussianizer_->marginal(channel).pdf(x);
    }
    const SampleRange height{0, 1.12F * static_cast<float>(std::ranges::max(bars))};
    const std::vector<double> normal_bars = histogram(after_->channel(channel), {-kSigmas, kSigmas}, kBars);
    return {{"low", range.low},
            {"high", range.high},
            {"kernel", gaussianizer_->status().kernel_sizes[channel]},
            {"bars", plot_steps(bars, height)},
            {"curve", plot_steps(curve, height)},
            {"gaussianized", plot_steps(normal_bars, {0, kNormalTop})}};
  }

  std::vector<float> scratch_;
  std::optional<Gaussianizer> gaussianizer_;
  std::optional<RecentFrames> before_;
  std::optional<RecentFrames> after_;
};

}  // namespace

std::unique_ptr<Panel> marginals_panel(const PanelContext& context) {
  return std::make_unique<MarginalsPanel>(context);
}

}  // namespace gaussline::live
