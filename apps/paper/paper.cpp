#include <fmt/format.h>

#include <array>
#include <deque>
#include <filesystem>
#include <system_error>

#include "common/console.hpp"
#include "common/interrupt.hpp"
#include "experiment.hpp"
#include "gaussline/io/errors.hpp"
#include "gaussline/io/output_file.hpp"
#include "paper.hpp"

namespace gaussline::cli::paper {
namespace {

struct Entry {
  const char* name;
  const char* title;
  Experiment* run;
};

constexpr std::array kExperiments{
    Entry{"tables", "Tables 1 and 2: kernel sizes", kernel_size_tables},
    Entry{"fig3", "Fig. 3: Parzen estimates with small and large kernels", parzen_figure},
    Entry{"fig4", "Fig. 4: the MAP classifier", classifier_figure},
    Entry{"fig5", "Fig. 5: homomorphic ICA", homomorphic_ica},
    Entry{"fig6", "Fig. 6 and eq. 13: the linear topology", linear_topology},
    Entry{"bent", "Post-nonlinear and complex mixtures", bent_mixtures},
    Entry{"price", "Eqs 18 and 19: Price's theorem", price_closed_forms}};

constexpr std::size_t kQuickRuns = 10;
constexpr std::size_t kUsualRuns = 100;
constexpr std::size_t kMostRuns = 10'000;

std::string text_of(const Entry& entry, const Findings& findings) {
  std::string text = fmt::format("== {} ({})\n\n", entry.title, entry.name);
  for (const Table& table : findings.tables) {
    const std::string alignments = "<" + std::string(table.rows[0].size() - 1, '>');
    text += fmt::format("{}\n\n{}\n\n", table.caption, fmt::join(tabulate(table.rows, alignments), "\n"));
  }
  return text;
}

class Paper : public Command {
 public:
  [[nodiscard]] Help help() const override {
    return {"paper", "Run the papers' experiments, beside their published results",
            R"(  gaussline paper
  gaussline paper tables --runs 20 --seed 3 -o plots)"};
  }

  void declare(Options& options) override {
    options.operands("EXPERIMENT", chosen_,
                     fmt::format("Any of {} (default: all)", fmt::join(names(), ", ")));
    options.text("-o,--output", "FOLDER", folder_, "Where to write the plots (default paper)");
    options.count("--runs", "N", runs_, 2, kMostRuns, "Monte Carlo runs behind each mean (default 100)");
    options.flag("--quick", quick_, "10 runs, and fewer points on the curves");
    options.count("--seed", "N", seed_, 0, SIZE_MAX, "Picks the random samples (default 0)");
  }

  void run() override {
    std::array<bool, kExperiments.size()> wanted{};
    wanted.fill(chosen_.empty());
    for (const std::string& name : chosen_) wanted[Options::to_place(name, names())] = true;
    const std::filesystem::path folder = folder_;
    std::error_code error;
    std::filesystem::create_directories(folder, error);
    if (error) throw std::system_error(error, "cannot make the folder " + folder_);

    print_result(
        "Tables, figures and equations are those of Gaussianization, by Erdogmus, Jenssen, Rao and Principe "
        "(2006).\n\n");
    std::deque<io::OutputFile> plots;
    for (std::size_t k = 0; k < kExperiments.size(); ++k) {
      if (!wanted[k]) continue;
      io::OutputFile& plot = plots.emplace_back(folder / (names()[k] + ".svg"));
      Random random(seed_);
      const Findings findings =
          kExperiments[k].run(random, {runs_.value_or(quick_ ? kQuickRuns : kUsualRuns), quick_});
      throw_if_interrupted();
      plot.write(svg_of(findings.plots));
      print_result(text_of(kExperiments[k], findings));
    }
    for (io::OutputFile& plot : plots) plot.commit();
    print_result(fmt::format("Wrote {} to {}.\n", counted(plots.size(), "SVG file"), io::printable(folder_)));
  }

 private:
  static std::vector<std::string> names() {
    std::vector<std::string> all(kExperiments.size());
    std::ranges::transform(kExperiments, all.begin(), &Entry::name);
    return all;
  }

  std::vector<std::string> chosen_;
  std::string folder_ = "paper";
  std::optional<std::size_t> runs_;
  bool quick_ = false;
  std::size_t seed_ = 0;
};

}  // namespace
}  // namespace gaussline::cli::paper

std::unique_ptr<gaussline::cli::Command> gaussline::cli::paper_command() {
  return std::make_unique<paper::Paper>();
}
