#include <fmt/format.h>

#include "commands.hpp"
#include "common/console.hpp"
#include "common/stage_job.hpp"
#include "gaussline/whitener.hpp"
#include "matrix_file.hpp"

namespace gaussline::cli {
namespace {

class Whiten : public Command {
 public:
  [[nodiscard]] Help help() const override {
    return {"whiten", "Give the channels zero mean and identity covariance",
            R"(  gaussline whiten array.wav -o white.wav
  gaussline whiten sensors.csv -o components.csv --form principal --passes 1 --matrix W.csv)"};
  }

  void declare(Options& options) override {
    options.count("--window", "FRAMES", window_frames_, kMinWindowFrames, kMaxWindowFrames,
                  "The recent frames that the covariance is taken from (default 16384, or 128 a channel)");
    options.choice("--form", form_, {"symmetric", "principal"},
                   "symmetric (default) keeps each output near its channel; principal gives components");
    options.text("--matrix", "FILE", matrix_path_, "Write the final W in y = W (x - mean) as CSV");
    options.text("--mean", "FILE", mean_path_, "Write the final mean as CSV");
    options_.declare(options);
  }

  void run() override {
    StageJob job(options_);
    auto whitener = job.make_stage<Whitener>([this](WhitenerConfig& config) {
      config.window_frames = window_frames_.value_or(config.window_frames);
      config.form = form_.value_or(config.form);
    });
    const std::size_t channels = whitener.config().channels;
    io::OutputFile* matrix_file = job.side_file(matrix_path_);
    io::OutputFile* mean_file = job.side_file(mean_path_);
    const bool symmetric = whitener.config().form == WhiteningForm::kSymmetric;
    job.run(whitener, symmetric ? job.unitless_results() : numbered_results("component", channels));
    const ChannelList& order = job.input().chosen_order();
    write_matrix(matrix_file, whitener.matrix(), symmetric ? order : first_channels(channels), order);
    write_matrix(mean_file, whitener.mean(), {0}, order);
    job.finish();
    const std::size_t rank = whitener.status().rank;
    say(fmt::format("Rank {} of {}{}", rank, channels,
                    rank < channels ? ": the directions in which the input does not vary were dropped" : ""));
  }

 private:
  StageOptions options_;
  std::optional<std::size_t> window_frames_;
  std::optional<WhiteningForm> form_;
  std::string matrix_path_;
  std::string mean_path_;
};

}  // namespace

std::unique_ptr<Command> whiten_command() { return std::make_unique<Whiten>(); }

}  // namespace gaussline::cli
