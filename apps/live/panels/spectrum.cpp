// What a nonlinear device would do to one input: predicted from its statistics, and measured by running it.
// Both are of the same stretch of the stream, at unit power, so the drive means the same in any units.
#include <algorithm>
#include <bit>
#include <cmath>
#include <optional>

#include "gaussline/measurement.hpp"
#include "gaussline/price.hpp"
#include "live/panel.hpp"
#include "scenes/scene.hpp"

namespace gaussline::live {
namespace {

const std::vector<std::string> offered_devices = {"clip:1",       "tanh",     "sign",
                                                  "quantise:4,4", "halfwave", "poly:0,1,0,-0.02"};

Json in_decibels(const Spectrum& spectrum) {
  Json levels = Json::array();
  for (const double density : spectrum.density) levels.push_back(std::round(100 * std::log10(density)) / 10);
  return levels;
}

class SpectrumPanel : public Panel {
 public:
  explicit SpectrumPanel(const PanelContext& context)
      : Panel(context),
        stretch_frames_(std::clamp(std::bit_floor(context.info.frames_in(kStretchS)), kShortestStretch,
                                   kLongestStretch)) {}

  void take(const Channels& block) override {
    for (std::size_t frame = 0; frame < block.inputs.frames(); ++frame) {
      gathering_.push_back(block.inputs(frame, channel_));
      if (gathering_.size() < stretch_frames_) continue;
      stretch_.swap(gathering_);
      gathering_.clear();
      model_.reset();
    }
  }

  Json describe() override {
    if (!stretch_.empty() && !model_) learn();
    if (model_ && result_.is_null() && model_->variance() > 0) result_ = compare();
    return {{"device", device_},
            {"devices", offered_devices},
            {"drive", drive_db_},
            {"channel", channel_},
            {"result", result_}};
  }

  bool control(const std::string& name, const std::string& value) override {
    if (name == "device") {
      device_ = offered_devices[cli::Options::to_place(value, offered_devices)];
    } else if (name == "drive") {
      drive_db_ = std::clamp(cli::Options::to_number(value), -kMostDriveDb, kMostDriveDb);
    } else if (name == "spectrum-channel") {
      channel_ = cli::Options::to_count(value, 0, context_.info.channels.size() - 1);
      gathering_.clear();
      stretch_.clear();
      model_.reset();
    } else {
      return false;
    }
    result_ = nullptr;
    return true;
  }

 private:
  static constexpr double kStretchS = 4;
  static constexpr std::size_t kShortestStretch = 512;
  static constexpr std::size_t kLongestStretch = 32'768;
  static constexpr std::size_t kMostTaps = 256;
  static constexpr double kMostDriveDb = 60;

  void learn() {
    standardise(interleaved(stretch_, 1));
    PriceAnalyser analyser(
        {.lags = std::min(stretch_frames_ / 16, kMostTaps) - 1, .window_frames = kWholeStream});
    analyser.process(interleaved(stretch_, 1));
    analyser.freeze();
    model_ = analyser.snapshot().model();
    result_ = nullptr;
  }

  [[nodiscard]] Json compare() const {
    const Device device = parse_device(device_).driven(drive_db_);
    const Prediction predicted = model_->predict(device);
    const Response measured = measure(device, model_->lags(), interleaved(stretch_, 1));
    return {{"input", in_decibels(model_->spectrum())},
            {"predicted", in_decibels(predicted.spectrum)},
            {"distortion", in_decibels(predicted.distortion_spectrum)},
            {"measured", in_decibels(measured.spectrum)},
            {"predictedSdr", predicted.levels.sdr_db},
            {"measuredSdr", measured.levels.sdr_db},
            {"error", spectrum_error_db(predicted.spectrum, measured.spectrum)}};
  }

  std::size_t stretch_frames_;
  std::vector<float> gathering_;
  std::vector<float> stretch_;
  std::optional<SignalModel> model_;
  Json result_;
  std::string device_ = offered_devices.front();
  double drive_db_ = 0;
  std::size_t channel_ = 0;
};

}  // namespace

std::unique_ptr<Panel> spectrum_panel(const PanelContext& context) {
  return std::make_unique<SpectrumPanel>(context);
}

}  // namespace gaussline::live
