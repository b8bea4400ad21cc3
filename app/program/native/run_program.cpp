#include "program/native/run_program.h"

#include "base/clock.h"
#include "base/text.h"
#include "core/finding.h"
#include "platform/child.h"
#include "program/checks/program_checks.h"
#include "program/compile/compiler_log.h"
#include "program/native/serve.h"
#include "program/reading/declarations.h"

namespace warplens {
namespace {

class ChildChannel final : public Channel {
public:
    ChildChannel(const platform::Child::Options& options, platform::Child::OutputSink output, std::stop_token stop)
        : child_(options, std::move(output)), stop_(std::move(stop)) {}

    void receive(std::span<u8> bytes) override {
        while (!bytes.empty()) bytes = bytes.subspan(progress(child_.receive(bytes)));
    }

    void send(std::span<const u8> bytes) override {
        while (!bytes.empty()) bytes = bytes.subspan(progress(child_.send(bytes)));
    }

    int exit_status() {
        while (true) {
            if (const std::optional<int> status = child_.wait()) return *status;
            if (stop_.stop_requested()) throw Cancelled();
        }
    }

    /// Whether a process that the program forked, and did not wait for, was given up on.
    [[nodiscard]] bool has_left_process() const { return has_left_process_; }

private:
    size_t progress(std::optional<size_t> moved) {
        if (stop_.stop_requested()) throw Cancelled();
        if (!moved) throw Closed();
        // The forks that outlive the program are served for as long as they keep calling.
        if (*moved > 0 || !child_.status()) last_heard_ = Clock::now();
        has_left_process_ |= seconds_since(last_heard_) > limits::orphan_seconds;
        if (has_left_process_) throw Closed();
        return *moved;
    }

