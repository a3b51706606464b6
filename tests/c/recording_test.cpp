#include <array>

#include "c/handles.hpp"
#include "gaussline/views.hpp"
#include "support/measures.hpp"

namespace gaussline::test {
namespace {

TEST(C, SeparatesARecordingOnBothSidesOfAJump) {
  constexpr std::size_t kHalf = 60'000;
  Random random(5);
  const Signal s = sources({Shape::kLaplace, Shape::kUniform}, 2 * kHalf, random);
  Signal x = mix({{1, 0.5}, {-0.3, 1}}, s);
  x.paste(kHalf, mix({{1, -0.4}, {0.6, 1}}, s.slice(kHalf, kHalf)));
  std::vector<float> frames(x.samples.size());
  copy_frames(x.view(), interleaved(frames, 2));

  const auto stage = stage_of(gaussline_separator_create, {.channels = 2, .rate_hz = 8000});
  const auto c = owned(gaussline_recording_destroy, gaussline_recording_create, stage.get());
  EXPECT_OK(gaussline_recording_learn(c.get(), frames.data(), 2, x.frames));
  EXPECT_OK(gaussline_recording_finish(c.get(), 1));
  gaussline_recording_status status{};
  EXPECT_OK(gaussline_recording_get_status(c.get(), &status));
  EXPECT_THAT(status, testing::FieldsAre(false, 1));
  std::uint64_t jump = 0;
  EXPECT_OK(gaussline_recording_jumps(c.get(), &jump, 1));
  EXPECT_NEAR(jump, kHalf, 500);
  EXPECT_OK(gaussline_recording_apply(c.get(), frames.data(), 2, frames.data(), 2, x.frames));
  copy_frames(interleaved(frames, 2), x.view());
  for (const std::size_t first : {std::size_t{0}, kHalf + 500})
    EXPECT_GT(separation_db(x, s, first, 5000), 30);
}

TEST(C, CleansARecordingOfDoubles) {
  Random random(6);
  std::vector<double> frames(20'000);
  for (double& sample : frames) sample = 1e10 + draw(Shape::kLaplace, random);
  const auto stage = stage_of(gaussline_separator_create, {.channels = 2, .rate_hz = 8000});
  const auto c = owned(gaussline_recording_destroy, gaussline_recording_create, stage.get());
  const std::array<std::size_t, 2> both{0, 1};
  EXPECT_OK(gaussline_recording_remove(c.get(), both.data(), 2));
  EXPECT_OK(gaussline_recording_learn_doubles(c.get(), frames.data(), 2, 10'000));
  EXPECT_OK(gaussline_recording_finish(c.get(), 1));
  EXPECT_OK(gaussline_recording_apply_doubles(c.get(), frames.data(), 2, frames.data(), 2, 10'000));
  EXPECT_THAT(frames, testing::Each(testing::DoubleNear(1e10, 0.1)));

  expect_failure(gaussline_recording_learn_doubles(c.get(), frames.data(), 3, 1), GAUSSLINE_WRONG_SHAPE,
                 "2 columns");
  expect_failure(gaussline_recording_finish(c.get(), 0), GAUSSLINE_BAD_ARGUMENT, "one pass");
  expect_failure(gaussline_recording_finish(nullptr, 1), GAUSSLINE_NULL_POINTER, "the recording");
  gaussline_recording* none = nullptr;
  EXPECT_EQ(gaussline_recording_create(stage_of(gaussline_whitener_create, {.channels = 2}).get(), &none),
            GAUSSLINE_WRONG_STAGE);
}

}  // namespace
}  // namespace gaussline::test
