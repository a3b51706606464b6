// The latest frames of each complex input and output, in the plane.
#include <algorithm>
#include <cmath>

#include "live/panel.hpp"

namespace gaussline::live {
namespace {

class ConstellationsPanel : public Panel {
 public:
  explicit ConstellationsPanel(const PanelContext& context)
      : Panel(context), recent_(Channels::count(context.info), kPoints, kPoints) {}

  void take(const Channels& block) override { recent_.add(block.all); }

  Json describe() override {
    const std::size_t first = context_.first_shown / 2 * 2;
    return {{"inputs", clouds(first)}, {"outputs", clouds(context_.info.channels.size() + first)}};
  }

 private:
  /// They are neighbours in time, so that a carrier offset turns them as little as it can.
  static constexpr std::size_t kPoints = 800;
  static constexpr float kMargin = 1.3F;

  [[nodiscard]] Json clouds(std::size_t first) const {
    Json result = Json::array();
    for (std::size_t channel = first; channel < first + context_.shown; channel += 2) {
      const SampleRange i = central_range(recent_.channel(channel), 0.005);
      const SampleRange q = central_range(recent_.channel(channel + 1), 0.005);
      const float reach = kMargin * std::max({-i.low, i.high, -q.low, q.high});
      result.push_back({{"i", plot_steps(recent_.channel(channel), {-reach, reach})},
                        {"q", plot_steps(recent_.channel(channel + 1), {-reach, reach})}});
    }
    return result;
  }

  RecentFrames recent_;
};

}  // namespace

std::unique_ptr<Panel> constellations_panel(const PanelContext& context) {
  return std::make_unique<ConstellationsPanel>(context);
}

}  // namespace gaussline::live
