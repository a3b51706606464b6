#include <chrono>
#include <filesystem>
#include <thread>

#include "live/feed.hpp"
#include "live/pacer.hpp"

namespace gaussline::live {
namespace {

/// A pipe's writer may have a clock of its own, which ours must not hold back.
constexpr double kPipeSpeed = 1.02;

cli::InputOptions raw_by_default(cli::InputOptions input) {
  if (input.path == "-" && input.read.format.empty() && input.read.input_channels > 0)
    input.read.format = "f32";
  return input;
}

/// A file or a pipe can wait for the worker, so none of it is ever lost.
class RecordingFeed : public Feed {
 public:
  explicit RecordingFeed(const cli::LiveOptions& options)
      : input_(raw_by_default(options.input), cli::Selection::kChosen) {
    const io::Description& description = input_.description();
    const std::filesystem::path path = options.input.path;
    info_ = {.label = path == "-" ? "Standard input" : io::printable(path.filename().string()),
             .carried = description.channels.size(),
             .picked = cli::first_channels(description.channels.size()),
             .complex = options.complex || (description.complex && description.channels.size() > 2),
             .files = description.files};
    for (const io::Channel& channel : description.channels)
      info_.channels.push_back({.name = channel.name, .unit = channel.unit});
    set_rate(description.require_rate(), options);
  }

  void run(Intake& intake) override {
    Pacer pacer(info_.rate_hz * (input_.is_stream() ? kPipeSpeed : 1));
    input_.pass("Live", [&](OutputView read, const io::Extras& /*extras*/) {
      for (std::size_t first = 0; first < read.frames() && !intake.done(); first += info_.block_frames) {
        const InputView block = read.slice(first, std::min(info_.block_frames, read.frames() - first));
        while (!intake.runtime().has_room(block.frames()))
          std::this_thread::sleep_for(std::chrono::milliseconds(1));
        intake.push(block);
        pacer.wait(block.frames(), intake);
      }
      if (intake.done()) input_.stop();
    });
  }

 private:
  cli::Input input_;
};

}  // namespace

std::unique_ptr<Feed> recording_feed(const cli::LiveOptions& options) {
  return std::make_unique<RecordingFeed>(options);
}

}  // namespace gaussline::live
