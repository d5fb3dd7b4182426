#include <arpa/inet.h>
#include <event2/buffer.h>
#include <event2/event.h>
#include <event2/http.h>
#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "cli/command.hpp"
#include "cli/contest/companion.hpp"
#include "cli/format.hpp"
#include "runner/posix.hpp"

namespace lockstep::cli {
namespace {

constexpr Option kListenOptions[] = {
    {"port", "N", "on 127.0.0.1 (default: 10043, one of the extension's); 0 takes a free one"}};
constexpr ssize_t kLargestRequest = 8 << 20;
constexpr ssize_t kLargestHeaders = 16 << 10;
constexpr int kRequestSeconds = 10;
constexpr int kForbidden = 403;

/// A browser names the sender of every POST. A page that has had its own name point here is known by its
/// Host.
bool comes_from_page(evhttp_request* request) {
  const char* const origin = evhttp_find_header(evhttp_request_get_input_headers(request), "Origin");
  constexpr std::string_view kExtensions[] = {"chrome-extension://", "moz-extension://",
                                              "safari-web-extension://"};
  const bool is_extension =
      origin == nullptr || std::ranges::any_of(kExtensions, [&](std::string_view scheme) {
        return std::string_view(origin).starts_with(scheme);
      });
  const char* const host = evhttp_request_get_host(request);
  return !is_extension ||
         (host != nullptr && in_lower_case(host) != "localhost" && std::string_view(host) != "127.0.0.1");
}

void tell_of(Invocation& call, const Received& received) {
  const std::string title = received.title.substr(0, std::min<size_t>(received.title.find('\n'), 100));
  const bool has_spec = std::ranges::count(received.files, received.name + ".spec") > 0;
  call.print(spec::printable(
      !received.is_new
          ? fmt::format("{}: it is in {}{} already\n", title, received.name, kSamplesEnding)
          : fmt::format("{}: {} in {}{}{}; solve it in {}.cpp\n", title, counted(received.samples, "sample"),
                        received.name, kSamplesEnding,
                        has_spec ? ", and a draft in " + received.name + ".spec" : "", received.name)));
  if (!received.remark.empty()) call.note("  no spec was drafted: " + received.remark);
  call.json()["problems"].push_back(
      {{"name", received.name}, {"title", spec::printable(title)}, {"files", received.files}});
}

void take_request(evhttp_request* request, void* context) {
  Invocation& call = *static_cast<Invocation*>(context);
  if (comes_from_page(request)) {
    call.warn("a request from a web page was refused");
    return evhttp_send_error(request, kForbidden, "Forbidden");
  }
  evbuffer* const body = evhttp_request_get_input_buffer(request);
  std::string text(evbuffer_get_length(body), 0);
  evbuffer_remove(body, text.data(), text.size());
  try {
    tell_of(call, receive_problem(text));
    evhttp_send_reply(request, HTTP_OK, "OK", nullptr);
  } catch (const std::exception& error) {
    call.warn(error.what());
    const bool is_malformed = dynamic_cast<const std::invalid_argument*>(&error) != nullptr;
    evhttp_send_error(request, is_malformed ? HTTP_BADREQUEST : HTTP_INTERNAL, nullptr);
  }
}

int run_listen(Invocation& call) {
  call.expect_positional(0, 0, "");
  const auto port = static_cast<uint16_t>(call.args.number("port", 0, UINT16_MAX).value_or(10043));
  const std::unique_ptr<event_base, void (*)(event_base*)> events(event_base_new(), event_base_free);
  const std::unique_ptr<evhttp, void (*)(evhttp*)> server(evhttp_new(events.get()), evhttp_free);
  evhttp_set_allowed_methods(server.get(), EVHTTP_REQ_POST);
  evhttp_set_max_body_size(server.get(), kLargestRequest);
  evhttp_set_max_headers_size(server.get(), kLargestHeaders);
  evhttp_set_timeout(server.get(), kRequestSeconds);
  evhttp_set_gencb(server.get(), take_request, &call);
  evhttp_bound_socket* const bound = evhttp_bind_socket_with_handle(server.get(), "127.0.0.1", port);
  if (bound == nullptr) runner::throw_errno(fmt::format("listen on port {} (--port names another)", port));
  sockaddr_in address{};
  socklen_t size = sizeof address;
  getsockname(evhttp_bound_socket_get_fd(bound), reinterpret_cast<sockaddr*>(&address), &size);
  call.json()["problems"] = nlohmann::ordered_json::array();
  call.note(
      fmt::format("listening on 127.0.0.1:{}; press Competitive Companion's button on a problem or a "
                  "contest, and Ctrl-C here when done",
                  ntohs(address.sin_port)));
  for (const timeval turn{0, 100'000}; !runner::stop_requested();) {
    event_base_loopexit(events.get(), &turn);
    event_base_dispatch(events.get());
  }
  return kInterrupted;
}

}  // namespace

const Command kListen{
    "listen",
    "",
    "Takes problems from the Competitive Companion browser extension, with samples and a draft.",
    "listen",
    kListenOptions,
    false,
    run_listen};

}  // namespace lockstep::cli
