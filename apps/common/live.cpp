#include "live.hpp"

namespace gaussline::cli {
namespace {

constexpr std::size_t kMaxLiveBlockFrames = 8192;
constexpr std::size_t kMaxPort = 65535;

class Live : public Command {
 public:
  [[nodiscard]] Help help() const override {
    return {"live", "Separate a stream in real time, and watch it in a browser",
            R"(  gaussline live                                    the built-in scene
  gaussline live --radio                            four transmitters on one frequency
  gaussline live --input eeg.edf --channels 0-15    a recording, at its own pace
  gaussline live --device default --record in.wav -o out.wav --play 0
  arecord -t raw -f FLOAT_LE -c 4 -r 48000 | gaussline live --input - --input-channels 4 --rate 48000)"};
  }

  void declare(Options& options) override {
    InputOptions& input = live_.input;
    options.group("Source (default: the built-in scene)");
    options.text("--input", "FILE", input.path, "A recording, paced in real time; - is standard input");
    options.text("--device", "NAME", live_.device, "A sound device: default, its id, or part of its name");
    options.flag("--radio", live_.radio, "The other built-in scene: four transmitters and four antennas");
    options.flag("--list-devices", live_.list_devices, "List the sound devices and stop");
    options.list(
        "--channels", "LIST", [&input](const std::string& item) { input.channels.push_back(item); },
        "Separate only these channels of the input or device (0,2-5)");
    options.positive("--rate", "HZ", input.read.rate_hz, "The rate of the scene, a device or raw samples");
    options.count("--input-channels", "N", input.read.input_channels, 1, kMaxChannels,
                  "The values in a raw frame, or the channels to open on a device");
    options.text("--format", "EXT", input.read.format, "Of a pipe: wav, csv... (f32 with --input-channels)");
    options.positive("--duration", "S", live_.duration_s, "Stop after this much of the stream");
    options.count("--block", "FRAMES", live_.block_frames, 1, kMaxLiveBlockFrames,
                  "Frames in a callback (default: about 5 ms)");

    options.group("Separation");
    options.choice("--model", live_.model, model_names, "To start with, as in separate");
    options.flag("--complex", live_.complex, "Neighbouring channels are I and Q, as they are in IQ formats");
    options.count("--window", "FRAMES", live_.window_frames, kMinWindowFrames, kMaxWindowFrames,
                  "To start with, as in separate");

    options.group("Output");
    options.text("--record", "FILE", live_.record.path, "Write the input, for replay with separate");
    options.text("-o,--output", "FILE", live_.output.path, "Write the outputs; - is standard output");
    options.text("--output-format", "EXT", live_.output.format, "Of -o, for a pipe or an odd name");
    options.count("--play", "N", live_.play, 0, kMaxMatrixChannels - 1,
                  "Play this output, at the input's level");
    options.text("--play-device", "NAME", live_.play_device, "Where to play it (default: default)");
    options.count("--port", "N", live_.port, 0, kMaxPort,
                  "Of the page, on 127.0.0.1 (default: any free one)");
    options.flag("--no-browser", live_.no_browser, "Only print the page's address");
  }

  void run() override { run_live(live_); }

 private:
  LiveOptions live_;
};

}  // namespace

std::unique_ptr<Command> live_command() { return std::make_unique<Live>(); }

}  // namespace gaussline::cli