    platform::Child child_;
    std::stop_token stop_;
    Clock::time_point last_heard_ = Clock::now();
    bool has_left_process_ = false;
};

/// An array of the host's has the type of the device's that it is copied to or from.
void spread_types(ProgramTrace& trace) {
    for (const HostStep& step : trace.steps) {
        if (step.call.kind != HostCall::Kind::copy || step.uses.size() != 2) continue;
        std::optional<Scalar>& one = trace.arrays[step.uses[0].array].type;
        std::optional<Scalar>& other = trace.arrays[step.uses[1].array].type;
        if (!one) one = other;
        if (!other) other = one;
    }
}

/// For the arrays that no kernel has been given.
void read_declared_types(ProgramTrace& trace, const ProgramSource& source) {
    if (std::ranges::all_of(trace.arrays, [](const ProgramArray& array) { return array.type.has_value(); })) return;
    std::string text;
    for (const ProgramSource::File& file : source.files) text += file.text + "\n";
    auto declared = host::declared_types(text);
    for (ProgramArray& array : trace.arrays) {
        if (!array.type) array.type = declared[array.name];
    }
    spread_types(trace);
}

/// What the host does before its first launch, copy or wait stays off the time line.
void start_time_line(ProgramTrace& trace) {
    const auto first = std::ranges::find_if(
        trace.steps, [](const HostStep& step) { return step.on_host && step.call.kind != HostCall::Kind::print; });
    const double origin = first == trace.steps.end() ? 0 : first->on_host.value_or(TimeSpan{}).start;
    for (HostStep& step : trace.steps) {
        for (std::optional<TimeSpan>* span : {&step.on_host, &step.on_device}) {
            if (*span) *span = TimeSpan{std::max(0.0, (*span)->start - origin), std::max(0.0, (*span)->end - origin)};
        }
    }
}

SystemError failure_to_start(const std::string& name, int status, const std::string& output) {
    const Message cause = output.empty() ? tr("It ended with status {}. Its global arrays may be too large for this "
                                              "machine's limit on memory.",
                                              status)
                                         : Message(abridged(std::string(trimmed(output)), 600));
    return SystemError{tr("{} was compiled, but could not start, so nothing was checked:\n{}", name, cause)};
}

void report_stop(ProgramTrace& trace, const Message& why, const Message& fix) {
    trace.note_unchecked(tr("the rest of the program did not run"));
    if (why.empty()) return;
    const HostCall last = trace.steps.empty() ? HostCall{} : trace.steps.back().call;
    const Message after =
        last.line == 0 ? ""
                       : " " + tr("Its last call was {} on {}.", last.function, trace.name_of({last.file, last.line}));
    trace.findings.push_back({.kind = FindingKind::stopped,
                              .line = {last.file, last.line},
                              .message = tr("The program was stopped: {}.", why) + after,
                              .fix = fix,
                              .step = trace.steps.empty() ? std::nullopt : std::optional(trace.steps.size() - 1)});
}

}  // namespace

ProgramTrace run_program(Launcher& launcher, const ProgramSource& source, const BuiltProgram& built,
                         ProgramOptions options) {
    const std::stop_token cancel = options.runtime.stop;
    const Deadline deadline(cancel, std::chrono::seconds(options.seconds));
    options.runtime.stop = deadline.token();
    options.runtime.optimised = built.optimised;
    options.runtime.links_device_code = source.links_device_code;
    options.runtime.has_stream_per_thread = source.has_stream_per_thread;

    ProgramTrace trace;
    trace.origin = launcher.has_gpu() ? Message(launcher.device().name) : tr("emulator ({})", launcher.gpu_lack());
    OwnFiles files(source, trace);
    trace.has_sanitizer = built.has_sanitizer;
    trace.unchecked_functions = built.unchecked_functions;
    const std::string& name = source.files.front().name;
    std::optional<Server> server;
    u64 output_bytes = 0;
    std::string loader_output;
    const auto take_output = [&](std::string_view text, bool is_error) {
        output_bytes += text.size();
        if (output_bytes > limits::program_output_bytes)
            throw ProgramStopped(tr("it printed over {}", format_bytes(limits::program_output_bytes)),
                                 tr("Check that its loops end."));
        if (!server->has_started()) {
            loader_output += text;
            return;
        }
        server->runtime().host_printed(text);
        if (options.output) options.output(text, is_error);
    };
    options.arguments.insert(options.arguments.begin(), "./" + std::filesystem::path(name).stem().string());
    ChildChannel channel({.command = options.arguments,
                          .folder = options.folder,
                          .settings = {"ASAN_OPTIONS=", "UBSAN_OPTIONS="},
                          .input = options.input,
                          .has_socket = true,
                          .executable = built.executable},
                         take_output, deadline.token());
    RemoteHost program(channel, files);
    server.emplace(launcher, program, files, trace, options.runtime);

    std::optional<int> exit_status;
    try {
        server->serve();
        const int status = channel.exit_status();
        if (!server->has_started()) throw failure_to_start(name, status, loader_output);
        if (status == platform::signal_status + protocol::torn_call_signal)
            throw ProgramStopped(
                tr("one of its processes was killed in the middle of a call, which warplens cannot follow"),
                tr("End that process with SIGTERM, or wait for it."));
        if (channel.has_left_process())
            trace.note_unchecked(tr("a process that the program forked and did not wait for was ended"));
        if (platform::is_disk_full(options.folder.empty() ? "." : options.folder))
            trace.note_unchecked(tr("the disk is full, so any file that the program wrote may be cut short"));
        exit_status = status;
    } catch (const ProgramStopped& stopped) {
        report_stop(trace, stopped.message, stopped.fix);
    } catch (const Cancelled&) {
        const bool is_cancelled = cancel.stop_requested();
        report_stop(
            trace, is_cancelled ? tr("it was cancelled") : tr("it ran for over {}", counted(options.seconds, "second")),
            is_cancelled ? ""
                         : tr("Check that its loops end. If it really needs longer, try a smaller size, or raise "
                              "--time-limit."));
    }
    server->finish(exit_status);
    spread_types(trace);
    read_declared_types(trace, source);
    start_time_line(trace);
    add_compiler_warnings(built.log, files, trace);
    rank_findings(trace.findings);
    return trace;
}

}  // namespace warplens
