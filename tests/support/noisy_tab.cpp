#include "support/noisy_tab.h"

#include <sys/socket.h>

#include <future>

#include "base/text.h"

namespace warplens::testing {
namespace {

constexpr std::string_view link_request =
    "GET /link?token=TOKEN&tab=a HTTP/1.1\r\nHost: localhost\r\nOrigin: http://localhost\r\nConnection: Upgrade\r\n"
    "Upgrade: websocket\r\nSec-WebSocket-Version: 13\r\nSec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n\r\n";

/// With a mask of zeros. A line that is no object goes as bytes.
std::string web_socket_frame(std::string_view line) {
    line = line.substr(0, 0xFFFF);
    const std::string head{line.starts_with('{') ? '\x81' : '\x82',
                           '\xFE',
                           static_cast<char>(line.size() >> 8),
                           static_cast<char>(line.size()),
                           0,
                           0,
                           0,
                           0};
    return head + std::string(line);
}

}  // namespace

NoisyTab::NoisyTab() : tabs_(0, folder_.path(), [] {}) {}

std::string NoisyTab::send(const std::string& bytes) {
    std::string request = bytes;
    if (bytes.starts_with('{')) {
        request = link_request;
        for (const std::string_view line : split(bytes, '\n')) request += web_socket_frame(line);
    }
    const size_t token = request.find("TOKEN");
    if (token != std::string::npos) request.replace(token, 5, tabs_.server().token());

    std::array<int, 2> ends{};
    if (socketpair(AF_UNIX, SOCK_STREAM, 0, ends.data()) != 0) throw std::logic_error("no sockets");
    const platform::Descriptor ours(ends[0]);
    const auto served = std::async(std::launch::async, [&] { tabs_.server().serve(ends[1]); });
    ::send(ours.number(), request.data(), request.size(), MSG_NOSIGNAL);
    std::string answer;
    std::array<char, 4096> part{};
    const auto receive = [&] {
        const ssize_t count = read(ours.number(), part.data(), part.size());
        if (count > 0) answer.append(part.data(), count);
        return count > 0 || (count < 0 && errno == EINTR);  // libFuzzer has a timer.
    };
    // httplib does not answer a peer that has finished, so a whole request waits for the answer's start.
    if (request.find("\r\n\r\n") != std::string::npos) receive();
    shutdown(ours.number(), SHUT_WR);
    for (bool has_more = true; has_more;) has_more = receive();
    served.wait();

    const std::vector<browser::Input> input = tabs_.take_input();
    events_ += input.size();
    if (token == std::string::npos && (!input.empty() || answer.find("warplens") != std::string::npos))
        throw std::logic_error("a request without the token was served");
    for (const browser::Input& event : input) {
        const auto is_inside = [&](const std::filesystem::path& file) {
            return file.lexically_normal().parent_path().parent_path() == folder_.path();
        };
        if (!(std::abs(event.x) + std::abs(event.y) <= 2 * browser::most_side) || event.buttons < 0 ||
            event.buttons > 7 || !std::ranges::all_of(event.files, is_inside))
            throw std::logic_error("an event is out of bounds");
    }
    if (std::ranges::any_of(input, [](const browser::Input& event) { return !event.files.empty(); })) {
        for (const auto& drop : std::filesystem::directory_iterator(folder_.path())) {
            if (drop.is_directory()) std::filesystem::remove_all(drop);
        }
    }
    return answer;
}

}  // namespace warplens::testing
