// The dependence left over time and, where the sources are known, how cleanly each comes out.
#include <algorithm>
#include <cmath>

#include "live/panels/history.hpp"
#include "scenes/scene.hpp"

namespace gaussline::live {
namespace {

class TrendPanel : public Panel {
 public:
  explicit TrendPanel(const PanelContext& context)
      : Panel(context),
        history_(context.info),
        scores_(kStepsScored, SeparationScore(context.info.truth.size(), context.info.complex)) {}

  void take(const Channels& block) override {
    const bool scored = block.truth.channels() > 0 && !removing_;
    if (scored && std::isfinite(block.truth(0, 0))) {
      for (SeparationScore& score : scores_) score.add(block.truth, block.outputs);
    }
    if (!history_.advance(block.all.frames())) return;

    Json point = {{"dependence", context_.separator.dependence}, {"db", Json::array()}};
    if (scored) {
      matches_ = scores_.front().paired();
      for (const SourceMatch& match : matches_) point["db"].push_back(match.db);
    }
    if (!event_.empty()) point["event"] = std::exchange(event_, "");
    history_.add(std::move(point));
    scores_.front().reset();
    std::rotate(scores_.begin(), scores_.begin() + 1, scores_.end());
  }

  Json describe() override {
    Json trend = history_.describe();
    trend["outputOfSource"] = Json::array();
    for (const SourceMatch& match : matches_) trend["outputOfSource"].push_back(match.channel);
    return trend;
  }

  void notice(const std::string& name, const std::string& value) override {
    const bool restarts = name == "model" || name == "window";
    if (restarts || name == "remove") {
      removing_ = !restarts && !value.empty();
      for (SeparationScore& score : scores_) score.reset();
    }
    if (restarts || name == "reset" || std::ranges::count(context_.info.controls, name) > 0) event_ = name;
    if (name == "freeze") event_ = value == "1" ? "freeze" : "thaw";
  }

 private:
  /// The scores overlap, and the oldest is read. Over a shorter time a source might be silent throughout.
  static constexpr std::size_t kStepsScored = 4;

  History history_;
  std::vector<SeparationScore> scores_;
  std::vector<SourceMatch> matches_;
  /// The outputs are then not sources, and have no score.
  bool removing_ = false;
  std::string event_;
};

}  // namespace

std::unique_ptr<Panel> trend_panel(const PanelContext& context) {
  return std::make_unique<TrendPanel>(context);
}

}  // namespace gaussline::live
