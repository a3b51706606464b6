// The same frames of two sources as they come in, once whitened, and once rotated to independence.
#include <algorithm>
#include <array>

#include "live/panel.hpp"

namespace gaussline::live {
namespace {

class ScatterPanel : public Panel {
 public:
  explicit ScatterPanel(const PanelContext& context)
      : Panel(context),
        channels_(context.info.channels.size()),
        recent_(Channels::count(context.info), kPoints, std::max(context.info.frames_in(kSpanS), kPoints)),
        pair_{0, std::min<std::size_t>(1, channels_ - 1)} {}

  void take(const Channels& block) override { recent_.add(block.all); }

  Json describe() override {
    const auto pair_from = [this](std::size_t first) {
      return std::array{recent_.channel(first + pair_[0]), recent_.channel(first + pair_[1])};
    };
    const SourcePlane plane = source_plane(pair_from(0), pair_from(channels_));
    const SampleRange range{-kSigmas, kSigmas};
    return {{"pair", pair_},
            {"sigmas", kSigmas},
            {"x", plot_steps(plane.outputs[0], range)},
            {"y", plot_steps(plane.outputs[1], range)},
            {"matrices", {plane.to_mixed, plane.to_whitened}}};
  }

  bool control(const std::string& name, const std::string& value) override {
    if (name != "scatter-x" && name != "scatter-y") return false;
    pair_[name == "scatter-x" ? 0 : 1] = cli::Options::to_count(value, 0, channels_ - 1);
    return true;
  }

 private:
  static constexpr std::size_t kPoints = 2000;
  static constexpr double kSpanS = 2.4;
  static constexpr float kSigmas = 4;

  std::size_t channels_;
  RecentFrames recent_;
  std::array<std::size_t, 2> pair_;
};

}  // namespace

std::unique_ptr<Panel> scatter_panel(const PanelContext& context) {
  return std::make_unique<ScatterPanel>(context);
}

}  // namespace gaussline::live
