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

void OutputOptions::declare(Options& options) {
  options.group("Output");
  options.required("-o,--output", "OUT", path,
                   "Required. The extension picks the format; - is standard output");
  options.text("--output-format", "EXT", format,
               "For a pipe or an odd name: wav, csv, tsv, edf, bdf, f32, cf32...");
  declare_quiet(options);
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

Output::Output(const OutputOptions& options, io::Description blocks, const ChannelList& order)
    : name_(options.path == "-" ? "standard output" : options.path),
      channels_(order.size()),
      rate_hz_(blocks.rate_hz),
      picker_(order, blocks.channels.size()) {
  std::string format = options.format;
  if (options.path == "-" && isatty(STDOUT_FILENO) == 1 && format.empty()) format = "csv";
  blocks.complex &= picker_.takes_all();
  blocks.channels = pick(blocks.channels, order);
  writer_ = io::open_writer(options.path, blocks, format);
}

void Output::write(OutputView block, const io::Extras& extras) {
  writer_->write(picker_(block), extras);
  frames_ += block.frames();
}

void Output::commit() {
  writer_->commit();
  std::ranges::for_each(writer_->warnings(), warn);
  const std::string extent = describe_extent(channels_, frames_, rate_hz_);
  if (interrupted()) {
    complain(fmt::format("interrupted; {} is valid and holds what was done: {}", name_, extent));
  } else {
    say(fmt::format("Wrote {}: {}", name_, extent));
  }
}

}  // namespace gaussline::cli
