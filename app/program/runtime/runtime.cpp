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
      modules_(memory_, std::move(find_file)) {
    trace_.gpu = options_.gpu;
}

bool Runtime::begin(const CallSite& site, Kind kind) {
    log_.note_call(site.line, site.called_from);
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

CudaCode Runtime::end(const CallSite& site, CudaCode error, bool is_explained) {
    constexpr size_t most_failures = 64;
    if (step().on_host) step().on_host->end = streams_.host_time();
    if (sticky_ != CudaCode::success) error = sticky_;
    if (error == CudaCode::success) return error;

    last_error_ = error;
    step().error = gpu::error_name(static_cast<int>(error));
    if (!is_explained && error != sticky_ && failures_.size() < most_failures)
        failures_.push_back({site, error, log_.step(), site.is_checked});
    return error;
}

CudaCode Runtime::conclude(const CallSite& site, CudaCode error) {
    if (error == CudaCode::success) return sticky_;
    begin(site, Kind::work);
    return end(site, error);
}

CudaCode Runtime::last_error(bool clears) {
    for (Failure& failure : failures_) failure.is_seen |= failure.error == last_error_;
    return clears ? std::exchange(last_error_, CudaCode::success) : last_error_;
}

void Runtime::note_use(u32 array, ArrayUse::Kind kind, const ValueSample& values, u64 elements) {
    constexpr size_t most_uses = 12;
    if (step().uses.size() < most_uses) step().uses.push_back({array, kind, elements, values});
}

Stamp Runtime::enqueue(u64 stream, double seconds) {
    const Streams::Queued queued = streams_.enqueue(stream, seconds);
    step().on_device = queued.time;
    return queued.stamp;
}

void Runtime::add_work(const CallSite& site, Stamp stamp, const SharedFootprint& footprint,
                       PendingWork::Atomics atomics) {
    const AllocationId id = footprint->allocation;
    pending_.add({stamp, site.line, step().call.function, atomics, footprint});
    if (!memory_.record(id).is_shared()) return;
    memory_.record(id).is_host_behind |= footprint->changes_values;
    memory_.protect(id, pending_.protection_of(id));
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
    lost_output_.reset();
}

CudaCode Runtime::await_device(const CallSite& site) {
    begin(site, Kind::synchronise);
    streams_.await_all();
    after_wait(true);
    return end(site, CudaCode::success);
}

CudaCode Runtime::await_stream(const CallSite& site, u64 stream, bool only_asks) {
    begin(site, Kind::synchronise);
    if (!streams_.has_stream(stream)) return end(site, CudaCode::invalid_handle);
    streams_.await_stream(stream);
    after_wait(!only_asks);
    return end(site, CudaCode::success);
}

void Runtime::report_early_timing(const CallSite& site) {
    log_.add(
        {.kind = FindingKind::early_access,
         .severity = Severity::warning,
         .line = site.line,
         .message = tr("{} on {} asks for the time of an event that the host has not waited for. On a GPU it may fail "
                       "with cudaErrorNotReady.",
                       site.function, trace_.name_of(site.line)),
         .fix = tr("Call cudaEventSynchronize on the second event first.")});
}

CudaCode Runtime::await_event(const CallSite& site, u64 event, bool only_asks) {
    begin(site, Kind::synchronise);
    if (!streams_.has_event(event)) return end(site, CudaCode::invalid_handle);
    streams_.await_event(event);
    after_wait(!only_asks);
    return end(site, CudaCode::success);
}

CudaCode Runtime::record_event(const CallSite& site, u64 event, u64 stream) {
    begin(site, Kind::work);
    if (!streams_.has_event(event) || !streams_.has_stream(stream)) return end(site, CudaCode::invalid_handle);
    streams_.record(event, stream);
    flow_.note_timing();
    options_.shows_times = true;
    return end(site, CudaCode::success);
}

CudaCode Runtime::order_stream(const CallSite& site, u64 stream, u64 event) {
    begin(site, Kind::work);
    if (!streams_.has_event(event) || !streams_.has_stream(stream)) return end(site, CudaCode::invalid_handle);
    streams_.order_after(stream, event);
    return end(site, CudaCode::success);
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
        const bool is_write = access.is_write || memory_.record(*id).protection == Protection::read_only;
        const bool is_early = pending_.host_touches(*id, access.address - memory_[*id].address, is_write, access.line);
        memory_.protect(*id, Protection::open);
        // The host may use one part of an array while work goes on in another.
        if (!is_early) memory_.watch(*id, pending_.bytes_in_use(*id));
        return true;
    }
    // A program that has been told of an error often gives up by abort().
    const bool gives_up = signal == SIGABRT && !failures_.empty();
    if (gives_up) report_failures(128 + signal);
    log_.note_call(access.line, access.called_from);
    if (!gives_up) report_crash(log_, memory_, access, signal, stack_pointer);
    log_.close();
    return false;
}

