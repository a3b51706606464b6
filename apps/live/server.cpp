#include "live/server.hpp"

#include <httplib.h>

#include <filesystem>
#include <map>
#include <stdexcept>
#include <string_view>
#include <thread>

#include "live/page_files.hpp"

namespace gaussline::live {
namespace {

constexpr const char* kLoopback = "127.0.0.1";
constexpr std::size_t kLongestRequestBytes = 4096;

const std::map<std::string, std::string> media_types = {{".html", "text/html; charset=utf-8"},
                                                        {".css", "text/css; charset=utf-8"},
                                                        {".js", "text/javascript; charset=utf-8"},
                                                        {".svg", "image/svg+xml"}};

/// The host stops a foreign name that resolves to this machine, and the other two stop a foreign page.
bool is_our_own(const httplib::Request& request) {
  const auto absent_or = [&](const char* header, const std::string& value) {
    return !request.has_header(header) || request.get_header_value(header) == value;
  };
  const std::string host = request.get_header_value("Host");
  const std::string name = host.substr(0, host.rfind(':'));
  return (name == kLoopback || name == "localhost") && absent_or("Origin", "http://" + host) &&
         (absent_or("Sec-Fetch-Site", "same-origin") || absent_or("Sec-Fetch-Site", "none"));
}

/// Through a provider, since httplib would otherwise spend longer compressing a frame than it took to make.
void reply(httplib::Response& response, int status, const std::string& type, std::string body) {
  response.status = status;
  const std::size_t size = body.size();
  response.set_content_provider(
      size, type, [body = std::move(body)](std::size_t offset, std::size_t length, httplib::DataSink& sink) {
        return offset + length <= body.size() && sink.write(body.data() + offset, length);
      });
}

void refuse(httplib::Response& response, int status, const std::string& why) {
  reply(response, status, "text/plain; charset=utf-8", why);
}

void route(httplib::Server& http, const Server::Handlers& handlers) {
  using httplib::Request;
  using httplib::Response;
  http.set_pre_routing_handler([](const Request& request, Response& response) {
    if (is_our_own(request)) return httplib::Server::HandlerResponse::Unhandled;
    refuse(response, 403, "This page answers only to itself, at 127.0.0.1 or localhost.");
    return httplib::Server::HandlerResponse::Handled;
  });
  http.set_exception_handler([](const Request& /*request*/, Response& response, std::exception_ptr failure) {
    try {
      std::rethrow_exception(std::move(failure));
    } catch (const std::invalid_argument& error) {
      refuse(response, 400, error.what());
    } catch (const std::exception& error) {
      refuse(response, 500, error.what());
    }
  });
  http.Get("/frame", [handlers](const Request& /*request*/, Response& response) {
    reply(response, 200, "application/json", handlers.describe());
  });
  http.Post("/control", [handlers](const Request& request, Response& response) {
    handlers.control(request.get_param_value("name"), request.get_param_value("value"));
    response.status = 204;
  });
  http.Get("/.*", [](const Request& request, Response& response) {
    const auto file = page_files.find(request.path == "/" ? "index.html" : request.path.substr(1));
    if (file == page_files.end()) return refuse(response, 404, "There is no such file.");
    reply(response, 200, media_types.at(std::filesystem::path(file->first).extension()),
          std::string(file->second));
  });
}

}  // namespace

struct Server::Impl {
  httplib::Server http;
  int port = 0;
  std::thread listener;
};

Server::Server(int port, const Handlers& handlers) : impl_(std::make_unique<Impl>()) {
  httplib::Server& http = impl_->http;
  route(http, handlers);
  http.set_default_headers({{"Content-Security-Policy", "default-src 'self'; frame-ancestors 'none'"},
                            {"X-Content-Type-Options", "nosniff"},
                            {"Cache-Control", "no-store"}});
  // One request a connection: the unread body of a refused one must never be taken for the next.
  http.set_keep_alive_max_count(1);
  http.set_keep_alive_timeout(1);
  http.set_payload_max_length(kLongestRequestBytes);
  http.set_tcp_nodelay(true);
  // The default, SO_REUSEPORT, would let a second program share the port unnoticed.
  http.set_socket_options([](int socket) {
    const int yes = 1;
    setsockopt(socket, SOL_SOCKET, SO_REUSEADDR, &yes, sizeof yes);
  });

  impl_->port = port == 0 ? http.bind_to_any_port(kLoopback) : port;
  if (impl_->port < 0 || (port != 0 && !http.bind_to_port(kLoopback, port)))
    throw std::runtime_error("cannot listen on port " + std::to_string(port) +
                             "; choose another with --port");
  impl_->listener = std::thread([&http] { http.listen_after_bind(); });
  // Until then, `stop` would do nothing.
  while (!http.is_running()) std::this_thread::yield();
}

Server::~Server() {
  impl_->http.stop();
  impl_->listener.join();
}

std::string Server::address() const {
  return "http://" + std::string(kLoopback) + ':' + std::to_string(impl_->port) + '/';
}

}  // namespace gaussline::live
