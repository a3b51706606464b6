// The analyser as a stage.
#include <hwy/targets.h>

#include <atomic>
#include <cmath>
#include <fstream>
#include <iterator>
#include <limits>
#include <thread>

#include "price/analyse.hpp"
#include "price/test_signals.hpp"
#include "support/allocations.hpp"

namespace gaussline::test {
namespace {

constexpr float kNan = std::numeric_limits<float>::quiet_NaN();

const std::vector<PriceConfig> stage_configs{
    {.channels = 2, .lags = 7, .window_frames = 1000, .tap_vectors = 64, .pairs = {{1, 0}}},
    {.channels = 2, .lags = 70, .window_frames = 1000, .method = PriceMethod::kTheorem, .pairs = {{0, 1}}},
    {.channels = 2, .lags = 5, .window_frames = kWholeStream, .complex = true},
    {.channels = 2, .lags = 5, .window_frames = 64, .method = PriceMethod::kTheorem, .complex = true},
    {.channels = 2, .lags = 0},
};

/// Two channels with silence, a change of level, a spike and missing samples.
std::vector<float> rough_stream() {
  std::vector<float> samples = gaussian_ar1(0.8, 8000, 11);
  std::fill_n(samples.begin(), 300, 0);
  for (std::size_t k = 4000; k < samples.size(); ++k) samples[k] = 30 * samples[k] + 100;
  samples[1000] = 1e30F;
  samples[2001] = kNan;
  samples[5000] = -std::numeric_limits<float>::infinity();
  return samples;
}

void feed_in_blocks(PriceAnalyser& analyser, InputView in, std::size_t longest) {
  Random random(longest);
  for (std::size_t done = 0; done < in.frames();) {
    const std::size_t count = std::min<std::size_t>(random.next() % (longest + 1), in.frames() - done);
    analyser.process(in.slice(done, count));
    done += count;
  }
}

TEST(Analyser, GivesTheSameBitsForAnyBlocksAndAfterALoadOrAReset) {
  const std::vector<float> samples = rough_stream();
  const InputView in = interleaved(samples, 2);
  for (const PriceConfig& config : stage_configs) {
    PriceAnalyser whole(config);
    whole.process(in);
    PriceAnalyser cut(config);
    for (const std::size_t longest : {1, 37, 900}) {
      cut.reset();
      feed_in_blocks(cut, in.slice(0, 2061), longest);
      PriceAnalyser resumed = PriceAnalyser::load(cut.save());
      for (PriceAnalyser* stage : {&cut, &resumed}) {
        feed_in_blocks(*stage, in.slice(2061, in.frames() - 2061), longest);
        EXPECT_TRUE(stage->save() == whole.save()) << config.lags << " lags, blocks to " << longest;
      }
    }
    EXPECT_EQ(whole.status().counts.missing_samples, 2U);
    EXPECT_EQ(whole.status().counts.frames, in.frames());
    EXPECT_TRUE(std::isfinite(whole.snapshot().model().predict(devices::clipper(1)).autocorrelation.back()));
  }
}

TEST(Analyser, NeverAllocatesOnceBuilt) {
  const std::vector<float> samples = rough_stream();
  for (const PriceConfig& config : stage_configs) {
    PriceAnalyser analyser(config);
    for (int round = 0; round < 3; ++round) {
      const Allocations made = allocations_in([&] {
        analyser.process(interleaved(samples, 2));
        analyser.freeze();
        analyser.freeze(false);
        if (round == 1) analyser.reset();
      });
      EXPECT_EQ(made.calls, 0U) << config.lags << " lags";
      EXPECT_EQ(analyser.snapshot().frames(), analyser.status().counts.frames);
    }
  }
}

TEST(Analyser, TheFirstHopIsLongerForMoreWork) {
  for (const auto& [channels, hop] : {std::pair<std::size_t, std::size_t>{1, 128}, {8, 1024}}) {
    const std::vector<float> samples = gaussian_ar1(0.5, channels * hop, 16);
    PriceAnalyser analyser({.channels = channels, .lags = 64});
    analyser.process(interleaved(samples, channels));
    analyser.process(interleaved(samples, channels).slice(0, hop / 2 - 1));
    EXPECT_EQ(analyser.snapshot().frames(), 0U);
    analyser.process(interleaved(samples, channels).slice(0, 1));
    EXPECT_EQ(analyser.snapshot().frames(), hop);
  }
}

TEST(Analyser, AChannelTakesUnderFourMegabytes) {
  EXPECT_LT(allocations_in([] { const PriceAnalyser analyser({.lags = 64}); }).bytes, 4'000'000U);
}

TEST(Analyser, AgreesOnEveryInstructionSet) {
  const std::vector<float> samples = gaussian_ar1(0.7, 4001 * 2, 12);
  for (PriceConfig config : stage_configs) {
    config.window_frames = kWholeStream;
    const auto predict = [&] {
      return snapshot_of(samples, config).model().predict(devices::clipper(1)).autocorrelation;
    };
    const std::vector<double> usual = predict();
    for (const auto target : hwy::SupportedAndGeneratedTargets()) {
      hwy::SetSupportedTargetsForTest(target);
      EXPECT_THAT(predict(), testing::Pointwise(testing::DoubleNear(2e-4), usual)) << hwy::TargetName(target);
    }
    hwy::SetSupportedTargetsForTest(0);
  }
}

TEST(Analyser, PassesSamplesThroughAndRefusesWrongShapes) {
  PriceAnalyser analyser({});
  std::vector<float> samples{1, kNan, -3, 4};
  EXPECT_FALSE(analyser.process(interleaved(samples, 2)));
  EXPECT_FALSE(analyser.process(interleaved(samples, 1), interleaved(samples, 1).slice(0, 3)));
  EXPECT_FALSE(analyser.snapshot().ready(0));
  EXPECT_THROW((void)analyser.snapshot().model(), std::out_of_range);
  EXPECT_TRUE(analyser.process(interleaved(samples, 1), interleaved(samples, 1)));
  EXPECT_THAT(samples, testing::ElementsAre(1, 0, -3, 4));
  analyser.freeze();
  analyser.process(interleaved(samples, 1));
  EXPECT_EQ(analyser.snapshot().frames(), 4U);
  EXPECT_NEAR(analyser.snapshot().model().mean(), 2 / 3.0, 1e-6);
}

TEST(Analyser, RefusesBadSettings) {
  for (const PriceConfig& config : std::vector<PriceConfig>{{.channels = 0},
                                                            {.lags = kMaxLags + 1},
                                                            {.window_frames = 3},
                                                            {.complex = true},
                                                            {.tap_vectors = 1},
                                                            {.channels = 1000, .lags = 1000},
                                                            {.channels = 2, .pairs = {{0, 2}}}}) {
    EXPECT_THROW(PriceAnalyser{config}, std::invalid_argument);
  }
  const SignalModel model = model_of(gaussian_ar1(0, 100, 1), {.lags = 2});
  EXPECT_THROW((void)model.predict(devices::fir({1, 1, 1, 1})), std::invalid_argument);
  EXPECT_THROW((void)model.predict(devices::saleh()), std::invalid_argument);
}

TEST(Analyser, MissingSamplesStayOutOfEveryLag) {
  std::vector<float> samples = gaussian_ar1(0.8, 60'000, 13);
  for (std::size_t t = 0; t < samples.size(); t += 5) samples[t] = kNan;
  for (const PriceMethod method : {PriceMethod::kAuto, PriceMethod::kTheorem}) {
    const std::vector<double> found = model_of(samples, {.lags = 6, .method = method}).correlation();
    for (int lag = 1; lag <= 6; ++lag) EXPECT_NEAR(found[lag], std::pow(0.8, lag), 0.02);
  }
}

TEST(Analyser, UnitsAndOffsetsDoNotMatter) {
  const std::vector<float> talk = speech(2, 30'000);
  const auto predict = [&](double scale, double offset, PriceMethod method) {
    std::vector<float> samples = talk;
    for (float& sample : samples) sample = static_cast<float>(scale * sample + offset);
    const Device device = Device::curve([=](double x) { return std::tanh((x - offset) / scale); });
    return model_of(samples, {.lags = 8, .method = method}).predict(device).autocorrelation;
  };
  for (const PriceMethod method : {PriceMethod::kAuto, PriceMethod::kTheorem}) {
    const std::vector<double> plain = predict(1, 0, method);
    for (const auto& [scale, offset] : {std::pair{1e-25, 0.0}, {1e25, 0.0}, {50.0, 62'000.0}})
      EXPECT_THAT(predict(scale, offset, method), testing::Pointwise(testing::DoubleNear(2e-3), plain))
          << scale;
  }
}

TEST(Analyser, AConstantHasNoDistortion) {
  const SignalModel model = model_of(std::vector<float>(1000, 3), {.lags = 4});
  for (const SignalModel& view : {model, model.gaussian()}) {
    for (const Device& device : {devices::clipper(2), devices::fir({1, 1}).then(devices::clipper(2))}) {
      const Prediction predicted = view.predict(device);
      EXPECT_THAT(predicted.autocorrelation, testing::Each(testing::DoubleNear(4, 1e-9)));
      EXPECT_EQ(predicted.levels.distortion_power, 0);
    }
  }
}

TEST(Analyser, FollowsAChangeAndForgetsASpike) {
  std::vector<float> samples = gaussian_ar1(-0.5, 20'000, 14);
  samples[10'000] = 1e20F;
  for (const float sample : gaussian_ar1(0.7, 120'000, 15)) samples.push_back(5 * sample + 20);
  for (const PriceMethod method : {PriceMethod::kAuto, PriceMethod::kTheorem}) {
    const SignalModel model =
        snapshot_of(samples, {.lags = 4, .window_frames = 8192, .method = method}).model();
    EXPECT_NEAR(model.mean(), 20, 0.4);
    EXPECT_NEAR(model.variance(), 25, 1.5);
    EXPECT_NEAR(model.correlation()[1], 0.7, 0.025);
    EXPECT_NEAR(model.levels(devices::fir({1, -1})).power, 2 * 25 * (1 - 0.7), 1.5);
  }
}

TEST(Analyser, AnotherThreadSeesOnlyWholeSnapshots) {
  // On a ramp, the mean says how many frames went into the histogram, and the last lag how many into the
  // table.
  std::vector<float> ramp(150'000);
  for (std::size_t t = 0; t < ramp.size(); ++t) ramp[t] = static_cast<float>(t);
  PriceAnalyser analyser({.lags = 6, .window_frames = kWholeStream});
  std::atomic<bool> finished = false;
  std::thread writer([&] {
    feed_in_blocks(analyser, interleaved(ramp, 1), 5);
    analyser.freeze();
    finished = true;
  });
  std::uint64_t seen = 0;
  for (bool last = false; !last;) {
    last = finished;
    const PriceSnapshot snapshot = analyser.snapshot();
    EXPECT_GE(snapshot.frames(), seen);
    if (std::exchange(seen, snapshot.frames()) == snapshot.frames() || seen < 64) continue;
    const SignalModel model = snapshot.model();
    EXPECT_NEAR(model.mean() / static_cast<double>(seen - 1), 0.5, 1e-5);
    EXPECT_NEAR(model.correlation()[6], 1 - 12 / static_cast<double>(seen), 0.02);
  }
  writer.join();
  EXPECT_EQ(seen, ramp.size());
}

// The file was saved after the first 500 samples below, with 2 lags, 64 tap vectors and no forgetting.
TEST(Analyser, LoadsAVersion1State) {
  std::ifstream file(GAUSSLINE_STORED_STATES "/analyser.gaussline", std::ios::binary);
  std::vector<char> bytes{std::istreambuf_iterator(file), {}};
  std::vector<float> sawtooth(1000);
  for (std::size_t t = 0; t < sawtooth.size(); ++t) sawtooth[t] = static_cast<float>(t % 10);
  PriceAnalyser analyser = PriceAnalyser::load(std::as_bytes(std::span(bytes)));
  analyser.process(interleaved(sawtooth, 1).slice(500, 500));
  analyser.freeze();
  const Prediction predicted = analyser.snapshot().model().predict(devices::clipper(1));
  EXPECT_EQ(analyser.snapshot().frames(), 1000U);
  EXPECT_THAT(predicted.autocorrelation, testing::Pointwise(testing::DoubleNear(5e-3), {0.9, 0.8, 0.8}));

  bytes[bytes.size() / 2] ^= 1;
  EXPECT_THROW((void)PriceAnalyser::load(std::as_bytes(std::span(bytes))), StateError);
}

}  // namespace
}  // namespace gaussline::test
