// How the callback and the worker are coping.
#include "live/panels/history.hpp"

namespace gaussline::live {
namespace {

class LoadPanel : public Panel {
 public:
  explicit LoadPanel(const PanelContext& context) : Panel(context), history_(context.info) {}

  void take(const Channels& block) override {
    if (!history_.advance(block.all.frames())) return;
    const RuntimeStatus now = context_.runtime.status();
    if (now.frames == last_.frames) return;
    const double stream_s = static_cast<double>(now.frames - last_.frames) / context_.info.rate_hz;
    history_.add(
        {{"worker", (now.busy_s - last_.busy_s) / stream_s}, {"gap", now.lost_frames > last_.lost_frames}});
    last_ = now;
  }

  Json describe() override {
    const RuntimeStatus status = context_.runtime.status();
    Json load = history_.describe();
    load.update({{"frames", status.frames},
                 {"overruns", status.overruns},
                 {"sourceGaps", status.source_gaps},
                 {"lostFrames", status.lost_frames},
                 {"underruns", status.underruns},
                 {"peakBacklog", status.peak_backlog},
                 {"callbacks", status.callbacks},
                 {"medianUs", status.callback_median_us},
                 {"p999Us", status.callback_p999_us},
                 {"maxUs", status.callback_max_us}});
    return load;
  }

 private:
  History history_;
  RuntimeStatus last_;
};

}  // namespace

std::unique_ptr<Panel> load_panel(const PanelContext& context) {
  return std::make_unique<LoadPanel>(context);
}

}  // namespace gaussline::live
