#include "browser/server.h"

#include <regex>
#include <set>
#include <thread>

#include "base/files.h"
#include "browser/input.h"
#include "platform/descriptor.h"
#include "platform/paths.h"
#include "platform/process.h"

#define CPPHTTPLIB_WEBSOCKET_MAX_PAYLOAD_LENGTH warplens::browser::longest_message
// An idle link carries nothing, not even pings. One that has died unseen is cut when the next tab comes.
#define CPPHTTPLIB_WEBSOCKET_PING_INTERVAL_SECOND 0
#define CPPHTTPLIB_WEBSOCKET_READ_TIMEOUT_SECOND (14L * 24 * 3600)
#define CPPHTTPLIB_LISTEN_BACKLOG 64
#include <httplib.h>

namespace warplens::browser {
namespace {

constexpr const char* loopback = "127.0.0.1";
constexpr time_t seconds_to_ask = 5;
constexpr time_t seconds_to_take = 60;
constexpr size_t most_connections = 128;

/// That of the request which this thread is answering. httplib does not tell a WebSocket's handler.
thread_local int current_socket = -1;

/// httplib 0.43 drops a link when one field of a WebSocket frame's header comes in two pieces, as it will among many
/// small messages. This socket gives such a field whole.
class PatientSocket final : public httplib::Stream {
public:
    explicit PatientSocket(socket_t socket) : inner_(socket, seconds_to_ask, 0, seconds_to_take, 0) {}

    ssize_t read(char* bytes, size_t size) override {
        constexpr size_t longest_field = 8;
        if (size > longest_field) return inner_.read(bytes, size);
        for (size_t done = 0; done < size; ++done) {
            if (const ssize_t count = inner_.read(bytes + done, 1); count != 1) return count;
        }
        return static_cast<ssize_t>(size);
    }
    ssize_t write(const char* bytes, size_t size) override { return inner_.write(bytes, size); }
    [[nodiscard]] bool is_readable() const override { return inner_.is_readable(); }
    [[nodiscard]] bool wait_readable() const override { return inner_.wait_readable(); }
    [[nodiscard]] bool wait_writable() const override { return inner_.wait_writable(); }
    [[nodiscard]] bool is_peer_alive() const override { return inner_.is_peer_alive(); }
    void get_remote_ip_and_port(std::string& ip, int& port) const override { inner_.get_remote_ip_and_port(ip, port); }
    void get_local_ip_and_port(std::string& ip, int& port) const override { inner_.get_local_ip_and_port(ip, port); }
    [[nodiscard]] socket_t socket() const override { return inner_.socket(); }
    [[nodiscard]] time_t duration() const override { return inner_.duration(); }
    void set_read_timeout(time_t seconds, time_t microseconds) override {
        inner_.set_read_timeout(seconds, microseconds);
    }

private:
    httplib::detail::SocketStream inner_;
};

class WebSocketLink final : public Link {
public:
    explicit WebSocketLink(httplib::ws::WebSocket& web_socket) : web_socket_(web_socket) {}

