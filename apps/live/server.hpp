// Serves the page to browsers on this machine.
#pragma once

#include <functional>
#include <memory>
#include <string>

namespace gaussline::live {

class Server {
 public:
  /// They are called on the server's threads. What they throw goes to the page.
  struct Handlers {
    std::function<std::string()> describe;
    std::function<void(const std::string& name, const std::string& value)> control;
  };

  /// Port 0 is any free one. Throws std::runtime_error.
  Server(int port, const Handlers& handlers);
  Server(const Server&) = delete;
  Server& operator=(const Server&) = delete;
  ~Server();

  [[nodiscard]] std::string address() const;

 private:
  struct Impl;
  std::unique_ptr<Impl> impl_;
};

}  // namespace gaussline::live
