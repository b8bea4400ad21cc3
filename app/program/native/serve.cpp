// Turns the requests of stand_in/protocol.h into calls of the Runtime.
#include "program/native/serve.h"

#include <cmath>
#include "program/compile/compiler_log.h"

namespace warplens {
namespace {

using AnyMessage = protocol::AllMessages<std::variant>;

constexpr u64 most_ptx_bytes = u64{256} << 20;
constexpr u64 most_symbol_bytes = u64{1} << 16;
constexpr u64 most_argument_bytes = 32764;

MemoryKind kind_of(protocol::Memory memory) {
    if (memory == protocol::Memory::pageable || memory > protocol::Memory::managed) throw garbled();
    return static_cast<MemoryKind>(memory);
}

BoxPlace place_of(const protocol::Rows& rows) {
    return {rows.start, rows.pitch, rows.slice};
}

Extent extent_of(const protocol::Box& box) {
    return {box.width, box.height, box.depth};
}

template <size_t Number = 0>
AnyMessage message_in(const protocol::Request& request) {
    if constexpr (Number == std::variant_size_v<AnyMessage>) {
        throw garbled();
    } else {
        if (request.message != Number) return message_in<Number + 1>(request);
        std::variant_alternative_t<Number, AnyMessage> message{};
        std::memcpy(static_cast<void*>(&message), request.payload.data(), sizeof message);
        return message;
    }
}

CudaCode handle_error(bool exists) {
    return exists ? CudaCode::success : CudaCode::invalid_handle;
}

/// One request, and its results.
class Call {
public:
    Call(RemoteHost& program, Runtime& runtime, const ProgramTrace& trace, const protocol::Request& request)
        : program_(program), runtime_(runtime), trace_(trace), request_(request) {}

    CudaCode carry_out() {
        try {
            return std::visit([this](const auto& message) { return answer(message); }, message_in(request_));
        } catch (const InputError& refusal) {
            const bool has_place = request_.message == protocol::number_of<protocol::Refuse>();
            throw InputError(has_place ? refusal.message : Message(where() + ": ") + refusal.message);
        }
    }

    [[nodiscard]] const std::array<u64, 3>& results() const { return out_; }

private:
    const CallSite& site() { return program_.site_of(request_); }
    std::string where() { return fmt::format("{}:{}", trace_.files.at(site().line.file), site().line.line); }
    /// Finding the call's line is needed only when it fails.
    CudaCode conclude(CudaCode error = CudaCode::success) {
        return runtime_.conclude(error == CudaCode::success ? CallSite{} : site(), error);
    }

    CudaCode give(u64 first, u64 second = 0) {
        out_ = {first, second};
        return conclude();
    }
    std::string read(const protocol::Text& text, u64 most_bytes = most_symbol_bytes) {
        return program_.read_text(text.start, text.bytes, most_bytes);
    }
    CudaCode write(const protocol::Text& room, std::span<const u8> bytes) {
        program_.write(room.start, bytes.first(std::min<u64>(bytes.size(), room.bytes)), {});
        return CudaCode::success;
    }

    // Modules and memory.
    CudaCode answer(const protocol::RegisterModule& it) {
        runtime_.modules().add_module(it.module, read(it.ptx, most_ptx_bytes));
        return CudaCode::success;
    }
    CudaCode answer(const protocol::RegisterSymbol& it) {
        runtime_.modules().add_symbol(it.module, it.on_host, read(it.symbol));
        if (it.is_managed) out_[0] = runtime_.manage_variable(it.on_host);
        return CudaCode::success;
    }
    CudaCode answer(const protocol::FindVariable& it) {
        return runtime_.find_variable(site(), it.on_host, out_[0], out_[1]);
    }
    CudaCode answer(const protocol::Allocate& it) {
        BoxPlace place;
        const CudaCode error = runtime_.allocate(site(), kind_of(it.memory), {it.row_bytes, it.rows}, place);
        out_ = {place.address, place.pitch};
        return error;
    }
    CudaCode answer(const protocol::Release& it) {
        return runtime_.release(site(), kind_of(it.memory), it.start, it.is_async);
    }
    CudaCode answer(const protocol::Copy& it) {
        const auto kind = static_cast<CopyKind>(std::min<u32>(it.kind, static_cast<u32>(CopyKind::invalid)));
        return runtime_.copy(site(), place_of(it.to), place_of(it.from), extent_of(it.size), kind,
                             {it.stream, it.is_async});
    }
    CudaCode answer(const protocol::Set& it) {
        return runtime_.set(site(), place_of(it.to), it.byte, extent_of(it.size), {it.stream, it.is_async});
    }
    CudaCode answer(protocol::RegisterHost it) {
        return runtime_.register_host(site(), it.memory.start, it.memory.bytes);
    }
    CudaCode answer(protocol::UnregisterHost it) { return runtime_.unregister_host(site(), it.start); }
    CudaCode answer(const protocol::KindOfMemory& it) {
        return give(static_cast<u64>(runtime_.kind_at(it.address)), runtime_.memory().device_address(it.address));
    }
    CudaCode answer(protocol::MemoryLeft /*it*/) { return give(runtime_.free_bytes(), runtime_.memory_bytes()); }

