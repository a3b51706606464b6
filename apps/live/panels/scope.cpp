// The scrolling inputs and outputs.
#include <algorithm>

#include "live/panel.hpp"

namespace gaussline::live {
namespace {

class ScopePanel : public Panel {
 public:
  explicit ScopePanel(const PanelContext& context)
      : Panel(context),
        column_frames_(context.info.frames_in(kSpanS / kColumns)),
        envelope_(Channels::count(context.info), kColumns, column_frames_) {}

  void take(const Channels& block) override { envelope_.add(block.all); }

  Json describe() override {
    return {{"columns", kColumns},
            {"seconds", static_cast<double>(kColumns * column_frames_) / context_.info.rate_hz},
            {"inputs", lanes(context_.first_shown)},
            {"outputs", lanes(context_.info.channels.size() + context_.first_shown)}};
  }

 private:
  static constexpr std::size_t kColumns = 480;
  static constexpr double kSpanS = 6;

  [[nodiscard]] Json lanes(std::size_t first) const {
    Json result = Json::array();
    for (std::size_t channel = first; channel < first + context_.shown; ++channel) {
      std::vector<float> edges;
      for (const SampleRange column : envelope_.columns(channel))
        edges.insert(edges.end(), {column.low, column.high});
      // One click must not flatten the whole lane.
      const SampleRange range = central_range(edges, 0.002);
      result.push_back({{"range", range.high - range.low}, {"edges", plot_steps(edges, range)}});
    }
    return result;
  }

  std::size_t column_frames_;
  Envelope envelope_;
};

}  // namespace

std::unique_ptr<Panel> scope_panel(const PanelContext& context) {
  return std::make_unique<ScopePanel>(context);
}

}  // namespace gaussline::live
