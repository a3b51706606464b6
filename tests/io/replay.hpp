// What the file tests share.
#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <unistd.h>

#include <array>
#include <limits>
#include <string>
#include <vector>

#include "gaussline/io.hpp"
#include "io/handmade.hpp"

namespace gaussline::io {

using handmade::floats;
using handmade::integers;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using Samples = std::vector<float>;

inline constexpr float kNan = std::numeric_limits<float>::quiet_NaN();

inline testing::Matcher<const Samples&> are(const Samples& expected, float tolerance = 0) {
  return testing::Pointwise(testing::NanSensitiveFloatNear(tolerance), expected);
}

struct Recording : Description {
  Samples samples;
  std::vector<Annotation> annotations;
  /// The reader's and any writer's, a line each.
  std::string warnings;

  [[nodiscard]] std::vector<std::string> names(Role role = Role::kSignal) const {
    std::vector<std::string> result;
    for (const Channel& channel : channels) {
      if (channel.role == role) result.push_back(channel.name);
    }
    return result;
  }
};

/// Reads all of it in blocks of an awkward size, and copies it to `output` if there is one.
inline Recording replay(const std::string& path, const ReadOptions& options = {},
                        const std::string& output = {}, std::size_t block_frames = 7) {
  const auto reader = open_reader(path, options);
  Recording result{reader->description(), {}, {}, {}};
  const auto writer = output.empty() ? nullptr : open_writer(output, result);
  Samples block(block_frames * result.channels.size());
  const OutputView view = interleaved(block, result.channels.size());
  while (const std::size_t frames = reader->read(view)) {
    result.samples.insert(result.samples.end(), block.data(), block.data() + frames * view.channels());
    for (const Annotation& annotation : reader->extras().annotations)
      result.annotations.push_back(annotation);
    if (writer) writer->write(view.slice(0, frames), reader->extras());
  }
  for (const std::string& warning : reader->warnings()) result.warnings += warning + '\n';
  if (writer) {
    writer->commit();
    for (const std::string& warning : writer->warnings()) result.warnings += warning + '\n';
  }
  return result;
}

/// The message of the `Error` that `action` throws.
template <class Error, class Action>
std::string refusal(const Action& action) {
  try {
    action();
  } catch (const Error& error) {
    return error.what();
  }
  return "no refusal";
}

/// Holds up to 64 KiB with nobody reading.
class Pipe {
 public:
  Pipe() { EXPECT_EQ(::pipe(ends_.data()), 0); }
  Pipe(const Pipe&) = delete;
  Pipe& operator=(const Pipe&) = delete;
  ~Pipe() {
    ::close(ends_[0]);
    close();
  }

  void send(std::string_view bytes) {
    EXPECT_EQ(::write(ends_[1], bytes.data(), bytes.size()), std::ssize(bytes));
  }
  void close() { ::close(std::exchange(ends_[1], -1)); }
  [[nodiscard]] std::string outlet() const { return "/dev/fd/" + std::to_string(ends_[0]); }
  [[nodiscard]] std::string inlet() const { return "/dev/fd/" + std::to_string(ends_[1]); }

 private:
  std::array<int, 2> ends_{};
};

inline Recording replay_piped(std::string_view bytes, const ReadOptions& options = {}) {
  Pipe pipe;
  pipe.send(bytes);
  pipe.close();
  return replay(pipe.outlet(), options);
}

class Files : public testing::Test, protected handmade::Directory {
 protected:
  Recording read(const std::string& name, std::string_view bytes, const ReadOptions& options = {}) {
    return replay(put(name, bytes), options);
  }

  std::string fault(const std::string& name, std::string_view bytes) {
    return refusal<DataError>([&] { read(name, bytes); });
  }

  /// Returns the writer's warnings.
  std::string write(const std::string& name, const Description& description, const Samples& samples) {
    const auto writer = open_writer(path(name), description);
    writer->write(interleaved(samples, description.channels.size()));
    writer->commit();
    return testing::PrintToString(writer->warnings());
  }
};

inline Description two_channels(double rate_hz = 100) {
  return {.channels = {{"a"}, {"b"}}, .rate_hz = rate_hz};
}

}  // namespace gaussline::io
