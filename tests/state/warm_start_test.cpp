// A state whose scratch is of another revision starts from its permanent sections.
#include <gtest/gtest.h>

#include "stages/kinds.hpp"
#include "state/sections.hpp"
#include "support/measures.hpp"

namespace gaussline::test {
namespace {

template <class Kind>
class WarmStart : public testing::Test {
 protected:
  static constexpr std::size_t kLearned = 30'111;
  static constexpr std::size_t kStretch = 1000;

  WarmStart() {
    Random random(5);
    const std::size_t frames = kLearned + 20 * kStretch;
    if (std::is_same_v<Kind, ComplexSeparator>) {
      x_ = mix({{1, 0, 0.5, -0.2}, {0, 1, 0.2, 0.5}, {-0.3, 0, 2, 0}, {0, -0.3, 0, 2}},
               sources(std::vector(4, Shape::kBimodal), frames, random));
    } else {
      const Shape shape = std::is_same_v<Kind, KnownSourceSeparator> ? Shape::kLaplace : Shape::kUniform;
      x_ = mix(random_mixing(3, random, 3), sources(std::vector(3, shape), frames, random));
    }
    stage_ = Kind::make(x_.channels);
    through(stage_, x_.slice(0, kLearned));
    x_ = x_.slice(kLearned, frames - kLearned);
  }

  Signal x_{0, 0};
  decltype(Kind::make(0)) stage_ = Kind::make(2);
};
TYPED_TEST_SUITE(WarmStart, ContractKinds, KindName);

TYPED_TEST(WarmStart, KeepsEveryPermanentByte) {
  this->stage_.freeze();
  const auto permanent = [](const std::vector<std::byte>& state) {
    Sections sections(state);
    // The patterns of the unmixing are refined, and a nested stage has scratch of its own.
    std::erase_if(sections.list, [](const auto& section) {
      return section.revision > 0 || section.name == "unmixing" || section.name == "gaussianizer";
    });
    return sections.state();
  };
  const std::vector<std::byte> state = this->stage_.save();
  EXPECT_TRUE(permanent(this->stage_.load(with_other_scratch(state)).save()) == permanent(state));
}

TYPED_TEST(WarmStart, FrozenGivesTheSameOutputs) {
  this->stage_.freeze();
  auto warm = this->stage_.load(with_other_scratch(this->stage_.save()));
  const Signal expected = through(this->stage_, this->x_);
  const Signal y = through(warm, this->x_);
  for (std::size_t i = 0; i < y.samples.size(); ++i) ASSERT_NEAR(y.samples[i], expected.samples[i], 1e-5);
}

TYPED_TEST(WarmStart, CarriesOnWithTheSameOutputsAndNoDip) {
  auto warm = this->stage_.load(with_other_scratch(this->stage_.save()));
  const Signal expected = through(this->stage_, this->x_);
  const Signal y = through(warm, this->x_);
  // A density refits at other moments, and two fits differ by their sampling noise.
  const double least = std::is_same_v<decltype(warm), NarrowedDensity> ? 0.99 : 0.998;
  for (std::size_t first = 0; first < y.frames; first += this->kStretch) {
    for (std::size_t c = 0; c < y.channels; ++c) {
      const auto stretch = [&](const Signal& signal) { return signal[c].subspan(first, this->kStretch); };
      ASSERT_GT(correlation(stretch(y), stretch(expected)), least) << "output " << c << " at " << first;
    }
  }
  EXPECT_EQ(warm.status().counts.frames, this->stage_.status().counts.frames);
}

}  // namespace
}  // namespace gaussline::test
