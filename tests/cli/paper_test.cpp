#include <cmath>
#include <sstream>

#include "cli/workspace.hpp"

namespace gaussline::test {
namespace {

class Paper : public Workspace {
 protected:
  void experiment(const std::string& name) {
    report_ = run("gaussline paper --quick --seed 1 " + name).out;
    EXPECT_THAT(text_of("paper/" + name + ".svg"),
                testing::AllOf(testing::StartsWith("<svg"), testing::Not(testing::HasSubstr("nan"))));
  }

  /// The figures of the first row with this label that follows `heading`.
  [[nodiscard]] std::vector<double> row(const std::string& label, const std::string& heading = "") const {
    const std::size_t start = report_.find("\n  " + label + "  ", report_.find(heading)) + label.size() + 3;
    std::string line = report_.substr(start, report_.find('\n', start) - start);
    std::erase_if(line, [](char c) { return c == '(' || c == ')'; });
    std::vector<double> figures;
    std::istringstream cells(line);
    for (double figure = 0; cells >> figure;) figures.push_back(figure);
    return figures;
  }

  std::string report_;
};

using testing::_;
using testing::DoubleNear;
using testing::ElementsAre;
using testing::Gt;
using testing::Lt;

TEST_F(Paper, TheKernelSizesAreThePublishedOnes) {
  experiment("tables");
  for (const std::string table : {"Table 1:", "Table 2:"}) {
    for (const std::string order : {"2", "3", "5"}) {
      const std::vector<double> cells = row(order, table);
      ASSERT_EQ(cells.size(), 12);
      for (std::size_t k = 0; k < cells.size(); k += 3)
        EXPECT_NEAR(cells[k] / cells[k + 1], 1, 0.35) << table << order;
    }
  }
}

TEST_F(Paper, TheChosenKernelBeatsASmallAndALargeOne) {
  experiment("fig3");
  const std::vector<double> divergences = row("uniform");
  ASSERT_EQ(divergences.size(), 3);
  EXPECT_THAT(divergences[1], testing::AllOf(Gt(0), Lt(divergences[0]), Lt(divergences[2])));
}

TEST_F(Paper, NoClassifierBeatsBayesAndTheProductKernelSuffersMostFromDimensions) {
  experiment("fig4");
  // In two dimensions the Bayes error is e^-2 / 2, by integrating the density beyond the diagonal.
  const auto bayes = DoubleNear(50 * std::exp(-2), 1.2);
  const auto near_bayes = testing::AllOf(Gt(5.5), Lt(9));
  EXPECT_THAT(row("250"),
              ElementsAre(bayes, near_bayes, near_bayes, near_bayes, near_bayes, DoubleNear(0, 1), _));
  EXPECT_THAT(row("10"), ElementsAre(Lt(9), Gt(15), Gt(20), Gt(12), Gt(12), Gt(2), _));
}

TEST_F(Paper, OnlyAGaussianCopulaComesOutIndependent) {
  experiment("fig5");
  EXPECT_THAT(row("Gaussian"), ElementsAre(Lt(0.01), Lt(0.02)));
  EXPECT_THAT(row("uniform"), ElementsAre(Lt(0.01), Gt(0.2)));
}

TEST_F(Paper, TheLinearTopologyLeavesLaplaceSourcesMixed) {
  experiment("fig6");
  const double mixed_db = -20 * std::log10(std::tan(std::atan(1.0) / 3));
  EXPECT_THAT(row("Laplace"), ElementsAre(15, DoubleNear(mixed_db, 0.5), Lt(15), Lt(15), Gt(28), Gt(28)));
}

TEST_F(Paper, GaussianizersAbsorbTheSensorsCurves) {
  experiment("bent");
  EXPECT_THAT(row("2 Laplace, 2 uniform, linear"), ElementsAre(Gt(35), Lt(10)));
  EXPECT_THAT(row("2 Laplace, 2 uniform, post-nonlinear"), ElementsAre(Gt(27), Gt(27)));
  EXPECT_THAT(row("4 transmitters, linear"), ElementsAre(Gt(35), Lt(12)));
  EXPECT_THAT(row("4 transmitters, homomorphic"), ElementsAre(Gt(15), Gt(15)));
}

TEST_F(Paper, TheTheoremNeedsAGaussianCopula) {
  experiment("price");
  EXPECT_THAT(row("Gaussian, sign"),
              ElementsAre(DoubleNear(1.0 / 3, 1e-4), DoubleNear(1.0 / 3, 1e-5), Lt(1e-4), Lt(1e-2)));
  EXPECT_THAT(row("uniform noise, sign"), ElementsAre(Lt(0.1), _, Lt(0.015), Lt(0.015)));
  EXPECT_THAT(row("tone, cube"), ElementsAre(Gt(0.2), Gt(1), Gt(0.02), Lt(1e-3)));
}

TEST_F(Paper, RepeatsItselfForOneSeedAndRefusesWhatItLacks) {
  expect_refusal("gaussline paper fig9", 2, "fig3");
  const std::string first = run("gaussline paper fig3 --runs 2").out;
  EXPECT_EQ(run("gaussline paper fig3 --runs 2").out, first);
  EXPECT_NE(run("gaussline paper fig3 --runs 2 --seed 1").out, first);
}

}  // namespace
}  // namespace gaussline::test
