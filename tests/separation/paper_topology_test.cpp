#include "gaussline/paper_topology.hpp"

#include <gtest/gtest.h>

#include <cmath>

#include "support/measures.hpp"

namespace gaussline::test {
namespace {

/// The separation of two such sources that were turned by this angle.
double paper_topology_db(Shape shape, double angle) {
  Random random(1);
  const Signal s = sources({shape, shape}, 4096, random);
  const Signal examples = sources({shape, shape}, 4096, random);
  const Signal x = mix({{std::cos(angle), -std::sin(angle)}, {std::sin(angle), std::cos(angle)}}, s);
  const PaperTopologyFit fit = fit_paper_topology(x.view(), examples.view());
  double nonlinear_pca_cost = 0;
  for (std::size_t k = 0; k < fit.rotated.size(); ++k)
    nonlinear_pca_cost += std::pow(fit.rotated[k] - fit.projected[k], 2) / 4096;
  EXPECT_NEAR(fit.cost, nonlinear_pca_cost, 0.01);
  Signal y = x;
  y.samples = fit.rotated;
  return separation_db(y, s);
}

TEST(PaperTopology, SeparatesFlatSourcesAt45DegreesButNotPeakyOnes) {
  EXPECT_GT(paper_topology_db(Shape::kUniform, std::atan(1)), 15);
  EXPECT_LT(paper_topology_db(Shape::kLaplace, std::atan(1)), 6);
}

}  // namespace
}  // namespace gaussline::test