    // Kernels.
    template <class AboutKernel>
        requires requires(AboutKernel it) { it.kernel; }
    CudaCode answer(const AboutKernel& it) {
        ProgramKernel* const kernel = runtime_.modules().kernel(it.kernel);
        return kernel == nullptr ? conclude(CudaCode::invalid_function) : answer(it, *kernel);
    }
    CudaCode answer(const protocol::Launch& it, const ProgramKernel& kernel) {
        std::vector<u64> addresses(kernel.argument_bytes.size());
        if (!addresses.empty())
            program_.read(it.arguments, {reinterpret_cast<u8*>(addresses.data()), addresses.size() * sizeof(u64)});
        std::vector<SharedBytes> arguments;
        for (size_t index = 0; index < addresses.size(); ++index) {
            if (kernel.argument_bytes[index] > most_argument_bytes) throw garbled();
            Bytes bytes(kernel.argument_bytes[index]);
            program_.read(addresses[index], bytes.as<u8>());
            arguments.push_back(std::make_shared<Bytes>(std::move(bytes)));
        }
        const auto narrow = [](u64 size) { return static_cast<u32>(std::min<u64>(size, ~0U)); };
        const auto dim3_of = [&](const auto& sizes) {
            return Dim3{narrow(sizes[0]), narrow(sizes[1]), narrow(sizes[2])};
        };
        const LaunchConfig config{dim3_of(it.grid), dim3_of(it.block), narrow(it.shared_bytes)};
        return runtime_.launch(site(), kernel, config, arguments, it.stream);
    }
    CudaCode answer(protocol::KernelFacts it, const ProgramKernel& kernel) {
        const protocol::KernelAttributes attributes{
            kernel.static_shared_bytes, kernel.rules.most_shared_bytes, kernel.use.local_bytes, kernel.use.registers,
            std::min(kernel.rules.most_threads, kernel.code->flat.most_threads)};
        write(it.room, {reinterpret_cast<const u8*>(&attributes), sizeof attributes});
        return conclude();
    }
    CudaCode answer(const protocol::AllowShared& it, ProgramKernel& kernel) {
        const u64 wanted = kernel.static_shared_bytes + static_cast<u32>(it.dynamic_bytes);
        if (wanted > runtime_.facts().most_shared_bytes()) return conclude(CudaCode::invalid_value);
        kernel.rules.most_shared_bytes = wanted;
        return conclude();
    }
    CudaCode answer(const protocol::Occupancy& it, const ProgramKernel& kernel) {
        return give(runtime_.blocks_an_sm(kernel, static_cast<u16>(it.threads), static_cast<u32>(it.dynamic_bytes)));
    }

    CudaCode answer(protocol::CallLibrary it) {
        LibraryCall call;
        program_.read(it.call, {reinterpret_cast<u8*>(&call), sizeof call});
        if (!is_well_formed(call)) throw garbled();
        return runtime_.call_library(site(), call);
    }

    // Streams and events.
    CudaCode answer(protocol::CreateStream it) { return give(runtime_.streams().create_stream(it.waits_for_default)); }
    CudaCode answer(protocol::DestroyStream it) {
        return conclude(handle_error(runtime_.streams().destroy_stream(it.stream)));
    }
    CudaCode answer(protocol::AwaitStream it) { return runtime_.await_stream(site(), it.stream); }
    CudaCode answer(protocol::QueueHostFunction it) { return runtime_.queue_host_function(site(), it.stream, out_[0]); }
    CudaCode answer(protocol::StartHostFunction it) { return runtime_.start_host_function(it.event, it.host_waits); }
    CudaCode answer(protocol::QueryStream it) { return runtime_.query_stream(site(), it.stream); }
    CudaCode answer(protocol::OrderStream it) { return runtime_.order_stream(site(), it.stream, it.after_event); }
    CudaCode answer(protocol::CreateEvent it) { return give(runtime_.streams().create_event(it.is_timed)); }
    CudaCode answer(protocol::DestroyEvent it) {
        return conclude(handle_error(runtime_.streams().destroy_event(it.event)));
    }
    CudaCode answer(protocol::RecordEvent it) { return runtime_.record_event(site(), it.event, it.stream); }
    CudaCode answer(protocol::AwaitEvent it) { return runtime_.await_event(site(), it.event); }
    CudaCode answer(protocol::QueryEvent it) { return runtime_.query_event(site(), it.event); }
    CudaCode answer(protocol::TimeEvents it) {
        const std::optional<double> seconds = runtime_.streams().seconds_between(it.start, it.end);
        if (seconds && !runtime_.streams().is_awaited(it.end))
            runtime_.observers().notify(&RuntimeObserver::timed_early, site());
        return seconds ? give(static_cast<u64>(std::llround(*seconds * 1e9))) : conclude(CudaCode::invalid_handle);
    }

