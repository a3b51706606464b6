// Prints the table of scenes. Usage: gaussline_scene_table [SEEDS [PART OF A NAME [FIRST SEED]]]
#include <algorithm>
#include <cstdio>
#include <string>
#include <vector>

#include "support/scenes.hpp"

int main(int argc, char** argv) {
  using namespace gaussline::test;
  const std::vector<std::string> words(argv, argv + argc);
  const std::size_t seeds = argc > 1 ? std::stoul(words[1]) : 20;
  const std::size_t first_seed = argc > 3 ? std::stoul(words[3]) : 0;
  std::size_t all_short = 0;
  std::puts(
      "| Scene | Worst second, dB: worst seed | Median seed | Seeds under 20 dB | Relocks a run | Peak ratio "
      "| Called separated |");
  std::puts("|---|---|---|---|---|---|---|");
  for (const SceneKind& kind : scene_kinds()) {
    if (argc > 2 && kind.name.find(words[2]) == std::string::npos) continue;
    std::vector<double> dbs;
    SceneScore sum;
    for (std::size_t seed = first_seed; seed < first_seed + seeds; ++seed) {
      const SceneScore score = play_scene(kind, seed);
      dbs.push_back(score.worst_db);
      sum = {0, std::max(sum.peak_ratio, score.peak_ratio), sum.relocks + score.relocks,
             sum.called_separated + score.called_separated};
    }
    std::ranges::sort(dbs);
    const auto under = static_cast<std::size_t>(std::ranges::lower_bound(dbs, kLeastSceneDb) - dbs.begin());
    all_short += under;
    const auto runs = static_cast<double>(seeds);
    std::printf("| %-34s | %5.1f | %5.1f | %2zu | %4.1f | %4.1f | %3.0f%% |\n", kind.name.c_str(),
                dbs.front(), dbs[seeds / 2], under, static_cast<double>(sum.relocks) / runs, sum.peak_ratio,
                100 * sum.called_separated / runs);
    std::fflush(stdout);
  }
  return all_short > 0 ? 1 : 0;
}
