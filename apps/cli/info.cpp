#include <fmt/format.h>

#include <cmath>
#include <limits>
#include <nlohmann/json.hpp>

#include "commands.hpp"
#include "common/console.hpp"
#include "common/input.hpp"
#include "common/interrupt.hpp"

namespace gaussline::cli {
namespace {

struct ChannelTally {
  io::Channel channel;
  float least = std::numeric_limits<float>::infinity();
  float greatest = -std::numeric_limits<float>::infinity();
  std::uint64_t missing = 0;

  void add(float sample) noexcept {
    if (!std::isfinite(sample)) {
      ++missing;
      return;
    }
    least = std::min(least, sample);
    greatest = std::max(greatest, sample);
  }

  [[nodiscard]] const char* role() const {
    return channel.role == io::Role::kSignal ? "signal" : "auxiliary";
  }
};

struct Survey {
  io::Description description;
  std::vector<ChannelTally> channels{};
  std::uint64_t frames = 0;
  std::uint64_t annotations = 0;
};

Survey survey_of(Input& input) {
  Survey survey{.description = input.description()};
  const ChannelList& order = input.natural_order();
  for (const std::size_t channel : order) survey.channels.push_back({survey.description.channels[channel]});
  survey.frames = input.pass("Reading", [&](OutputView block, const io::Extras& extras) {
    survey.annotations += extras.annotations.size();
    for (std::size_t frame = 0; frame < block.frames(); ++frame) {
      for (std::size_t k = 0; k < order.size(); ++k) survey.channels[k].add(block(frame, order[k]));
    }
  });
  throw_if_interrupted();
  return survey;
}

std::string as_json(const Survey& survey) {
  using Json = nlohmann::ordered_json;
  const io::Description& description = survey.description;
  Json json{
      {"format", description.format},   {"channels", survey.channels.size()},
      {"frames", survey.frames},        {"rate", description.rate_hz ? Json(*description.rate_hz) : Json()},
      {"complex", description.complex}, {"annotations", survey.annotations},
      {"text_columns", Json::array()}};
  for (const io::TextColumn& column : description.text_columns) json["text_columns"].push_back(column.name);
  for (const ChannelTally& tally : survey.channels) {
    json["names"].push_back(tally.channel.name);
    json["units"].push_back(tally.channel.unit);
    json["roles"].push_back(tally.role());
    json["min"].push_back(tally.least);
    json["max"].push_back(tally.greatest);
    json["missing"].push_back(tally.missing);
  }
  return json.dump(2) + '\n';
}

std::string as_text(const Survey& survey) {
  const io::Description& description = survey.description;
  std::string text = fmt::format("{}{}: {}\n", description.format, description.complex ? " (I and Q)" : "",
                                 describe_extent(survey.channels.size(), survey.frames, description.rate_hz));
  if (!description.rate_hz) text += fmt::format("No rate: {}\n", description.why_no_rate);
  if (survey.annotations > 0) text += counted(survey.annotations, "annotation") + '\n';
  for (const io::TextColumn& column : description.text_columns) {
    text += fmt::format("{} column: {}\n", column.is_time ? "Time" : "Text", io::printable(column.name));
  }
  std::vector<std::vector<std::string>> rows{{"channel", "name", "unit", "role", "min", "max", "missing"}};
  for (const ChannelTally& tally : survey.channels) {
    const auto shown = [&](float value) {
      return tally.missing == survey.frames ? "-" : fmt::format("{:g}", value);
    };
    rows.push_back({fmt::to_string(rows.size() - 1), tally.channel.name, io::printable(tally.channel.unit),
                    tally.role(), shown(tally.least), shown(tally.greatest), fmt::to_string(tally.missing)});
  }
  return fmt::format("{}\n{}\n", text, fmt::join(tabulate(rows, "><<<>>>"), "\n"));
}

class Info : public Command {
 public:
  [[nodiscard]] Help help() const override {
    return {"info", "Show a recording's channels, length and rate, as they are read",
            R"(  gaussline info night.edf
  gaussline info logger.csv --json)"};
  }

  void declare(Options& options) override {
    options.flag("--json", json_, "Print JSON");
    input_.declare(options);
  }

  void run() override {
    Input input(input_, Selection::kAsRecorded);
    const Survey survey = survey_of(input);
    print_result(json_ ? as_json(survey) : as_text(survey));
  }

 private:
  InputOptions input_;
  bool json_ = false;
};

}  // namespace

std::unique_ptr<Command> info_command() { return std::make_unique<Info>(); }

}  // namespace gaussline::cli
