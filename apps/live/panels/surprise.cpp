// How unlike their recent past the inputs are, and which of them is most to blame.
#include <algorithm>

#include "live/panels/history.hpp"

namespace gaussline::live {
namespace {

class SurprisePanel : public Panel {
 public:
  explicit SurprisePanel(const PanelContext& context)
      : Panel(context), history_(context.info), meter_(new_meter()) {}

  void take(const Channels& block) override {
    meter_.add(channel_range(block.inputs, context_.first_shown, context_.shown));
    if (!history_.advance(block.all.frames())) return;
    Json point = Json::object();
    if (const auto surprise = meter_.read())
      point = {{"nats", surprise->nats}, {"channel", context_.first_shown + surprise->channel}};
    history_.add(std::move(point));
  }

  Json describe() override { return history_.describe(); }

  void notice(const std::string& name, const std::string& /*value*/) override {
    if (name == "first-shown") meter_ = new_meter();
  }

 private:
  static constexpr double kWindowS = 10;
  static constexpr std::size_t kShortestWindow = 1024;
  static constexpr std::size_t kLongestWindow = std::size_t{1} << 19;

  [[nodiscard]] SurpriseMeter new_meter() const {
    return {context_.shown, std::clamp(context_.info.frames_in(kWindowS), kShortestWindow, kLongestWindow)};
  }

  History history_;
  SurpriseMeter meter_;
};

}  // namespace

std::unique_ptr<Panel> surprise_panel(const PanelContext& context) {
  return std::make_unique<SurprisePanel>(context);
}

}  // namespace gaussline::live
