// Turns the requests of stand_in/protocol.h into calls of the Runtime.
#include "program/native/serve.h"

#include <cmath>
#include "program/compile/compiler_log.h"

namespace warplens {
namespace {

using protocol::Operation;

constexpr u64 most_ptx_bytes = u64{256} << 20;
constexpr u64 most_symbol_bytes = u64{1} << 16;
constexpr u64 most_argument_bytes = 32764;

MemoryKind memory_kind(u64 value) {
    if (value == 0 || value > static_cast<u64>(MemoryKind::managed)) throw garbled();
    return static_cast<MemoryKind>(value);
}

CudaCode handle_error(bool exists) {
    return exists ? CudaCode::success : CudaCode::invalid_handle;
}

/// One request, and its results.
class Call {
public:
    Call(RemoteHost& program, Runtime& runtime, const ProgramTrace& trace, const protocol::Request& request)
        : program_(program), runtime_(runtime), trace_(trace), request_(request), in_(request_.values) {}

    CudaCode carry_out() {
        try {
            return perform();
        } catch (const InputError& refusal) {
            const bool has_place = request_.operation == Operation::refuse;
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

    CudaCode perform() {
        Streams& streams = runtime_.streams();
        switch (request_.operation) {
        case Operation::register_module:
            runtime_.modules().add_module(in_[0], program_.read_text(in_[1], in_[2], most_ptx_bytes));
            return CudaCode::success;
        case Operation::register_kernel:
        case Operation::register_variable:
            runtime_.modules().add_symbol(in_[0], in_[1], program_.read_text(in_[2], in_[3], most_symbol_bytes));
            if (in_[4] != 0) out_[0] = runtime_.manage_variable(in_[1]);
            return CudaCode::success;
        case Operation::find_variable: return runtime_.find_variable(site(), in_[0], out_[0], out_[1]);
        case Operation::allocate: return allocate();
        case Operation::release: return runtime_.release(site(), memory_kind(in_[0]), in_[1]);
        case Operation::copy:
            return runtime_.copy(site(), {in_[0], in_[1], in_[2]}, {in_[3], in_[4], in_[5]}, {in_[6], in_[7], in_[8]},
                                 static_cast<CopyKind>(std::min(in_[9], static_cast<u64>(CopyKind::invalid))),
                                 {in_[10], in_[11] != 0});
        case Operation::set:
            return runtime_.set(site(), {in_[0], in_[1], in_[2]}, static_cast<u8>(in_[3]), {in_[4], in_[5], in_[6]},
                                {in_[7], in_[8] != 0});
        case Operation::memory_kind: return give(static_cast<u64>(runtime_.kind_at(in_[0])));
        case Operation::memory_left: return give(runtime_.free_bytes(), runtime_.memory_bytes());
        case Operation::launch:
        case Operation::kernel_facts:
        case Operation::allow_shared:
        case Operation::occupancy: return with_kernel();
        case Operation::create_stream: return give(streams.create_stream(in_[0] != 0));
        case Operation::destroy_stream: return conclude(handle_error(streams.destroy_stream(in_[0])));
        case Operation::await_stream: return runtime_.await_stream(site(), in_[0], in_[1] != 0);
        case Operation::order_stream: return runtime_.order_stream(site(), in_[0], in_[1]);
        case Operation::create_event: return give(streams.create_event(in_[0] != 0));
        case Operation::destroy_event: return conclude(handle_error(streams.destroy_event(in_[0])));
        case Operation::record_event: return runtime_.record_event(site(), in_[0], in_[1]);
        case Operation::await_event: return runtime_.await_event(site(), in_[0], in_[1] != 0);
        case Operation::time_events: return time_events();
        case Operation::await_device: return runtime_.await_device(site());
        case Operation::reset_device: return runtime_.reset(site());
        case Operation::last_error: return runtime_.last_error(in_[0] != 0);
        case Operation::describe_error: return describe_error();
        case Operation::properties: return properties();
        case Operation::attribute: return attribute();
        case Operation::set_heap_limit: runtime_.modules().set_heap_limit(in_[0]); return conclude();
        case Operation::finish: return conclude(static_cast<CudaCode>(static_cast<u16>(in_[0])));
        case Operation::refuse: throw refusal_of_feature(where(), site().function);
        case Operation::print: runtime_.host_does(site(), HostCall::Kind::print); return CudaCode::success;
        case Operation::signal:
            out_[0] = runtime_.host_faulted(program_.access_of(request_, in_[1], in_[2] != 0), static_cast<u8>(in_[0]),
                                            in_[3])
                          ? 1
                          : 0;
            return CudaCode::success;
        case Operation::overrun: {
            HostAccess access = program_.access_of(request_, in_[0], in_[2] != 0);
            access.bytes = in_[1];
            runtime_.host_overran(access, program_.read_text(in_[3], in_[4], most_symbol_bytes));
            return CudaCode::success;
        }
        case Operation::wrong_free: runtime_.host_freed(site(), in_[0]); return CudaCode::success;
        case Operation::start: return CudaCode::success;
        case Operation::lose_output:
            runtime_.observers().notify(&RuntimeObserver::host_lost_output);
            return CudaCode::success;
        }
        throw garbled();
    }

    CudaCode give(u64 first, u64 second = 0) {
        out_ = {first, second};
        return conclude();
    }

    CudaCode allocate() {
        BoxPlace place;
        const CudaCode error = runtime_.allocate(site(), memory_kind(in_[0]), {in_[1], in_[2]}, place);
        out_ = {place.address, place.pitch};
        return error;
    }

    CudaCode time_events() {
        const std::optional<double> seconds = runtime_.streams().seconds_between(in_[0], in_[1]);
        if (seconds && !runtime_.streams().is_awaited(in_[1]))
            runtime_.observers().notify(&RuntimeObserver::timed_early, site());
        return seconds ? give(static_cast<u64>(std::llround(*seconds * 1e9))) : conclude(CudaCode::invalid_handle);
    }

    CudaCode describe_error() {
        const int code = static_cast<u16>(std::min<u64>(in_[0], 0xFFFF));
        const std::string text = (in_[1] != 0 ? gpu::error_name(code) : gpu::error_text(code)).substr(0, in_[3]);
        program_.write(in_[2], {reinterpret_cast<const u8*>(text.data()), text.size()});
        return CudaCode::success;
    }

    CudaCode properties() {
        const std::vector<u8>& bytes = runtime_.facts().properties();
        program_.write(in_[0], std::span(bytes).first(std::min<u64>(bytes.size(), in_[1])));
        return CudaCode::success;
    }

    CudaCode attribute() {
        const std::optional<int> value = runtime_.facts().attribute(in_[0]);
        out_[0] = static_cast<u64>(value.value_or(0));
        return value ? CudaCode::success : conclude(CudaCode::invalid_value);
    }

    CudaCode with_kernel() {
        ProgramKernel* const kernel = runtime_.modules().kernel(in_[0]);
        if (kernel == nullptr) return conclude(CudaCode::invalid_function);
        if (request_.operation == Operation::launch) return launch(*kernel);
        if (request_.operation == Operation::kernel_facts)
            return give(kernel->static_shared_bytes, kernel->most_shared_bytes);
        if (request_.operation == Operation::occupancy) {
            return give(gpu::occupancy_of(runtime_.facts().device(), static_cast<u16>(in_[1]),
                                          protocol::assumed_registers,
                                          kernel->static_shared_bytes + static_cast<u32>(in_[2]))
                            .blocks);
        }
        const u64 wanted = kernel->static_shared_bytes + static_cast<u32>(in_[1]);
        if (wanted > runtime_.facts().most_shared_bytes()) return conclude(CudaCode::invalid_value);
        kernel->most_shared_bytes = wanted;
        return conclude();
    }

    CudaCode launch(const ProgramKernel& kernel) {
        std::vector<u64> addresses(kernel.argument_bytes.size());
        if (!addresses.empty())
            program_.read(in_[9], {reinterpret_cast<u8*>(addresses.data()), addresses.size() * sizeof(u64)});
        std::vector<SharedBytes> arguments;
        for (size_t index = 0; index < addresses.size(); ++index) {
            if (kernel.argument_bytes[index] > most_argument_bytes) throw garbled();
            Bytes bytes(kernel.argument_bytes[index]);
            program_.read(addresses[index], bytes.as<u8>());
            arguments.push_back(std::make_shared<Bytes>(std::move(bytes)));
        }
        const auto part = [&](size_t index) { return static_cast<u32>(std::min<u64>(in_.at(index), ~0U)); };
        return runtime_.launch(site(), kernel, {{part(1), part(2), part(3)}, {part(4), part(5), part(6)}, part(7)},
                               arguments, in_[8]);
    }

    RemoteHost& program_;
    Runtime& runtime_;
    const ProgramTrace& trace_;
    const protocol::Request& request_;
    const std::array<u64, 12>& in_;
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
        Call call(program_, *latest_, trace_, request);
        const CudaCode error = call.carry_out();
        if (request.operation <= Operation::register_variable) registrations_.push_back(request);
        program_.answer(error, call.results());
    }
} catch (const Channel::Closed&) {
    return;
}

void Server::finish(std::optional<int> exit_status) {
    for (Runtime& runtime : runtimes_) runtime.finish(exit_status);
    rank_findings(trace_.findings);
}

}  // namespace warplens
