#include "state_file.hpp"

#include <algorithm>
#include <cerrno>
#include <filesystem>
#include <fstream>
#include <span>
#include <system_error>

namespace gaussline::cli {
namespace {

constexpr std::size_t kSignatureBytes = 16;
/// Above the largest state that a stage's limits allow.
constexpr std::uintmax_t kMaxStateBytes = 2 * sizeof(float) * std::uintmax_t{kMaxWindowSamples};

}  // namespace

SavedState read_state(const std::string& path) {
  std::error_code error;
  const std::uintmax_t size = std::filesystem::file_size(path, error);
  if (error) throw std::system_error(error, "cannot load " + path);
  if (size <= kSignatureBytes || size > kMaxStateBytes) throw StateError(path + " is not a saved state");
  SavedState state{.stage = std::vector<std::byte>(size)};
  std::vector<std::byte>& bytes = state.stage;
  if (!std::ifstream(path, std::ios::binary).read(reinterpret_cast<char*>(bytes.data()), std::ssize(bytes))) {
    throw std::system_error(errno, std::generic_category(), "cannot load " + path);
  }
  // A filter's state follows the stage's, and starts with the same signature.
  const auto signature_end = bytes.begin() + kSignatureBytes;
  const auto filter = std::find_end(signature_end, bytes.end(), bytes.begin(), signature_end);
  state.filter.assign(filter, bytes.end());
  bytes.erase(filter, bytes.end());
  return state;
}

void write_state(io::OutputFile& file, const SavedState& state) {
  file.write(state.stage);
  file.write(state.filter);
}

}  // namespace gaussline::cli
