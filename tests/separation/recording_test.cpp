// Cleaning a whole recording whose mixture does not stay the same.
#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "gaussline/recording_separator.hpp"
#include "support/measures.hpp"
#include "support/scenes.hpp"

namespace gaussline::test {
namespace {

constexpr std::size_t kRecordingFrames = 65536;

class Recording : public testing::Test {
 protected:
  /// From frame `first` on, the sources are heard through this matrix.
  void mix_from(std::size_t first, std::size_t count, const Table& mixing) {
    Signal part = s_.slice(first, count);
    x_.paste(first, mix(mixing, part));
    std::ranges::fill(part[0], 0.0F);
    wanted_.paste(first, mix(mixing, part));
  }

  void learn(RecordingSeparator& recording, std::size_t passes) {
    for (std::size_t pass = 0; pass < passes; ++pass) ASSERT_TRUE(recording.learn(x_.view()));
    recording.finish(passes);
  }

  /// Removes the flat source, as found in the status, and returns by how many dB it has gone.
  double cleaned_db(double rate_hz = 48000, std::size_t passes = 1) {
    Separator separator({.channels = 3, .rate_hz = rate_hz, .revisits = rate_hz < 4000 ? 4 : 0});
    RecordingSeparator recording(separator);
    learn(recording, passes);
    const auto& outputs = separator.status().outputs;
    const auto flat = std::ranges::min_element(outputs, {}, &OutputStatus::excess_kurtosis);
    recording.remove(std::array{static_cast<std::size_t>(flat - outputs.begin())});
    return apply_db(recording);
  }

  double apply_db(RecordingSeparator& recording) {
    Signal y = x_;
    for (std::size_t t = 0; t < y.frames; t += 1024)
      recording.apply(y.view().slice(t, 1024), y.view().slice(t, 1024));
    jumps_ = recording.jumps();
    double before = 0;
    double after = 0;
    for (std::size_t i = 0; i < 2 * y.frames; ++i) {  // the last channel may be dead
      before += std::pow(x_.samples[i] - wanted_.samples[i], 2);
      after += std::pow(y.samples[i] - wanted_.samples[i], 2);
    }
    return 10 * std::log10(before / after);
  }

  Random random_{1};
  Signal s_ = sources({Shape::kUniform, Shape::kLaplace, Shape::kExponential}, kRecordingFrames, random_);
  Signal x_{3, kRecordingFrames};
  Signal wanted_ = x_;
  std::vector<std::uint64_t> jumps_;
};

TEST_F(Recording, OnASteadyMixtureItIsTheFrozenSeparator) {
  mix_from(0, kRecordingFrames, random_mixing(3, random_));
  Separator plain({.channels = 3});
  through(plain, x_);
  plain.freeze();
  Separator separator({.channels = 3});
  RecordingSeparator recording(separator);
  learn(recording, 1);
  EXPECT_TRUE(recording.steady());
  Signal y = x_;
  ASSERT_TRUE(recording.apply(x_.view(), y.view()));
  EXPECT_TRUE(y.samples == through(plain, x_).samples);
}

TEST_F(Recording, RemovesTheSameSourceOnBothSidesOfAJump) {
  for (const auto& [rate_hz, passes] : {std::pair{48000.0, 1}, {48000.0, 2}, {250.0, 1}}) {
    mix_from(0, 40000, random_mixing(3, random_));
    mix_from(40000, kRecordingFrames - 40000, random_mixing(3, random_));
    EXPECT_GT(cleaned_db(rate_hz, passes), 25) << rate_hz << " " << passes;
    ASSERT_EQ(jumps_.size(), 1U);
    EXPECT_NEAR(jumps_[0], 40000, 20);
  }
}

TEST_F(Recording, FindsAJumpFarFromZeroAfterASilentStart) {
  mix_from(0, 40000, random_mixing(3, random_));
  mix_from(40000, kRecordingFrames - 40000, random_mixing(3, random_));
  for (const auto& [silence, passes] : {std::pair{0U, 1U}, {600U, 1U}, {600U, 2U}}) {
    std::vector<double> far(x_.samples.size());
    for (std::size_t i = 0; i < far.size(); ++i) far[i] = i % x_.frames < silence ? 0 : 1e9 + x_.samples[i];
    Separator separator({.channels = 3});
    RecordingSeparator recording(separator);
    for (std::size_t pass = 0; pass < passes; ++pass) recording.learn(planar(far, 3));
    recording.finish(passes);
    ASSERT_FALSE(recording.jumps().empty()) << silence << " " << passes;
    EXPECT_NEAR(recording.jumps().back(), 40000, 20) << silence << " " << passes;
  }
}

TEST_F(Recording, FindsNoJumpAmongHeldNotes) {
  for (int run = 0; run < 4; ++run) {
    const Signal x =
        mix(random_mixing(3, random_), make_sources(Sources::kNotes, 3, 16000, 400'000, random_));
    Separator separator({.channels = 3, .rate_hz = 16000});
    RecordingSeparator recording(separator);
    recording.learn(x.view());
    recording.finish(1);
    EXPECT_TRUE(recording.steady()) << run;
  }
}

TEST_F(Recording, FitsAWideShortOneWhole) {
  const Signal s = sources(std::vector(64, Shape::kLaplace), 3000, random_);
  Signal x = mix(random_mixing(64, random_), s);
  Separator separator({.channels = 64});
  RecordingSeparator recording(separator);
  recording.learn(x.view());
  recording.finish(1);
  recording.apply(x.view(), x.view());
  EXPECT_GT(separation_db(x, s, 0, s.frames), 13);
  EXPECT_EQ(separator.status().rank, 64U);
}

TEST_F(Recording, FollowsADrift) {
  const Table first = random_mixing(3, random_, 3);
  for (std::size_t t = 0; t < kRecordingFrames; t += 64) {
    const double angle = static_cast<double>(t) / kRecordingFrames;
    const double cosine = std::cos(angle);
    const double sine = std::sin(angle);
    mix_from(t, 64, product(first, {{cosine, sine, 0}, {-sine, cosine, 0}, {0, 0, 1}}));
  }
  EXPECT_GT(cleaned_db(), 22);
}

TEST_F(Recording, AChannelThatDiesLateDoesNotSpoilTheRest) {
  for (const auto& [rate_hz, dead_frames] : {std::pair{48000.0, 700}, {48000.0, 9000}, {250.0, 3000}}) {
    // The third source is weak, so the other two channels are nearly enough.
    mix_from(0, kRecordingFrames, {{1, 0.5, 0.05}, {-0.4, 1, 0.05}, {0.6, 0.7, 0.1}});
    std::ranges::fill(x_[2].last(dead_frames), 0.0F);
    EXPECT_GT(cleaned_db(rate_hz), 28) << rate_hz << " " << dead_frames;
  }
}

TEST_F(Recording, RefusesTheWrongShape) {
  Separator separator({.channels = 2});
  RecordingSeparator recording(separator);
  EXPECT_FALSE(recording.learn(x_.view()));
  EXPECT_THROW(recording.finish(0), std::invalid_argument);
  recording.finish();
  EXPECT_FALSE(recording.apply(x_.view(), x_.view()));
}

}  // namespace
}  // namespace gaussline::test