void Runtime::host_overran(const HostAccess& access, const std::string& kind) {
    if (kind.find("-free") == std::string::npos && unset_.host_touches(access)) return;
    const std::optional<AllocationId> id = memory_.near(access.address);
    const u64 offset = id ? access.address - memory_[*id].address : 0;
    if (id && memory_.watched_ones().contains(*id) && offset < memory_.record(*id).bytes) {
        if (pending_.host_touches(*id, offset, access.is_write, access.line)) memory_.watch(*id, {});
        return;
    }
    log_.note_call(access.line, access.called_from);
    report_overrun(log_, memory_, access, kind, host_.inspect(access.address, 1));
}

void Runtime::host_freed(const CallSite& site, u64 address) {
    begin(site, Kind::release);
    report_wrong_free(log_, memory_, site, memory_.near(address), address);
    log_.close();
}

void Runtime::report_failures(int exit_status) {
    const auto unseen = std::ranges::find(failures_, false, &Failure::is_seen);
    if (failures_.empty() || (unseen == failures_.end() && exit_status == 0)) return;
    const Failure failure = unseen != failures_.end() ? *unseen : failures_.back();
    failures_.clear();

    const int code = static_cast<int>(failure.error);
    const Message fails = tr("{} on {} fails with {} ({})", failure.site.function, trace_.name_of(failure.site.line),
                             gpu::error_name(code), gpu::error_text(code));
    ProgramFinding finding{.kind = FindingKind::failed_call,
                           .line = failure.site.line,
                           .message = fails + ".",
                           .fix = tr("Check the call's arguments."),
                           .step = failure.step};
    if (!failure.is_seen) {
        finding.kind = FindingKind::unchecked_error;
        finding.message = tr("{}, and nobody looks.", fails);
        finding.fix = tr("Check the call's arguments, and compare what each CUDA call returns with cudaSuccess.");
    }
    if (failure.error == CudaCode::memory_allocation) {
        finding.fix =
            tr("The device has {}. Check the size, which may have overflowed an int.", format_bytes(memory_bytes()));
    } else if (failure.error == CudaCode::initialization_error) {
        finding.fix = tr("A process that is forked after the first CUDA call cannot use CUDA. Call fork() first.");
    } else if (const std::optional<Message> fix = missing_address_fix(failure.site)) {
        finding.fix = *fix;
    }
    // The null pointer that a failed allocation leaves is the cause of all that follows.
    if (failure.site.allocates() && !failure.is_seen)
        std::erase_if(trace_.findings, [&](const ProgramFinding& it) { return it.step > failure.step; });
    trace_.findings.push_back(std::move(finding));
}

void Runtime::finish(std::optional<int> exit_status) {
    trace_.exit_status = exit_status;
    if (exit_status) check_last_launches();
    report_failures(exit_status.value_or(0));
    if (exit_status && lost_output_) log_.add(*lost_output_);
    if (exit_status && !trace_.has_error()) {
        flow_.finish();
        short_grids_.finish();
    }
    if (exit_status == 0) report_leaks(log_, memory_);
    std::ranges::stable_sort(trace_.findings, {}, [](const ProgramFinding& it) {
        return std::pair(it.severity != Severity::error, it.step);
    });
}

}  // namespace warplens
