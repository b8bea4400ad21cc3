// Steps, errors, waiting, and the program's end.
#include "program/runtime/runtime.h"

#include <csignal>

#include "base/text.h"
#include "core/limits.h"

namespace warplens {

using Kind = HostCall::Kind;

Runtime::Runtime(Launcher& launcher, Host& host, ProgramTrace& trace, FileFinder find_file, RuntimeOptions options)
    : launcher_(launcher),
      host_(host),
      trace_(trace),
      options_(std::move(options)),
      facts_(launcher.has_gpu() ? launcher.device() : gpu::emulated_device(options_.gpu->device), launcher.has_gpu()),
      modules_(facts_.device(), memory_, std::move(find_file), options_.optimised, options_.links_device_code),
      streams_(options_.has_stream_per_thread) {
    trace_.gpu = options_.gpu;
}

bool Runtime::begin(const CallSite& site, Kind kind) {
    observers_.notify(&RuntimeObserver::called, site);
    polling_since_.reset();
    is_step_listed_ = trace_.steps.size() < limits::program_steps;
    if (is_step_listed_) trace_.steps.emplace_back();
    step() = {{.kind = kind,
               .line = site.line.line,
               .file = site.line.file,
               .function = site.function,
               .text_hash = std::hash<std::string>()(joined(site.arguments, ",")),
               .checked = site.is_checked}};
    if (step().call.is_timed()) {
        step().on_host = {streams_.host_time(), streams_.host_time() + gpu().launch_call_seconds};
        streams_.pass_time(gpu().launch_call_seconds);
    }
    return sticky_ == CudaCode::success;
}

CudaCode Runtime::end(const CallSite& site, CudaCode error, bool is_told) {
    if (step().on_host) step().on_host->end = streams_.host_time();
    if (sticky_ != CudaCode::success) error = sticky_;
    if (error == CudaCode::success) return error;

    last_errors_[thread_] = error;
    step().error = gpu::error_name(static_cast<int>(error));
    if (!is_told && error != sticky_) observers_.notify(&RuntimeObserver::call_failed, site, error);
    return error;
}

CudaCode Runtime::conclude(const CallSite& site, CudaCode error) {
    if (error == CudaCode::success) return sticky_;
    begin(site, Kind::work);
    return end(site, error);
}

CudaCode Runtime::last_error(bool clears) {
    CudaCode& error = last_errors_[thread_];
    observers_.notify(&RuntimeObserver::error_fetched, error);
    return clears ? std::exchange(error, CudaCode::success) : error;
}

void Runtime::note_use(u32 array, ArrayUse::Kind kind, const ValueSample& values, u64 elements) {
    constexpr size_t most_uses = 12;
    if (step().uses.size() < most_uses) step().uses.push_back({array, kind, elements, values});
}

Stamp Runtime::enqueue(u64 stream, Load load) {
    const Streams::Queued queued = streams_.enqueue(stream, load);
    step().on_device = queued.time;
    return queued.stamp;
}

void Runtime::add_work(const CallSite& site, Stamp stamp, const SharedFootprint& footprint, bool shares_with_host) {
    const AllocationId id = footprint->allocation;
    if (options_.keeps_launches && is_step_listed_ && !footprint->written.empty())
        trace_.writes.push_back({trace_.steps.size() - 1, memory_[id].address, footprint->written.front(),
                                 footprint->written.size() > 1 ? footprint : nullptr, memory_.record(id).is_shared()});
    QueuedWork work{stamp, site.line, step().call.function, footprint, shares_with_host};
    if (memory_.record(id).is_registered()) {
        memory_.give_to_host(id, footprint->written);
        return add_registered_work(std::move(work));
    }
    pending_.add(std::move(work));
    if (!memory_.record(id).is_shared()) return;
    memory_.record(id).is_host_behind |= footprint->changes_values;
    memory_.protect(id, pending_.protection_of(id));
}

void Runtime::add_registered_work(QueuedWork work) {
    const AllocationId id = work.footprint->allocation;
    pending_.add(std::move(work));
    memory_.watch(id, pending_.bytes_in_use(id));
}

void Runtime::after_wait(bool flushes_output) {
    for (const AllocationId id : std::set(memory_.protected_ones())) memory_.protect(id, pending_.protection_of(id));
    for (const AllocationId id : std::set(memory_.watched_ones())) memory_.watch(id, pending_.bytes_in_use(id));
    sticky_ = fault_;
    if (!flushes_output) return;
    is_flushing_ = true;
    if (!device_output_.empty()) host_.print(std::exchange(device_output_, ""), false);
    if (!assertion_output_.empty()) host_.print(std::exchange(assertion_output_, ""), true);
    is_flushing_ = false;
    observers_.notify(&RuntimeObserver::output_flushed);
}

CudaCode Runtime::await_device(const CallSite& site) {
    begin(site, Kind::synchronise);
    streams_.await_all();
    after_wait(true);
    return end(site, CudaCode::success);
}

CudaCode Runtime::await_stream(const CallSite& site, u64 stream, bool flushes_output) {
    begin(site, Kind::synchronise);
    if (!streams_.has_stream(stream)) return end(site, CudaCode::invalid_handle);
    streams_.await_stream(stream);
    after_wait(flushes_output);
    return end(site, CudaCode::success);
}

CudaCode Runtime::await_event(const CallSite& site, u64 event, bool flushes_output) {
    begin(site, Kind::synchronise);
    if (!streams_.has_event(event)) return end(site, CudaCode::invalid_handle);
    streams_.await_event(event);
    after_wait(flushes_output);
    return end(site, CudaCode::success);
}

std::optional<CudaCode> Runtime::poll(const CallSite& site, double end_time) {
    // A long wait is polled in growing steps, since each poll takes warplens far longer than it would take CUDA.
    constexpr double growth = 2e-3;
    const double now = streams_.host_time();
    if (now >= end_time || sticky_ != CudaCode::success) return site.is_checked ? std::nullopt : std::optional(sticky_);
    if (!polling_since_) polling_since_ = now;
    streams_.pass_time(std::min(growth * (now - *polling_since_), end_time - now) + gpu().launch_call_seconds / 4);
    return CudaCode::not_ready;
}

CudaCode Runtime::query_stream(const CallSite& site, u64 stream) {
    const std::optional<CudaCode> answer =
        streams_.has_stream(stream) ? poll(site, streams_.end_of_stream(stream)) : std::nullopt;
    return answer ? *answer : await_stream(site, stream, false);
}

CudaCode Runtime::query_event(const CallSite& site, u64 event) {
    const std::optional<CudaCode> answer =
        streams_.has_event(event) ? poll(site, streams_.end_of_event(event)) : std::nullopt;
    return answer ? *answer : await_event(site, event, false);
}

CudaCode Runtime::record_event(const CallSite& site, u64 event, u64 stream) {
    begin(site, Kind::work);
    if (!streams_.has_event(event) || !streams_.has_stream(stream)) return end(site, CudaCode::invalid_handle);
    streams_.record(event, stream);
    times_.start_timing();
    trace_.is_timed = true;
    return end(site, CudaCode::success);
}

CudaCode Runtime::order_stream(const CallSite& site, u64 stream, u64 event) {
    begin(site, Kind::work);
    if (!streams_.has_event(event) || !streams_.has_stream(stream)) return end(site, CudaCode::invalid_handle);
    streams_.order_after(stream, event);
    return end(site, CudaCode::success);
}

CudaCode Runtime::queue_host_function(const CallSite& site, u64 stream, u64& event) {
    if (!begin(site, Kind::work)) return end(site, sticky_);
    if (!streams_.has_stream(stream)) return end(site, CudaCode::invalid_handle);
    event = streams_.create_event(false);
    streams_.record(event, stream);
    return end(site, CudaCode::success);
}

CudaCode Runtime::start_host_function(u64 event, bool host_waits) {
    if (!streams_.has_event(event)) return sticky_;
    streams_.await_event(event, host_waits);
    streams_.destroy_event(event);
    after_wait(false);
    return sticky_;
}

void Runtime::host_arrives(u64 thread, double seconds) {
    thread_ = thread;
    memory_.note_host_ran();
    streams_.switch_to_thread(thread);
    streams_.pass_time(std::max(0.0, seconds - streams_.host_time()));
}

void Runtime::host_reads_clock(const CallSite& site, u64 count) {
    times_.start_timing();
    trace_.is_timed |= count > 1;  // One reading only seeds random numbers.
    observers_.notify(&RuntimeObserver::clock_read, site, count, latest_launch_ && !streams_.is_done(*latest_launch_));
}

void Runtime::host_printed(std::string_view text) {
    trace_.printed_lines += std::ranges::count(text, '\n');
    if (kept_output_bytes_ >= limits::printed_bytes) return;
    if (step().call.kind != Kind::print && !is_flushing_) begin({.function = "output"}, Kind::print);
    step().output += text;
    kept_output_bytes_ += text.size();
}

bool Runtime::host_faulted(const HostAccess& access, int signal, u64 stack_pointer) {
    const std::optional<AllocationId> id = memory_.near(access.address);
    if (signal == SIGSEGV && id && memory_.protected_ones().contains(*id)) {
        HostAccess touch = access;
        touch.is_write |= memory_.record(*id).protection == Protection::read_only;
        const bool is_early = pending_.host_touches(*id, touch);
        memory_.protect(*id, Protection::open);
        // The host may use one part of an array while work goes on in another.
        if (!is_early) memory_.watch(*id, pending_.bytes_in_use(*id));
        return true;
    }
    observers_.notify(&RuntimeObserver::host_crashed, access, signal, stack_pointer);
    return false;
}

void Runtime::host_overran(const HostAccess& access, const std::string& kind) {
    HostAccess touch = access;
    touch.address = memory_.device_address(access.address);
    const std::optional<AllocationId> id = memory_.near(touch.address);
    const u64 offset = id ? touch.address - memory_[*id].address : 0;
    if (id && memory_.watched_ones().contains(*id) && offset < memory_.record(*id).bytes) {
        if (pending_.host_touches(*id, touch)) memory_.watch(*id, {});
        return;
    }
    observers_.notify(&RuntimeObserver::host_overran, access, kind);
}

void Runtime::host_freed(const CallSite& site, u64 address) {
    begin(site, Kind::release);
    observers_.notify(&RuntimeObserver::host_freed, site, address);
}

void Runtime::finish(std::optional<int> exit_status) {
    trace_.exit_status = exit_status;
    if (exit_status) runner_.check_last_launches();
    observers_.notify(&RuntimeObserver::finished, exit_status);
}

}  // namespace warplens
