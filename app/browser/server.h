#pragma once

#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>

#include "base/basics.h"

namespace warplens::browser {

/// A WebSocket to one tab. One thread may receive while another sends.
class Link {
public:
    struct Received {
        std::string bytes;
        bool is_binary = false;
    };

    virtual ~Link() = default;

    /// Absent once the link is gone.
    virtual std::optional<Received> receive() = 0;
    virtual bool send_text(const std::string& text) = 0;
    virtual bool send_bytes(std::string_view bytes) = 0;
    /// From any thread. What has been sent still arrives.
    virtual void cut() = 0;
};

/// The HTTP server of --browser. Whoever gets in can run host code, and a login node has many users. So it listens on
/// loopback only, and refuses every request that lacks its token, names another host, or comes from another site's
/// page.
///
///     /?token=...                the page
///     /link?token=...&tab=...    the WebSocket
///     /saved?token=...&file=N    a file that the learner has just saved
class Server {
public:
    using Query = std::map<std::string, std::string>;
    /// Each is called on a thread of the request's own.
    struct Handlers {
        std::function<void(Link& link, const Query& query)> link;
        std::function<std::optional<std::string>(const std::string& number)> saved_file;
    };

    /// Port 0 is any that is free. Throws InputError when it cannot be had.
    Server(u16 port, Handlers handlers);
    /// Cuts every link, and waits for the handlers.
    ~Server();
    Server(const Server&) = delete;
    Server& operator=(const Server&) = delete;

    [[nodiscard]] u16 port() const { return port_; }
    [[nodiscard]] const std::string& token() const { return token_; }
    [[nodiscard]] std::string address() const;

    /// Answers the one request on a connected socket, and closes that.
    void serve(int socket);

private:
    class Http;

    std::string token_;
    u16 port_ = 0;
    std::unique_ptr<Http> http_;
};

}  // namespace warplens::browser