    // The device, and errors.
    CudaCode answer(protocol::AwaitDevice /*it*/) { return runtime_.await_device(site()); }
    CudaCode answer(protocol::ResetDevice /*it*/) { return runtime_.reset(site()); }
    CudaCode answer(protocol::LastError it) { return runtime_.last_error(it.clears); }
    CudaCode answer(const protocol::DescribeError& it) {
        const int code = static_cast<int>(std::min<u32>(it.error, 0xFFFF));
        const std::string text = it.wants_name ? gpu::error_name(code) : gpu::error_text(code);
        return write(it.room, {reinterpret_cast<const u8*>(text.data()), text.size()});
    }
    CudaCode answer(protocol::Properties it) { return write(it.room, runtime_.facts().properties()); }
    CudaCode answer(protocol::Attribute it) {
        const std::optional<int> value = runtime_.facts().attribute(it.attribute);
        out_[0] = static_cast<u64>(value.value_or(0));
        return value ? CudaCode::success : conclude(CudaCode::invalid_value);
    }
    CudaCode answer(protocol::SetStackLimit it) {
        runtime_.modules().set_stack_limit(it.bytes);
        return conclude();
    }
    CudaCode answer(protocol::SetHeapLimit it) {
        runtime_.modules().set_heap_limit(it.bytes);
        return conclude();
    }
    CudaCode answer(protocol::Finish it) { return conclude(static_cast<CudaCode>(static_cast<u16>(it.error))); }
    CudaCode answer(protocol::Refuse /*it*/) { throw refusal_of_feature(where(), site().function); }

    // The host's own code.
    CudaCode answer(protocol::Print /*it*/) {
        runtime_.host_does(site(), HostCall::Kind::print);
        return CudaCode::success;
    }
    CudaCode answer(protocol::ReadClock it) {
        runtime_.host_reads_clock(site(), it.count);
        return CudaCode::success;
    }
    CudaCode answer(const protocol::Signal& it) {
        const HostAccess access = program_.access_of(request_, it.address, it.is_write);
        out_[0] = runtime_.host_faulted(access, static_cast<u8>(it.number), it.stack_pointer) ? 1 : 0;
        return CudaCode::success;
    }
    CudaCode answer(const protocol::Overrun& it) {
        HostAccess access = program_.access_of(request_, it.address, it.is_write != 0);
        access.bytes = it.bytes;
        runtime_.host_overran(access, read(it.description));
        return CudaCode::success;
    }
    CudaCode answer(protocol::WrongFree it) {
        runtime_.host_freed(site(), it.address);
        return CudaCode::success;
    }
    CudaCode answer(protocol::Start it) {
        runtime_.modules().set_cuda_version(it.cuda_version);
        return CudaCode::success;
    }
    CudaCode answer(protocol::LoseOutput /*it*/) {
        runtime_.observers().notify(&RuntimeObserver::host_lost_output);
        return CudaCode::success;
    }

    RemoteHost& program_;
    Runtime& runtime_;
    const ProgramTrace& trace_;
    const protocol::Request& request_;
    std::array<u64, 3> out_{};
};

}  // namespace

Server::Server(Launcher& launcher, RemoteHost& program, OwnFiles& files, ProgramTrace& trace, RuntimeOptions options)
    : launcher_(launcher), program_(program), files_(files), trace_(trace), options_(std::move(options)) {}

Runtime& Server::add_runtime() {
    Runtime& runtime = runtimes_.emplace_back(
        launcher_, program_, trace_, [this](const std::string& path) { return files_.find(path); }, options_);
    checks_.emplace_back(runtime, program_, trace_);
    return runtime;
}

Runtime& Server::runtime_of(u32 process) {
    if (process == 0) return runtimes_.front();
    if (by_process_.empty()) by_process_[process] = &runtimes_.front();
    if (const auto known = by_process_.find(process); known != by_process_.end()) return *known->second;
    if (runtimes_.size() == limits::program_processes)
        throw ProgramStopped(tr("more than {} of its processes use CUDA", limits::program_processes));
    Runtime& added = add_runtime();
    for (const protocol::Request& request : registrations_) Call(program_, added, trace_, request).carry_out();
    return *(by_process_[process] = &added);
}

void Server::serve() try {
    while (true) {
        const protocol::Request request = program_.next_request();
        has_started_ = true;
        latest_ = &runtime_of(request.process);
        latest_->host_arrives(request.thread, static_cast<double>(request.nanoseconds) * 1e-9);
        Call call(program_, *latest_, trace_, request);
        const CudaCode error = call.carry_out();
        if (request.message <= protocol::number_of<protocol::RegisterSymbol>()) registrations_.push_back(request);
        program_.answer(error, call.results(), latest_->streams().host_time());
    }
} catch (const Channel::Closed&) {
    return;
}

void Server::finish(std::optional<int> exit_status) {
    for (Runtime& runtime : runtimes_) runtime.finish(exit_status);
}

}  // namespace warplens
