// A state whose scratch is of another revision starts from its permanent sections.
#include <gtest/gtest.h>

#include "stages/kinds.hpp"
#include "state/sections.hpp"
#include "support/measures.hpp"

namespace gaussline::test {
namespace {

/// A warm density refits at other moments, so its scores differ frame by frame, by a fit's sampling noise.
void expect_as_good_a_density(const Signal& got, const Signal& wanted) {
  const auto rare_share = [](const Signal& scores) {
    const auto rare = std::ranges::count_if(scores[Density::kPValue], [](float p) { return p < 0.05F; });
    return static_cast<double>(rare) / static_cast<double>(scores.frames);
  };
  EXPECT_GT(mean(got[Density::kLogDensity]), mean(wanted[Density::kLogDensity]) - 0.15);
  EXPECT_LT(std::abs(rare_share(got) - 0.05), std::abs(rare_share(wanted) - 0.05) + 0.03);
}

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
  for (std::size_t first = 0; first < y.frames; first += this->kStretch) {
    SCOPED_TRACE(first);
    const Signal got = y.slice(first, this->kStretch);
    const Signal wanted = expected.slice(first, this->kStretch);
    if (std::is_same_v<decltype(warm), NarrowedDensity>) {
      expect_as_good_a_density(got, wanted);
    } else {
      for (std::size_t c = 0; c < y.channels; ++c) ASSERT_GT(correlation(got[c], wanted[c]), 0.998) << c;
    }
  }
  EXPECT_EQ(warm.status().counts.frames, this->stage_.status().counts.frames);
}

TEST(WarmDensity, KeepsUpWithAChangeUnderWay) {
  Random random(6);
  Signal x = sources(std::vector(3, Shape::kUniform), 31'111, random);
  for (std::size_t c = 0; c < x.channels; ++c) {
    for (float& sample : x[c].subspan(29'500)) sample *= 1.25F;
  }
  NarrowedDensity density = PlainDensity::make(3);
  through(density, x.slice(0, 30'111));
  NarrowedDensity warm = NarrowedDensity::load(with_other_scratch(density.save()));
  x = x.slice(30'111, 1000);
  expect_as_good_a_density(through(warm, x), through(density, x));
}

}  // namespace
}  // namespace gaussline::test
