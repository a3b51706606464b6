// The promises of stage.hpp.
#include <gtest/gtest.h>

#include "stages/kinds.hpp"
#include "state/envelope.hpp"
#include "support/allocations.hpp"

namespace gaussline::test {
namespace {

template <class Kind>
class Contract : public testing::Test {
 protected:
  static constexpr std::size_t kChannels = std::is_same_v<Kind, ComplexSeparator> ? 4 : 3;

  decltype(Kind::make(0)) stage_ = Kind::make(kChannels);
  Signal x_ = eventful_stream(kChannels, 20000);
  Signal whole_ = [this] {
    auto fresh = Kind::make(kChannels);
    return through(fresh, x_);
  }();
};
TYPED_TEST_SUITE(Contract, ContractKinds, KindName);

TYPED_TEST(Contract, GivesTheSameBitsForRandomBlocksInPlace) {
  Random random(1);
  Signal y = this->x_;
  for (std::size_t t = 0; t < y.frames;) {
    const std::size_t count =
        std::min<std::size_t>(random.next() % (1 + (1 << random.next() % 11)), y.frames - t);
    ASSERT_TRUE(this->stage_.process(y.view().slice(t, count), y.view().slice(t, count)));
    t += count;
  }
  EXPECT_TRUE(y.samples == this->whole_.samples);
}

TYPED_TEST(Contract, GivesTheSameBitsFromInterleavedToSeparatePlanes) {
  const Signal& x = this->x_;
  std::vector<float> frames(x.samples.size());
  for (std::size_t i = 0; i < frames.size(); ++i) frames[i] = x[i % x.channels][i / x.channels];
  Signal y(x.channels, x.frames);
  std::vector<float*> buffers(y.channels);
  for (std::size_t c = 0; c < y.channels; ++c) buffers[c] = y[c].data();
  this->stage_.process(interleaved(frames, x.channels), planes(buffers.data(), x.frames, x.channels));
  EXPECT_TRUE(y.samples == this->whole_.samples);
}

TYPED_TEST(Contract, NeverAllocatesOnceBuilt) {
  const auto use = [&] {
    this->stage_.process(this->x_.view(), this->whole_.view());
    this->stage_.freeze();
    this->stage_.process(this->x_.view(), this->whole_.view());
    std::ignore = this->stage_.status();
    this->stage_.reset();
  };
  EXPECT_EQ(allocations_in(use).calls, 0U);
  EXPECT_GT(allocations_in([&] { std::ignore = this->stage_.save(); }).calls, 0U);  // so the counter works
}

TYPED_TEST(Contract, StartsAfreshAfterReset) {
  through(this->stage_, this->x_.slice(777, 15000));
  this->stage_.freeze();
  this->stage_.reset();
  EXPECT_TRUE(through(this->stage_, this->x_).samples == this->whole_.samples);
  EXPECT_EQ(this->stage_.status().counts.frames, this->x_.frames);
}

TYPED_TEST(Contract, LearnsNothingWhileFrozen) {
  through(this->stage_, this->x_.slice(0, 3001));
  this->stage_.freeze();
  through(this->stage_, this->x_.slice(19900, 100));  // Any delay line then holds the same each time.
  const Signal first = through(this->stage_, this->x_);
  EXPECT_TRUE(through(this->stage_, this->x_).samples == first.samples);
  EXPECT_TRUE(this->stage_.status().frozen);
  this->stage_.freeze(false);
  EXPECT_FALSE(through(this->stage_, this->x_).samples == first.samples);
}

TYPED_TEST(Contract, ResumesBitForBitWhereverItIsSaved) {
  Signal y = this->x_;
  for (std::size_t t = 0, step = 3; t < y.frames;
       t += step, step = std::min<std::size_t>(2 * step + 1, 997)) {
    const auto block = y.view().slice(t, std::min(step, y.frames - t));
    this->stage_ = this->stage_.load(this->stage_.save());
    this->stage_.process(block, block);
  }
  EXPECT_TRUE(y.samples == this->whole_.samples);
  EXPECT_EQ(this->stage_.status().counts.missing_samples, 40U);
}

TYPED_TEST(Contract, RefusesADamagedState) {
  std::vector<std::byte> state = this->stage_.save();
  EXPECT_THROW(std::ignore = this->stage_.load(std::span(state).first(state.size() - 9)), StateError);
  EXPECT_THROW(std::ignore = this->stage_.load({}), StateError);
  state[state.size() / 2] ^= std::byte{4};
  EXPECT_THROW(std::ignore = this->stage_.load(state), StateError);
}

TYPED_TEST(Contract, DoesNothingWithTheWrongShape) {
  Signal narrow(2, 10);
  EXPECT_FALSE(this->stage_.process(narrow.view(), narrow.view()));
  EXPECT_FALSE(this->stage_.process(this->x_.view().slice(0, 10), this->x_.view().slice(0, 9)));
  EXPECT_EQ(this->stage_.status().counts.frames, 0U);
}

TEST(Contract, WideStagesNeverAllocateEither) {
  constexpr std::size_t kChannels = 140;  // past the sizes at which Eigen turns to the heap
  Signal x = eventful_stream(kChannels, 3000);
  Whitener whitener({.channels = kChannels});
  Separator separator({.channels = kChannels, .rate_hz = 1000, .window_frames = 2560, .revisits = 4});
  Signal y = x;
  EXPECT_EQ(allocations_in([&] { whitener.process(x.view(), y.view()); }).calls, 0U);
  EXPECT_EQ(allocations_in([&] { separator.process(x.view(), y.view()); }).calls, 0U);
}

TEST(Contract, AStateIsNotLoadedByAnotherStage) {
  EXPECT_THROW(std::ignore = Separator::load(Whitener({}).save()), StateError);
}

TEST(Contract, TheChecksumIsTheStandardOne) {
  EXPECT_EQ(crc32(std::as_bytes(std::span(std::string_view("123456789")))), 0xCBF43926U);
}

}  // namespace
}  // namespace gaussline::test
