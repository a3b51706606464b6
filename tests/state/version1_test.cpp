// Every state in v1/ opens, and gives what the build that wrote it gave. v1/README.md describes the files.
#include <gmock/gmock.h>

#include <cmath>
#include <filesystem>
#include <fstream>
#include <iterator>
#include <sstream>

#include "gaussline/gaussline.hpp"
#include "support/measures.hpp"

namespace gaussline::test {
namespace {

std::filesystem::path stored(const std::string& name) {
  return std::filesystem::path(GAUSSLINE_STORED_STATES) / name;
}

std::vector<std::byte> stored_state(const std::string& name) {
  std::ifstream file(stored(name + ".gaussline"), std::ios::binary);
  const std::vector<char> text(std::istreambuf_iterator<char>(file), {});
  const auto bytes = std::as_bytes(std::span(text));
  return {bytes.begin(), bytes.end()};
}

using Cells = std::vector<std::string>;

std::vector<Cells> stored_cells(const std::string& name) {
  std::ifstream file(stored(name));
  std::vector<Cells> rows;
  for (std::string line; std::getline(file, line);) {
    std::istringstream cells(line + ",");
    rows.emplace_back();
    for (std::string cell; std::getline(cells, cell, ',');) rows.back().push_back(cell);
  }
  return rows;
}

Table stored_numbers(const std::string& name, std::size_t header_rows) {
  Table table;
  for (const Cells& row : stored_cells(name)) {
    if (header_rows > 0 && header_rows-- > 0) continue;
    table.emplace_back();
    for (const std::string& cell : row) table.back().push_back(std::strtod(cell.c_str(), nullptr));
  }
  return table;
}

struct Fixture {
  std::string name;
  std::string kind;
  std::string frames;
  bool frozen;
};

void PrintTo(const Fixture& fixture, std::ostream* out) { *out << fixture.name; }  // NOLINT(*-naming)

std::vector<Fixture> fixtures(auto wanted) {
  std::vector<Fixture> found;
  for (const Cells& row : stored_cells("index.csv")) {
    const Fixture fixture{row[0], row[1], row[3], row[4] == "1"};
    if (row[0] != "name" && wanted(fixture)) found.push_back(fixture);
  }
  return found;
}

std::unique_ptr<Stage> load_any(const std::string& kind, const std::vector<std::byte>& state) {
  if (kind == "gaussianizer") return std::make_unique<Gaussianizer>(Gaussianizer::load(state));
  if (kind == "whitener") return std::make_unique<Whitener>(Whitener::load(state));
  if (kind == "separator") return std::make_unique<Separator>(Separator::load(state));
  if (kind == "density") return std::make_unique<Density>(Density::load(state));
  return std::make_unique<Classifier>(Classifier::load(state));
}

/// `share` is of each output's range.
void expect_stored_outputs(auto& stage, const std::string& name, double share) {
  const Table rows = stored_numbers(name + ".csv", 1);
  const auto inputs = static_cast<std::size_t>(std::ranges::count_if(
      stored_cells(name + ".csv").front(), [](const std::string& cell) { return cell.starts_with("in"); }));
  const std::size_t outputs = rows.front().size() - inputs;
  std::vector<double> all;
  for (const auto& row : rows) all.insert(all.end(), row.begin(), row.end());
  std::vector<double> got(rows.size() * outputs);
  ASSERT_TRUE(stage.process(DoubleInputView(all.data(), rows.size(), inputs, inputs + outputs, 1),
                            interleaved(got, outputs)));
  for (std::size_t i = 0; i < outputs; ++i) {
    const auto [least, most] =
        std::ranges::minmax(rows, {}, [&](const auto& row) { return row[inputs + i]; });
    const double slack = share * (most[inputs + i] - least[inputs + i]) + 1e-12;
    for (std::size_t t = 0; t < rows.size(); ++t)
      ASSERT_NEAR(got[t * outputs + i], rows[t][inputs + i], slack) << "output " << i << ", frame " << t;
  }
}

class Version1Stage : public testing::TestWithParam<Fixture> {};
INSTANTIATE_TEST_SUITE_P(Stored, Version1Stage, testing::ValuesIn(fixtures([](const Fixture& fixture) {
                           return fixture.kind != "analyser" && fixture.kind != "filter" &&
                                  fixture.name != "command_resampled_separator";
                         })));

TEST_P(Version1Stage, FrozenGivesWhatItGave) {
  const Fixture& fixture = GetParam();
  // By way of the present format, so that nothing is lost when it is saved again.
  const auto stage = load_any(fixture.kind, load_any(fixture.kind, stored_state(fixture.name))->save());
  EXPECT_EQ(std::to_string(stage->counts().frames), fixture.frames);
  EXPECT_EQ(stage->frozen(), fixture.frozen);
  stage->freeze();
  if (stage->filter() != nullptr) stage->filter()->reset();
  // To freeze, that build's separator took one more step, on frames that were only its scratch.
  const bool stepped = fixture.kind == "separator" && !fixture.frozen;
  expect_stored_outputs(*stage, fixture.name, stepped ? 0.02 : 1e-3);
}

class Version1Separator : public testing::TestWithParam<std::string> {};
INSTANTIATE_TEST_SUITE_P(Stored, Version1Separator,
                         testing::Values("separator", "slow_separator", "locked_separator",
                                         "frozen_separator", "reduced_separator", "searching_separator",
                                         "trying_separator"));

TEST_P(Version1Separator, CarriesOnInTheSameOrderWithNoDip) {
  Separator separator = Separator::load(stored_state(GetParam()));
  Random random(2);
  const Signal s = sources({Shape::kLaplace, Shape::kUniform}, 40'000, random);
  const Signal x = mix(stored_numbers(GetParam() + ".mixing.csv", 0), s);
  separator.freeze();
  const Signal before = through(separator, x, 2);
  separator.freeze(false);
  const Signal y = through(separator, x, 2);
  for (std::size_t first = 0; first < y.frames; first += 1000)
    ASSERT_GT(separation_db(y, s, first, 1000), std::min(separation_db(before, s) - 3, 36.0)) << first;
  for (std::size_t i = 0; i < 2; ++i) EXPECT_GT(correlation(y[i], before[i]), 0.999);
  EXPECT_TRUE(separator.status().separated);
}

TEST(Version1, AnalysersPredictWhatTheyDid) {
  for (const Fixture& fixture : fixtures([](const Fixture& each) { return each.kind == "analyser"; })) {
    PriceAnalyser analyser = PriceAnalyser::load(stored_state(fixture.name));
    analyser.freeze();
    const Prediction predicted = analyser.snapshot().model().predict(devices::clipper(0.2));
    const Table expected = stored_numbers(fixture.name + ".expected.csv", 1);
    ASSERT_EQ(predicted.autocorrelation.size(), expected.size());
    for (std::size_t lag = 0; lag < expected.size(); ++lag)
      EXPECT_NEAR(predicted.autocorrelation[lag], expected[lag][1], 1e-5) << fixture.name;
  }
}

TEST(Version1, AFilterCarriesOn) {
  Filter filter = Filter::load(stored_state("filter"));
  expect_stored_outputs(filter, "filter", 1e-5);
}

TEST(Version1, AFilterThatCameBeforeAResamplerTakesTheStagesRate) {
  const Separator separator = Separator::load(stored_state("command_resampled_separator"));
  ASSERT_NE(separator.filter(), nullptr);
  EXPECT_EQ(separator.filter()->config(),
            (FilterConfig{.channels = 2, .rate_hz = 250, .highpass_hz = 1, .notches_hz = {50}}));
}

TEST(Version1, AFiltersMemoryGetsTheOffsetsBack) {
  for (const char* const name : {"command_filter_offsets_separator", "command_removing_separator"}) {
    Separator separator = Separator::load(stored_state(name));
    std::vector<double> frames;
    for (int t = 0; t < 100; ++t) frames.insert(frames.end(), {51.5, 0});
    separator.filter()->process(interleaved(frames, 2), interleaved(frames, 2));
    // A memory that lacked them would ring with a step of 51.5.
    for (std::size_t t = 0; t < 100; ++t) ASSERT_NEAR(frames[2 * t], separator.offsets()[0], 1e-5) << name;
  }
}

TEST(Version1, AChannelThatHadNoSampleStillGetsItsOffset) {
  Gaussianizer gaussianizer = Gaussianizer::load(stored_state("float64_unseen_gaussianizer"));
  const std::size_t channels = gaussianizer.input_channels();
  std::size_t unseen = 0;
  while (gaussianizer.marginal(unseen).ready()) ++unseen;
  Random random(3);
  std::vector<double> frames(100 * channels);
  for (double& sample : frames) sample = 1e12 + random.normal();
  gaussianizer.process(interleaved(frames, channels), interleaved(frames, channels));
  EXPECT_NEAR(gaussianizer.offsets()[unseen], 1e12, 5);
}

TEST(Version1, RefusesDamageInAnyPart) {
  const std::vector<std::byte> state = stored_state("command_filter_offsets_separator");
  for (const std::size_t from_end : {std::size_t{10}, std::size_t{100}, state.size() / 2}) {
    std::vector<std::byte> damaged = state;
    damaged[state.size() - from_end] ^= std::byte{1};
    EXPECT_THROW(std::ignore = Separator::load(damaged), StateError);
  }
}

}  // namespace
}  // namespace gaussline::test
