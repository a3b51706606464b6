#include "commands.hpp"
#include "common/stage_job.hpp"
#include "gaussline/gaussianizer.hpp"

namespace gaussline::cli {
namespace {

class Gaussianize : public Command {
 public:
  [[nodiscard]] Help help() const override {
    return {"gaussianize", "Map each channel to N(0, 1), following its distribution as it changes",
            R"(  gaussline gaussianize sensors.csv -o normal.csv --window 1024
  gaussline gaussianize train.csv -o train-normal.csv --passes 1 --save map.gaussline
  gaussline gaussianize test.csv -o test-normal.csv --load map.gaussline --freeze)"};
  }

  void declare(Options& options) override {
    options.count("--window", "FRAMES", window_frames_, kMinWindowFrames, kMaxWindowFrames,
                  "The recent frames that the distribution is taken from (default 4096)");
    options.choice("--estimator", estimator_, {"robust", "paper"},
                   "robust (default) copes with ties and heavy tails; paper is the plain Parzen estimate");
    options_.declare(options);
  }

  void run() override {
    StageJob job(options_);
    auto gaussianizer = job.make_stage<Gaussianizer>([this](GaussianizerConfig& config) {
      config.window_frames = window_frames_.value_or(config.window_frames);
      config.estimator = estimator_.value_or(config.estimator);
    });
    job.run(gaussianizer, job.unitless_results());
    job.finish();
  }

 private:
  StageOptions options_;
  std::optional<std::size_t> window_frames_;
  std::optional<Estimator> estimator_;
};

}  // namespace

std::unique_ptr<Command> gaussianize_command() { return std::make_unique<Gaussianize>(); }

}  // namespace gaussline::cli
