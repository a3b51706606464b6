#include "output.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <set>
#include <stdexcept>

#include "console.hpp"
#include "interrupt.hpp"

namespace gaussline::cli {

void OutputOptions::declare(Options& options, bool required) {
  options.group("Output");
  const std::string help = "The extension picks the format; - is standard output";
  if (required) {
    options.required("-o,--output", "OUT", path, "Required. " + help);
  } else {
    options.text("-o,--output", "OUT", path, help);
  }
  options.text("--output-format", "EXT", format,
               "For a pipe or an odd name: wav, csv, tsv, edf, bdf, f32, cf32...");
}

void require_distinct_outputs(const std::vector<std::string>& paths) {
  std::set<std::filesystem::path> seen;
  for (const std::string& path : paths) {
    if (path.empty() || std::filesystem::is_other(path)) continue;
    if (!seen.insert(std::filesystem::weakly_canonical(std::filesystem::absolute(path))).second) {
      throw std::invalid_argument(fmt::format("'{}' is given for two different outputs", path));
    }
  }
}

void report_written(const std::string& path, const std::string& extent) {
  const std::string name = path == "-" ? "standard output" : path;
  if (interrupted()) {
    complain(fmt::format("interrupted; {} is valid and holds what was done: {}", name, extent));
  } else {
    say(fmt::format("Wrote {}: {}", name, extent));
  }
}

Output::Output(const OutputOptions& options, io::Description blocks, const ChannelList& order)
    : path_(options.path),
      channels_(order.size()),
      rate_hz_(blocks.rate_hz),
      picker_(order, blocks.channels.size()) {
  std::string format = options.format;
  if (options.path == "-" && isatty(STDOUT_FILENO) == 1 && format.empty()) format = "csv";
  blocks.complex &= picker_.takes_all();
  blocks.channels = pick(blocks.channels, order);
  writer_ = io::open_writer(options.path, blocks, format);
}

void Output::commit() {
  behind_.finish();
  writer_->commit();
  std::ranges::for_each(writer_->warnings(), warn);
  report_written(path_, describe_extent(channels_, frames_, rate_hz_));
}

}  // namespace gaussline::cli
