#include <fmt/format.h>

#include <algorithm>
#include <complex>
#include <filesystem>
#include <system_error>

#include "commands.hpp"
#include "common/console.hpp"
#include "common/interrupt.hpp"
#include "demo_sources.hpp"
#include "gaussline/io.hpp"
#include "gaussline/separator.hpp"
#include "scenes/radio_scene.hpp"
#include "scenes/scene.hpp"

namespace gaussline::cli {
namespace {

/// The WAVs of one run, which all appear at `commit`.
class DemoFiles {
 public:
  DemoFiles(std::filesystem::path folder, const DemoSources& sources)
      : folder_(std::move(folder)), description_{.rate_hz = sources.rate_hz, .files = sources.files} {
    std::error_code error;
    std::filesystem::create_directories(folder_, error);
    if (error) throw std::system_error(error, "cannot make the folder " + folder_.string());
  }

  /// Brings `sound` to a listening level, and returns the path.
  std::string add(const std::string& name, OutputView sound) {
    std::string path = folder_ / (name + ".wav");
    set_listening_level(sound);
    description_.channels.resize(sound.channels());
    io::Writer& writer = *writers_.emplace_back(io::open_writer(path, description_));
    // A writer copies what is not interleaved, and keeps the room.
    constexpr std::size_t kPieceFrames = 4096;
    for (std::size_t first = 0; first < sound.frames(); first += kPieceFrames) {
      writer.write(sound.slice(first, std::min(kPieceFrames, sound.frames() - first)));
    }
    return path;
  }

  void commit() {
    throw_if_interrupted();
    for (const auto& writer : writers_) writer->commit();
  }

 private:
  std::filesystem::path folder_;
  io::Description description_;
  std::vector<std::unique_ptr<io::Writer>> writers_;
};

SeparationScore score_second_half(InputView sources, InputView channels) {
  const std::size_t half = sources.frames() / 2;
  SeparationScore score(sources.channels());
  score.add(sources.slice(half, half), channels.slice(half, half));
  return score;
}

/// Each transmitter against all else in its best I and Q pair, over the second half.
std::vector<SourceMatch> radio_matches(InputView transmitters, InputView pairs) {
  SeparationScore score(pairs.channels() / 2, true);
  const std::size_t half = pairs.frames() / 2;
  score.add(transmitters.slice(half, half), pairs.slice(half, half));
  return score.best();
}

void run_radio_demo(const std::string& folder) {
  constexpr std::size_t kChannels = 2 * RadioScene::kNames.size();
  constexpr double kSymbolRateHz = 48'000;
  std::vector<float> sent(kChannels << 16);
  std::vector<float> heard(sent.size());
  std::vector<float> separated(sent.size());
  const auto view = [](std::vector<float>& samples) {
    return interleaved(samples, 2 * RadioScene::kNames.size());
  };
  RadioScene().render(view(sent), view(heard));
  Separator({.channels = kChannels, .rate_hz = kSymbolRateHz, .complex = true})
      .process(view(heard), view(separated));

  std::vector<std::vector<std::string>> rows{{"transmitter", "before", "after"}};
  const std::vector<SourceMatch> before = radio_matches(view(sent), view(heard));
  const std::vector<SourceMatch> after = radio_matches(view(sent), view(separated));
  for (std::size_t source = 0; source < RadioScene::kNames.size(); ++source) {
    rows.push_back({std::string(RadioScene::kNames[source]), fmt::format("{:.1f} dB", before[source].db),
                    fmt::format("{:.1f} dB", after[source].db)});
  }
  DemoFiles files(folder, {.rate_hz = kSymbolRateHz});
  const std::string antennas_path = files.add("antennas", view(heard));
  const std::string separated_path = files.add("transmitters", view(separated));
  files.commit();
  print_result(fmt::format(
      "Four transmitters on one frequency, heard by four antennas, then separated blindly in one "
      "pass:\n\n{}\n\n"
      "The antennas' I and Q are in {}, and the outputs' in {}.\n",
      fmt::join(tabulate(rows, "<>>"), "\n"), io::printable(antennas_path), io::printable(separated_path)));
}

class Demo : public Command {
 public:
  [[nodiscard]] Help help() const override {
    return {"demo", "Mix a built-in scene, or your sounds, then separate the mixture and score the result",
            R"(  gaussline demo
  gaussline demo --radio
  gaussline demo speech.wav music.flac rain.ogg -o trial)"};
  }

  void declare(Options& options) override {
    options.operands("FILE", paths_, "Two or more sounds to mix; each one's first channel is used");
    options.text("-o,--output", "FOLDER", folder_, "Where to write the sounds (default demo)");
    options.positive("--duration", "S", duration_s_, "How much to mix (default 20, or the shortest file)");
    options.flag("--radio", radio_, "Separate a fixed scene of four radio transmitters instead");
    options.count("--seed", "N", seed_, 0, SIZE_MAX, "Picks the mixing matrix (default 0)");
  }

  void run() override {
    if (radio_ && !paths_.empty()) throw std::invalid_argument("--radio takes no files");
    if (radio_) return run_radio_demo(folder_);
    DemoSources sources = paths_.empty() ? scene_sources(duration_s_) : file_sources(paths_, duration_s_);
    const std::size_t channels = sources.names.size();
    const InputView truth = planar(sources.samples, channels);
    DemoFiles files(folder_, sources);

    std::vector<float> samples(sources.samples.size());
    const OutputView sound = interleaved(samples, channels);
    Mixer(channels, seed_).process(truth, sound);
    const std::vector<SourceMatch> before = score_second_half(truth, sound).best();
    const std::string mixture_path = files.add("mixture", sound);

    Separator({.channels = channels, .rate_hz = sources.rate_hz}).process(sound, sound);
    const std::vector<SourceMatch> after = score_second_half(truth, sound).paired();
    const std::string separated_path = files.add("separated", sound);

    std::vector<std::vector<std::string>> rows{{"source", "before", "after", "hear it in"}};
    for (std::size_t source = 0; source < channels; ++source) {
      const std::size_t output = after[source].channel;
      rows.push_back(
          {sources.names[source], fmt::format("{:.1f} dB", before[source].db),
           fmt::format("{:.1f} dB", after[source].db),
           io::printable(files.add(fmt::format("separated-{}", output), one_channel(sound, output)))});
    }
    files.commit();
    print_result(fmt::format(
        "Mixed into {}, then separated blindly in one pass.\n"
        "Each source against all else in its best channel, over the second half:\n\n{}\n\n"
        "The mixture is {}, and all the outputs are in {}.\n",
        describe_extent(channels, sound.frames(), sources.rate_hz), fmt::join(tabulate(rows, "<>><"), "\n"),
        io::printable(mixture_path), io::printable(separated_path)));
  }

 private:
  std::vector<std::string> paths_;
  std::string folder_ = "demo";
  double duration_s_ = 20;
  std::size_t seed_ = 0;
  bool radio_ = false;
};

}  // namespace

std::unique_ptr<Command> demo_command() { return std::make_unique<Demo>(); }

}  // namespace gaussline::cli
