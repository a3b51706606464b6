#include "state_file.hpp"

#include <algorithm>
#include <cerrno>
#include <filesystem>
#include <fstream>
#include <system_error>

#include "gaussline/filters.hpp"
#include "state/archive.hpp"

namespace gaussline::cli {
namespace {

/// The signature, the version and the stage's name.
constexpr std::size_t kStateHeaderBytes = 36;
/// Above the largest state that a stage's limits allow.
constexpr std::uintmax_t kMaxStateBytes = 2 * sizeof(float) * std::uintmax_t{kMaxWindowSamples};
constexpr std::string_view kOffsetsName = "offsets";

void serialize_offsets(Archive& archive, std::vector<double>& offsets) {
  archive.resize(offsets, kMaxChannels);
  archive(offsets);
}

std::vector<std::byte> offsets_state(std::vector<double> offsets) {
  Archive archive(kOffsetsName);
  serialize_offsets(archive, offsets);
  return archive.finish();
}

/// Takes from the end of `bytes` the state, if any, that starts as `sample` does.
std::vector<std::byte> cut_last_part(std::vector<std::byte>& bytes, const std::vector<std::byte>& sample) {
  const auto start =
      std::find_end(bytes.begin(), bytes.end(), sample.begin(), sample.begin() + kStateHeaderBytes);
  std::vector<std::byte> part(start, bytes.end());
  bytes.erase(start, bytes.end());
  return part;
}

}  // namespace

SavedState read_state(const std::string& path) {
  std::error_code error;
  const std::uintmax_t size = std::filesystem::file_size(path, error);
  if (error) throw std::system_error(error, "cannot load " + path);
  if (size > kMaxStateBytes) throw StateError(path + " is not a saved state");
  SavedState state{.stage = std::vector<std::byte>(size)};
  std::vector<std::byte>& bytes = state.stage;
  if (!std::ifstream(path, std::ios::binary).read(reinterpret_cast<char*>(bytes.data()), std::ssize(bytes))) {
    throw std::system_error(errno, std::generic_category(), "cannot load " + path);
  }
  const std::vector<std::byte> offsets = cut_last_part(bytes, offsets_state({}));
  state.filter = cut_last_part(bytes, Filter({}).save());
  if (offsets.empty()) return state;
  Archive archive(kOffsetsName, offsets);
  serialize_offsets(archive, state.offsets);
  archive.finish();
  return state;
}

void write_state(io::OutputFile& file, const SavedState& state) {
  file.write(state.stage);
  file.write(state.filter);
  if (!state.offsets.empty()) file.write(offsets_state(state.offsets));
}

}  // namespace gaussline::cli
