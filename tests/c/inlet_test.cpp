// What comes before any stage: doubles and their offsets, filters, and channel names.
#include <array>
#include <cmath>
#include <cstdlib>
#include <fstream>
#include <iterator>

#include "c/handles.hpp"
#include "gaussline/gaussline.hpp"
#include "support/allocations.hpp"

namespace gaussline::test {
namespace {

constexpr double kLevel = 1e10;

/// Four interleaved channels that floats cannot hold.
std::vector<double> raised(std::size_t frames) {
  const std::vector<float> floats = four_mixed(frames).samples;
  std::vector<double> samples(floats.begin(), floats.end());
  for (double& sample : samples) sample += kLevel;
  return samples;
}

TEST(C, DoublesLoseTheirOffsetsAndGetThemBack) {
  const auto c = stage_of(gaussline_gaussianizer_create, {.channels = 4});
  Gaussianizer cpp({.channels = 4});
  const std::vector<double> in = raised(3000);
  std::vector<double> out = in;
  std::vector<double> wanted = in;
  const auto run = [&] { gaussline_process_doubles(c.get(), out.data(), 4, out.data(), 4, 3000); };
  EXPECT_EQ(allocations_in(run).calls, 0);
  cpp.process(interleaved(in, 4), interleaved(wanted, 4));
  EXPECT_EQ(out, wanted);
  EXPECT_THAT(filled(4, gaussline_offsets, c.get()), testing::Each(testing::DoubleNear(kLevel, 5)));
  std::array<double, 4> medians{};
  EXPECT_OK(gaussline_gaussianizer_inverse_doubles(c.get(), medians.data(), medians.data(), 4, 1));
  EXPECT_THAT(medians, testing::Each(testing::DoubleNear(kLevel, 0.2)));
  std::size_t latency = 9;
  EXPECT_OK(gaussline_latency_frames(c.get(), &latency));
  EXPECT_EQ(latency, 0);
  expect_failure(gaussline_process_doubles(c.get(), in.data(), 3, out.data(), 4, 1), GAUSSLINE_WRONG_SHAPE,
                 "takes 4 channels");
}

TEST(C, ACurveHasItsOffset) {
  const auto c = stage_of(gaussline_separator_create, {4, 48'000, GAUSSLINE_POST_NONLINEAR});
  std::vector<double> x = raised(6000);
  EXPECT_OK(gaussline_process_doubles(c.get(), x.data(), 4, x.data(), 4, 6000));
  gaussline_curve curve{};
  EXPECT_OK(gaussline_separator_curve(c.get(), 1, &curve));
  const double reading = curve.offset + curve.readings[5];
  EXPECT_NEAR(reading, kLevel, 5);
  EXPECT_NEAR(filled(1, gaussline_separator_straighten_doubles, c.get(), 1, &reading)[0], curve.values[5],
              1e-4);
}

TEST(C, FitsADensityToDoubles) {
  const auto c = stage_of(gaussline_density_create, {.channels = 4});
  const std::vector<double> in = raised(500);
  std::vector<double> out(in.size());
  EXPECT_OK(gaussline_density_fit_doubles(c.get(), in.data(), 4, 500));
  EXPECT_OK(gaussline_density_draw_doubles(c.get(), 1, out.data(), 4, 500));
  EXPECT_THAT(out, testing::Each(testing::DoubleNear(kLevel, 50)));
  EXPECT_OK(gaussline_density_forward_doubles(c.get(), in.data(), out.data(), 4, 500));
  EXPECT_THAT(out, testing::Each(testing::DoubleNear(0, 20)));
  EXPECT_OK(gaussline_density_inverse_doubles(c.get(), out.data(), out.data(), 4, 500));
  EXPECT_THAT(out, testing::Pointwise(testing::DoubleNear(1e-3), in));
}

TEST(C, AClassifierLearnsDoubles) {
  const std::array labels{"here", "there"};
  std::vector<double> in = raised(200);
  for (std::size_t k = 400; k < 800; ++k) in[k] += 30;
  std::vector<std::size_t> classes(100, 0);
  classes.resize(200, 1);
  const auto fitted = stage_of(gaussline_classifier_create, {4, 2, labels.data()});
  const auto taught = stage_of(gaussline_classifier_create, {4, 2, labels.data()});
  EXPECT_OK(gaussline_classifier_fit_doubles(fitted.get(), classes.data(), in.data(), 4, 200));
  for (const std::size_t k : {0, 1})
    EXPECT_OK(gaussline_classifier_learn_doubles(taught.get(), k, &in[400 * k], 4, 100));
  for (const auto& c : {fitted, taught}) {
    std::vector<double> posteriors(400);
    EXPECT_OK(gaussline_freeze(c.get(), true));
    EXPECT_OK(gaussline_process_doubles(c.get(), in.data(), 4, posteriors.data(), 2, 200));
    for (std::size_t t = 0; t < 200; ++t) ASSERT_GT(posteriors[2 * t + classes[t]], 0.9);
  }
}

TEST(C, FiltersGiveTheSameBitsAloneOrBeforeAStage) {
  const std::array notches{50.0};
  const gaussline_filter_config config{4, 250, 1, 0, 0, notches.data(), 1};
  const auto c = owned(gaussline_filter_destroy, gaussline_filter_create, &config);
  const auto stage = stage_of(gaussline_whitener_create, {.channels = 4});
  EXPECT_OK(gaussline_set_filter(stage.get(), c.get()));
  Filter cpp({.channels = 4, .rate_hz = 250, .highpass_hz = 1, .notches_hz = {50}});
  Whitener bare({.channels = 4});
  Signal in = four_mixed(1000);
  const Signal wanted = through(cpp, in);
  EXPECT_EQ(through_planes(stage, in).samples, through(bare, wanted).samples);
  EXPECT_OK(gaussline_set_filter(stage.get(), nullptr));
  EXPECT_EQ(owned(gaussline_filter_destroy, gaussline_copy_filter, stage.get()), nullptr);

  const std::array buffers{in[0].data(), in[1].data(), in[2].data(), in[3].data()};
  EXPECT_OK(gaussline_filter_process_planes(c.get(), buffers.data(), buffers.data(), 4, 1000));
  EXPECT_EQ(in.samples, wanted.samples);
  std::size_t size = 0;
  void* bytes = nullptr;
  EXPECT_OK(gaussline_filter_save(c.get(), &size, &bytes));
  const auto loaded = owned(gaussline_filter_destroy, gaussline_filter_load, bytes, size);
  std::free(bytes);
  std::vector<float> x = in.samples;
  EXPECT_OK(gaussline_filter_process(loaded.get(), x.data(), x.data(), 4, 1000));
  cpp.process(interleaved(in.samples, 4), interleaved(in.samples, 4));
  EXPECT_EQ(x, in.samples);
  std::vector<double> constant(40, kLevel);
  EXPECT_OK(gaussline_filter_reset(c.get()));
  EXPECT_OK(gaussline_filter_process_doubles(c.get(), constant.data(), constant.data(), 4, 10));
  EXPECT_THAT(constant, testing::Each(testing::DoubleNear(0, 1e-4)));
}

TEST(C, RefusesBadFilters) {
  gaussline_filter_config config{.channels = 2, .rate_hz = 100, .lowpass_hz = 60};
  gaussline_filter* filter = nullptr;
  expect_failure(gaussline_filter_create(&config, &filter), GAUSSLINE_BAD_ARGUMENT, "half the rate");
  expect_failure(gaussline_filter_process(filter, nullptr, nullptr, 2, 1), GAUSSLINE_NULL_POINTER,
                 "the filter");
  config.lowpass_hz = 10;
  const auto c = owned(gaussline_filter_destroy, gaussline_filter_create, &config);
  expect_failure(gaussline_filter_process(c.get(), nullptr, nullptr, 3, 1), GAUSSLINE_WRONG_SHAPE, "takes 2");
  expect_failure(gaussline_set_filter(stage_of(gaussline_whitener_create, {.channels = 4}).get(), c.get()),
                 GAUSSLINE_BAD_ARGUMENT, "channels");
}

TEST(C, LoadsAStateThatTheCommandSavedWithAFilter) {
  const std::string path = GAUSSLINE_STORED_STATES "/command_filter_offsets_separator";
  std::ifstream file(path + ".gaussline", std::ios::binary);
  const std::vector<char> state(std::istreambuf_iterator<char>(file), {});
  const auto c = owned(gaussline_destroy, gaussline_load, GAUSSLINE_SEPARATOR, state.data(), state.size());
  const auto filter = owned(gaussline_filter_destroy, gaussline_copy_filter, c.get());
  gaussline_filter_config config{};
  ASSERT_EQ(gaussline_filter_get_config(filter.get(), &config), GAUSSLINE_OK);
  EXPECT_THAT(config, testing::FieldsAre(2, 250, 1, 0, 4, testing::Pointee(50), 1, 30));

  EXPECT_OK(gaussline_freeze(c.get(), true));
  EXPECT_OK(gaussline_reset_filter(c.get()));
  std::ifstream table(path + ".csv");
  std::string header;
  std::getline(table, header);
  std::array<double, 4> row{};
  double error = 0;
  double power = 0;
  for (char comma = 0; table >> row[0] >> comma >> row[1] >> comma >> row[2] >> comma >> row[3];) {
    EXPECT_OK(gaussline_process_doubles(c.get(), row.data(), 2, row.data(), 2, 1));
    for (const std::size_t i : {0, 1}) {
      error += std::pow(row[i] - row[2 + i], 2);
      power += std::pow(row[2 + i], 2);
    }
  }
  // It was saved while learning, and starts warm without its scratch.
  EXPECT_LT(std::sqrt(error / power), 0.02);
}

TEST(C, EveryStageKeepsAndFindsItsChannelNames) {
  const std::array names{"a", "b"};
  const std::array recorded{"b", "spare", "a"};
  std::array<const char*, 2> kept{};
  std::array<std::size_t, 2> places{};
  for (const auto& c :
       {stage_of(gaussline_gaussianizer_create, {.channels = 2, .channel_names = names.data()}),
        stage_of(gaussline_whitener_create, {.channels = 2, .channel_names = names.data()}),
        stage_of(gaussline_separator_create, {.channels = 2, .rate_hz = 100, .channel_names = names.data()}),
        stage_of(gaussline_density_create, {.channels = 2, .channel_names = names.data()}),
        stage_of(gaussline_classifier_create, {.channels = 2, .channel_names = names.data()}),
        stage_of(gaussline_price_create, {.channels = 2, .channel_names = names.data()})}) {
    EXPECT_OK(gaussline_channel_names(c.get(), kept.data(), 2));
    EXPECT_THAT(kept, testing::ElementsAre(testing::StrEq("a"), testing::StrEq("b")));
    EXPECT_OK(gaussline_find_channels(c.get(), recorded.data(), 3, places.data(), 2));
    EXPECT_THAT(places, testing::ElementsAre(2, 0));
    expect_failure(gaussline_find_channels(c.get(), recorded.data(), 2, places.data(), 2),
                   GAUSSLINE_BAD_ARGUMENT, "no channel is named 'a'");
  }
  const auto nameless = stage_of(gaussline_whitener_create, {.channels = 2});
  EXPECT_OK(gaussline_channel_names(nameless.get(), kept.data(), 2));
  EXPECT_THAT(kept, testing::Each(nullptr));
  expect_failure(gaussline_find_channels(nameless.get(), kept.data(), 2, places.data(), 2),
                 GAUSSLINE_NULL_POINTER, "a name");
}

}  // namespace
}  // namespace gaussline::test
