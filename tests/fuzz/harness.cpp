#include "fuzz/harness.hpp"

#include <stdexcept>

#include "gaussline/io.hpp"
#include "io/handmade.hpp"

namespace gaussline::fuzz {
namespace {

/// A few bytes can describe a gap of hours.
constexpr std::uint64_t kMostSamples = 1 << 16;

handmade::Directory& scratch() {
  static handmade::Directory directory;
  return directory;
}

}  // namespace

std::string put_file(const std::string& name, std::string_view bytes) { return scratch().put(name, bytes); }

void replay(const std::string& path, const std::string& copy_extension) try {
  const auto reader = io::open_reader(path);
  const io::Description& description = reader->description();
  const auto writer =
      copy_extension.empty() ? nullptr : io::open_writer("/dev/null", description, copy_extension);
  std::vector<float> samples(61 * description.channels.size());
  const OutputView block = interleaved(samples, description.channels.size());
  std::uint64_t total = 0;
  while (const std::size_t frames = reader->read(block)) {
    if (writer) writer->write(block.slice(0, frames), reader->extras());
    total += frames;
    if (total * block.channels() > kMostSamples) return;
  }
  if (writer) writer->commit();
  if (description.frames.value_or(total) != total && reader->warnings().empty()) {
    throw std::logic_error("the length differs from the description's, and there is no warning");
  }
} catch (const io::DataError&) {
} catch (const io::UsageError&) {
}

}  // namespace gaussline::fuzz

// NOLINTBEGIN(readability-identifier-naming, readability-non-const-parameter): libFuzzer sets these.
extern "C" int LLVMFuzzerInitialize(int* argc, char*** argv) {
  const std::filesystem::path corpus = (*argv)[*argc - 1];
  if (*argc < 2 || corpus.string().starts_with('-') || std::filesystem::is_regular_file(corpus)) return 0;
  std::filesystem::create_directories(corpus);
  int number = 0;
  for (const std::string& seed : gaussline::fuzz::seeds()) {
    std::ofstream(corpus / ("seed-" + std::to_string(number++)), std::ios::binary) << seed;
  }
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const char* bytes, std::size_t size) {
  gaussline::fuzz::exercise({bytes, size});
  return 0;
}
// NOLINTEND(readability-identifier-naming, readability-non-const-parameter)
