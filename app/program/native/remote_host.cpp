#include "program/native/remote_host.h"

#include <charconv>

#include "base/text.h"
#include "program/native/call_text.h"

namespace warplens {
namespace {

using protocol::Order;

static_assert(protocol::first_address == DeviceMemory::first_address &&
              protocol::last_address == DeviceMemory::last_address);

/// Far above what any program needs, so that a broken one cannot fill our memory.
constexpr size_t most_remembered = 100'000;

template <size_t Size>
std::string text_in(const std::array<char, Size>& letters) {
    return {letters.begin(), std::ranges::find(letters, '\0')};
}

}  // namespace

ProgramStopped garbled() {
    return ProgramStopped{tr("its calls no longer make sense, so it has probably written over its own memory")};
}

template <class Plain>
Plain RemoteHost::receive() {
    Plain plain{};
    channel_.receive({reinterpret_cast<u8*>(&plain), sizeof plain});
    return plain;
}

void RemoteHost::send(const protocol::Command& command) {
    channel_.send({reinterpret_cast<const u8*>(&command), sizeof command});
}

protocol::Request RemoteHost::next_request() {
    return receive<protocol::Request>();
}

void RemoteHost::answer(CudaCode error, const std::array<u64, 3>& results, double seconds) {
    constexpr double latest = 1e18;
    send({Order::done, static_cast<i32>(error), results, static_cast<i64>(std::min(seconds * 1e9, latest))});
}

void RemoteHost::read(u64 address, std::span<u8> bytes) {
    order(Order::read, address, bytes.size());
    channel_.receive(bytes);
}

void RemoteHost::write(u64 address, std::span<const u8> bytes, std::span<const u8> /*set*/) {
    order(Order::write, address, bytes.size());
    channel_.send(bytes);
}

std::string RemoteHost::read_text(u64 address, u64 bytes, u64 most_bytes) {
    if (bytes > most_bytes) throw garbled();
    Bytes text(bytes);
    read(address, text.as<u8>());
    return {text.as<char>().begin(), text.as<char>().end()};
}

HostRange RemoteHost::inspect(u64 address, u64 bytes) {
    order(Order::inspect, address, bytes);
    const auto found = receive<protocol::Inspection>();
    return {std::min(found.usable_bytes, bytes), found.start, found.bytes, text_in(found.name),
            found.passes_vector_size ? std::optional(found.vector_bytes) : std::nullopt};
}

void RemoteHost::map(u64 address, u64 bytes) {
    order(Order::map, address, bytes);
    if (receive<u8>() == 0)
        throw ProgramStopped(
            tr("this machine has no room for {} more of its pinned or managed memory", format_bytes(bytes)),
            tr("Try a smaller size."));
}

void RemoteHost::print(std::string_view text, bool is_error) {
    order(Order::print, is_error ? 1 : 0, text.size());
    channel_.send({reinterpret_cast<const u8*>(text.data()), text.size()});
    receive<u8>();
}

const RemoteHost::Frame& RemoteHost::frame_at(u64 return_address) {
    if (const auto known = frames_.find(return_address); known != frames_.end()) return known->second;
    if (frames_.size() == most_remembered) throw garbled();
    order(Order::symbolize, return_address);
    const std::string place = text_in(receive<protocol::Place>());
    const std::string path = place.substr(0, place.rfind(':'));
    Frame frame{.in_library = path.find("/thrust/") != std::string::npos || path.find("/cub/") != std::string::npos};
    u16 line = 0;
    std::from_chars(place.data() + std::min(path.size() + 1, place.size()), place.data() + place.size(), line);
    if (const std::optional<OwnFile> file = files_.find(path); file && line > 0) frame.line = {file->index, line};
    return frames_[return_address] = frame;
}

const CallSite& RemoteHost::site_of(const protocol::Request& request) {
    CallSite site{.function = text_in(request.function)};
    u64 own_address = 0;
    for (const u64 return_address : request.frames) {
        if (return_address == 0) break;
        const Frame& frame = frame_at(return_address);
        if (site.line.line == 0) {
            site.line = frame.line.value_or(SourceLine{});
            site.in_library |= frame.in_library;
            own_address = frame.line ? return_address : 0;
        } else if (frame.line && frame.line != site.line) {
            site.called_from = *frame.line;
        }
    }
    if (sites_.size() == most_remembered) throw garbled();
    const auto [entry, fresh] =
        sites_.try_emplace({own_address, site.called_from, site.function, site.in_library}, site);
    if (!fresh || site.line.line == 0) return entry->second;

    std::vector<Token>& code = code_[site.line.file];
    if (code.empty()) {
        code = tokenize(files_.text(site.line.file));
        std::erase_if(code, [](const Token& token) { return !token.is_code(); });
    }
    read_call(code, entry->second, sites_on_line_[{site.line, site.called_from, site.function}]++);
    return entry->second;
}

HostAccess RemoteHost::access_of(const protocol::Request& request, u64 address, bool is_write) {
    const CallSite& site = site_of(request);
    const std::vector<Token>& code = code_[site.line.file];
    return {.line = site.line,
            .address = address,
            .is_write = is_write,
            .array = indexed_array(code, site.line.line, is_write),
            .called_from = site.called_from,
            .in_library = site.in_library,
            .uses_file = calls_file_function(code, site.line.line),
            .calls = cuda_calls(code, site.line)};
}

}  // namespace warplens
