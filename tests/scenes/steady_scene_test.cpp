#include <gtest/gtest.h>

#include <cmath>
#include <vector>

#include "gaussline/separator.hpp"
#include "scenes/stirred_scene.hpp"
#include "support/measures.hpp"

namespace gaussline::test {
namespace {

TEST(StirredScene, LeftAloneStaysSeparatedInOneOrderForFiveMinutes) {
  constexpr std::size_t kSecond = 48000;
  constexpr std::size_t kLearningSeconds = 3;
  StirredScene scene(kSecond);
  Separator separator({.channels = StirredScene::kSources});
  Signal s(StirredScene::kSources, kSecond);
  Signal x = s;
  std::vector<std::size_t> outputs(s.channels);
  for (std::size_t second = 0; second < 300; ++second) {
    scene.render(s.view(), x.view());
    const Signal y = through(separator, x);
    for (std::size_t k = 0; k < s.channels && second >= kLearningSeconds; ++k) {
      if (second == kLearningSeconds) outputs[k] = best_output(y, s, k, 0, kSecond);
      const double share = std::pow(correlation(y[outputs[k]], s[k]), 2);
      ASSERT_GT(10 * std::log10(share / (1 - share)), 30) << "source " << k << " at " << second << " s";
    }
  }
}

}  // namespace
}  // namespace gaussline::test
