#include "state_file.hpp"

#include <cerrno>
#include <filesystem>
#include <fstream>
#include <system_error>

#include "gaussline/stage.hpp"

namespace gaussline::cli {
namespace {

/// Above the largest state that a stage's limits allow.
constexpr std::uintmax_t kMaxStateBytes = 2 * sizeof(float) * std::uintmax_t{kMaxWindowSamples};

}  // namespace

std::vector<std::byte> read_state(const std::string& path) {
  std::error_code error;
  const std::uintmax_t size = std::filesystem::file_size(path, error);
  if (error) throw std::system_error(error, "cannot load " + path);
  if (size > kMaxStateBytes) throw StateError(path + " is not a saved state");
  std::vector<std::byte> bytes(size);
  if (!std::ifstream(path, std::ios::binary).read(reinterpret_cast<char*>(bytes.data()), std::ssize(bytes))) {
    throw std::system_error(errno, std::generic_category(), "cannot load " + path);
  }
  return bytes;
}

}  // namespace gaussline::cli