    std::optional<Received> receive() override {
        std::string bytes;
        const httplib::ws::ReadResult result = web_socket_.read(bytes);
        if (result == httplib::ws::Fail) return std::nullopt;
        return Received{std::move(bytes), result == httplib::ws::Binary};
    }
    bool send_text(const std::string& text) override { return web_socket_.send(text); }
    bool send_bytes(std::string_view bytes) override { return web_socket_.send(bytes.data(), bytes.size()); }
    void cut() override { httplib::detail::shutdown_socket(socket_); }

private:
    httplib::ws::WebSocket& web_socket_;
    int socket_ = current_socket;
};

/// Takes as long wherever the two differ, so that its time tells nothing.
bool is_same_secret(const std::string& given, const std::string& secret) {
    if (given.size() != secret.size()) return false;
    int difference = 0;
    for (size_t index = 0; index < secret.size(); ++index) difference |= given[index] ^ secret[index];
    return difference == 0;
}

bool is_admitted(const httplib::Request& request, const std::string& token) {
    // Another name may be a stranger's that resolves to this machine. The port is that of the tunnel's far end.
    static const std::regex this_machine(R"((127\.0\.0\.1|localhost|\[::1\])(:[0-9]{1,5})?)");
    const std::string host = request.get_header_value("Host");
    const bool needs_origin = request.has_header("Origin") || request.has_header("Upgrade");
    return request.method == "GET" && is_same_secret(request.get_param_value("token"), token) &&
           std::regex_match(host, this_machine) &&
           (!needs_origin || request.get_header_value("Origin") == "http://" + host);
}

void send_page(httplib::Response& response) {
    const std::string nonce = platform::random_hex(16);
    response.set_header("Content-Security-Policy",
                        fmt::format("default-src 'none'; script-src 'nonce-{}'; style-src 'unsafe-inline'; connect-src "
                                    "'self'; img-src data:; frame-ancestors 'none'",
                                    nonce));
    response.set_content(fmt::format("{}<script type=\"module\" nonce=\"{}\">\n{}</script>\n",
                                     read_file(platform::data_path("assets/pages/tab.html")), nonce,
                                     read_file(platform::data_path("assets/pages/tab.js"))),
                         "text/html; charset=utf-8");
}

}  // namespace

/// httplib's server, which also knows its open connections, so that they can be cut.
class Server::Http final : public httplib::Server {
public:
    bool process_and_close_socket(socket_t socket) override {
        const platform::Descriptor owner(socket);
        if (std::scoped_lock lock(mutex_); is_closing_ || !sockets_.insert(socket).second) return false;
        current_socket = socket;
        PatientSocket stream(socket);
        bool is_closed = false;
        const bool is_answered = process_request(stream, "", 0, "", 0, true, is_closed, nullptr);
        httplib::detail::shutdown_socket(socket);
        const std::scoped_lock lock(mutex_);
        sockets_.erase(socket);
        return is_answered;
    }

    void start() {
        listener_ = std::jthread([this] { listen_after_bind(); });
        wait_until_ready();
    }

    void finish() {
        stop();
        {
            const std::scoped_lock lock(mutex_);
            is_closing_ = true;
            for (const int socket : sockets_) httplib::detail::shutdown_socket(socket);
        }
        listener_.join();
    }

private:
    std::mutex mutex_;
    std::set<int> sockets_;
    bool is_closing_ = false;
    std::jthread listener_;
};

Server::Server(u16 port, Handlers handlers) : token_(platform::random_hex(16)), http_(std::make_unique<Http>()) {
    using httplib::Request;
    using httplib::Response;
    http_->new_task_queue = [] { return new httplib::ThreadPool(2, most_connections, most_connections); };
    // httplib's default would let a second server share the port.
    http_->set_socket_options([](socket_t socket) {
        const int yes = 1;
        setsockopt(socket, SOL_SOCKET, SO_REUSEADDR, &yes, sizeof yes);
    });
    http_->set_tcp_nodelay(true).set_payload_max_length(0);
    http_->set_default_headers(
        {{"Cache-Control", "no-store"}, {"Referrer-Policy", "no-referrer"}, {"X-Content-Type-Options", "nosniff"}});
    http_->set_pre_routing_handler([this](const Request& request, Response& response) {
        if (is_admitted(request, token_)) return Http::HandlerResponse::Unhandled;
        response.status = httplib::Forbidden_403;
        response.set_content(tr("Open the whole address that was printed in the terminal, with its token.").str(),
                             "text/plain; charset=utf-8");
        return Http::HandlerResponse::Handled;
    });
    http_->Get("/", [](const Request& /*request*/, Response& response) { send_page(response); });
    http_->Get("/saved", [find = std::move(handlers.saved_file)](const Request& request, Response& response) {
        std::optional<std::string> contents = find(request.get_param_value("file"));
        if (!contents) response.status = httplib::NotFound_404;
        response.set_header("Content-Disposition", "attachment");
        response.set_content(std::move(contents).value_or(""), "application/octet-stream");
    });
    http_->WebSocket("/link",
                     [serve = std::move(handlers.link)](const Request& request, httplib::ws::WebSocket& socket) {
                         WebSocketLink link(socket);
                         serve(link, {request.params.begin(), request.params.end()});
                     });

    const int bound = port == 0 ? http_->bind_to_any_port(loopback) : (http_->bind_to_port(loopback, port) ? port : -1);
    if (bound < 0)
        throw InputError(tr("port {} is taken, or not open to you. Choose another, or leave --port out", port));
    port_ = static_cast<u16>(bound);
    http_->start();
}

Server::~Server() {
    http_->finish();
}

std::string Server::address() const {
    return fmt::format("http://{}:{}/?token={}", loopback, port_, token_);
}

void Server::serve(int socket) {
    http_->process_and_close_socket(socket);
}

}  // namespace warplens::browser
