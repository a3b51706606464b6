#include <fcntl.h>
#include <fmt/format.h>
#include <spawn.h>
#include <unistd.h>

#include <array>

#include "common/console.hpp"
#include "common/live.hpp"
#include "live/server.hpp"
#include "live/session.hpp"
#include "live/sound.hpp"

namespace gaussline::live {
namespace {

void list_devices() {
  std::vector<std::vector<std::string>> rows{{"id", "inputs", "outputs", "rate", "name"}};
  for (const SoundDevice& device : sound_devices()) {
    rows.push_back({device.id(), std::to_string(device.inputs), std::to_string(device.outputs),
                    fmt::format("{:g}", device.rate_hz),
                    fmt::format("{}{}{}", device.name, device.default_input ? " (default input)" : "",
                                device.default_output ? " (default output)" : "")});
  }
  if (rows.size() == 1) return cli::print_result("No sound devices were found.\n");
  cli::print_result(fmt::format("{}\n", fmt::join(cli::tabulate(rows, "<>>><"), "\n")));
}

std::unique_ptr<Feed> open_feed(const cli::LiveOptions& options) {
  const bool from_file = !options.input.path.empty();
  const bool from_device = !options.device.empty();
  if (from_file && from_device) throw std::invalid_argument("give --input or --device, not both");
  if (!from_file && !from_device) return scene_feed(options);
  if (options.radio)
    throw std::invalid_argument("--radio is a built-in scene; for your own I and Q, give --complex");
  return from_file ? recording_feed(options) : device_feed(options);
}

/// The browser gets none of our files or sockets, and a session of its own, out of reach of Ctrl-C.
void open_browser(std::string address) {
  posix_spawn_file_actions_t files;
  posix_spawn_file_actions_init(&files);
  for (const int standard : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO})
    posix_spawn_file_actions_addopen(&files, standard, "/dev/null", O_RDWR, 0);
  posix_spawn_file_actions_addclosefrom_np(&files, STDERR_FILENO + 1);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSID);
  std::string opener = "xdg-open";
  const std::array<char*, 3> arguments = {opener.data(), address.data(), nullptr};
  if (posix_spawnp(nullptr, opener.c_str(), &files, &attributes, arguments.data(), environ) != 0)
    cli::say("Open that address in a browser");
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&files);
}

}  // namespace
}  // namespace gaussline::live

void gaussline::cli::run_live(const LiveOptions& options) {
  if (options.list_devices) return live::list_devices();
  require_distinct_outputs({options.record.path, options.output.path});
  live::Session session(live::open_feed(options), options);
  const live::Server server(
      static_cast<int>(options.port),
      {.describe = [&] { return session.describe(); },
       .control = [&](const std::string& name, const std::string& value) { session.control(name, value); }});
  say(fmt::format("The page is at {} (Ctrl-C stops)", server.address()));
  if (!options.no_browser) live::open_browser(server.address());
  session.run();
}
