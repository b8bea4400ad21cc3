#pragma once

#include "backends/cuda/runtime_facts.h"
#include "program/launches/kept_launches.h"
#include "program/launches/launch_runner.h"
#include "program/launches/launch_times.h"
#include "program/libraries/library_results.h"
#include "program/runtime/pending_work.h"

namespace warplens {

/// What a lesson's script adds to the estimate of a launch, and the least that it makes it take.
struct ScriptedTime {
    double extra_seconds = 0;
    double least_seconds = 0;
};

struct Queueing {
    u64 stream = 0;
    bool is_async = false;
};

/// The model of CUDA's runtime. It answers a program's calls as CUDA would, notes them in a ProgramTrace, and tells its
/// observers what happens. Work is done when it is queued, and Streams knows what CUDA would guarantee of its order.
///
///     runtime.allocate(site, MemoryKind::device, {bytes}, pointer);
///     runtime.copy(site, {pointer}, {on_host}, {bytes}, CopyKind::host_to_device, {});
///     runtime.finish(exit_status);
///
/// Any call may throw InputError for what warplens cannot run, ProgramStopped and Cancelled.
class Runtime {
public:
    Runtime(Launcher& launcher, Host& host, ProgramTrace& trace, FileFinder find_file, RuntimeOptions options);

    // Memory, in memory_calls.cpp.
    /// With a height, the rows are pitched.
    CudaCode allocate(const CallSite& site, MemoryKind kind, Extent size, BoxPlace& place);
    CudaCode release(const CallSite& site, MemoryKind kind, u64 address, bool is_async = false);
    CudaCode register_host(const CallSite& site, u64 address, u64 bytes);
    CudaCode unregister_host(const CallSite& site, u64 address);
    CudaCode reset(const CallSite& site);
    CudaCode find_variable(const CallSite& site, u64 host_address, u64& address, u64& bytes);
    /// Makes a module's variable managed memory, and returns its address.
    u64 manage_variable(u64 host_address);
    [[nodiscard]] MemoryKind kind_at(u64 address) const;
    [[nodiscard]] u64 memory_bytes() const { return options_.memory_bytes.value_or(facts_.device().memory_bytes); }
    [[nodiscard]] const std::stop_token& stop() const { return options_.stop; }
    [[nodiscard]] u64 free_bytes() const { return memory_bytes() - memory_.used_bytes(); }

    // Copies, in copy_calls.cpp.
    CudaCode copy(const CallSite& site, BoxPlace to, BoxPlace from, Extent size, CopyKind kind, Queueing queueing);
    CudaCode set(const CallSite& site, BoxPlace to, int value, Extent size, Queueing queueing);

    // Launches, in launch_call.cpp.
    CudaCode launch(const CallSite& site, const ProgramKernel& kernel, const LaunchConfig& config,
                    const std::vector<SharedBytes>& given, u64 stream, ScriptedTime scripted = {});
    /// `shared_bytes` are the launch's, beside the kernel's own.
    [[nodiscard]] u32 blocks_an_sm(const ProgramKernel& kernel, u32 threads, u64 shared_bytes) const;
    [[nodiscard]] const model::Gpu& gpu() const { return *options_.gpu; }

    // cuBLAS and cuRAND, in library_calls.cpp.
    CudaCode call_library(const CallSite& site, const LibraryCall& call);

    // Streams, events and errors, in runtime.cpp.
    CudaCode await_device(const CallSite& site);
    CudaCode await_stream(const CallSite& site, u64 stream, bool flushes_output = true);
    CudaCode await_event(const CallSite& site, u64 event, bool flushes_output = true);
    /// Work is pending until its time has come. A query that says "done" is a wait, if the program looks at the answer.
    CudaCode query_stream(const CallSite& site, u64 stream);
    CudaCode query_event(const CallSite& site, u64 event);
    CudaCode record_event(const CallSite& site, u64 event, u64 stream);
    CudaCode order_stream(const CallSite& site, u64 stream, u64 event);
    /// Gives an event that stands for the stream's work so far.
    CudaCode queue_host_function(const CallSite& site, u64 stream, u64& event);
    /// The function is about to run, and may tell the program so. From here on, that work counts as waited for.
    CudaCode start_host_function(u64 event, bool host_waits);
    CudaCode last_error(bool clears);
    /// For a call that the trace lists only if it fails. Returns `error`, unless a kernel has left one that sticks.
    CudaCode conclude(const CallSite& site, CudaCode error);

    // The program's own doings.
    /// Before each call: that thread of the host's makes it, so many seconds after the program started.
    void host_arrives(u64 thread, double seconds);
    /// `count` includes this reading.
    void host_reads_clock(const CallSite& site, u64 count);
    /// Starts a step that is no call of CUDA's.
    void host_does(const CallSite& site, HostCall::Kind kind) { begin(site, kind); }
    /// Adds to that step. `name` is that of the array, if it is the host's own.
    void host_uses(u64 address, const std::string& name, ArrayUse::Kind kind, const ValueSample& values = {}) {
        note_use(array_of({.name = name, .allocation = memory_.near(address)}), kind, values);
    }
    void host_printed(std::string_view text);
    /// Returns whether the program may go on.
    bool host_faulted(const HostAccess& access, int signal, u64 stack_pointer);
    /// A read of protected memory that sees the old values, and leaves it protected.
    void host_peeks(const HostAccess& access) { pending_.host_touches(memory_.near(access.address).value(), access); }
    void host_overran(const HostAccess& access, const std::string& kind);
    void host_freed(const CallSite& site, u64 address);
    /// `exit_status` is absent for a program that was stopped.
    void finish(std::optional<int> exit_status);

    Streams& streams() { return streams_; }
    DeviceModules& modules() { return modules_; }
    ProgramMemory& memory() { return memory_; }
    RuntimeObservers& observers() { return observers_; }
    [[nodiscard]] const gpu::DeviceFacts& facts() const { return facts_; }

private:
    /// Starts a step. False when the call fails at once, with the error that sticks.
    bool begin(const CallSite& site, HostCall::Kind kind);
    HostStep& step() { return is_step_listed_ ? trace_.steps.back() : unlisted_step_; }
    /// With `is_told` the observers have had an event of its own for that error.
    CudaCode end(const CallSite& site, CudaCode error, bool is_told = false);
    Stamp enqueue(u64 stream, Load load);
    /// The answer to a query that is no wait, about work that ends then.
    std::optional<CudaCode> poll(const CallSite& site, double end_time);
    void add_work(const CallSite& site, Stamp stamp, const SharedFootprint& footprint, bool shares_with_host = false);
    /// For work that has used the host's own bytes of registered memory, or has just stored them there.
    void add_registered_work(QueuedWork work);
    /// Call when the host has waited: only now does it see results, output and faults.
    void after_wait(bool flushes_output);
    void note_use(u32 array, ArrayUse::Kind kind, const ValueSample& values = {}, u64 elements = 0);
    /// Of a launch or a library's call.
    void note_uses(const Footprint& footprint);

    CopyEnd copy_end(BoxPlace place, std::string name, const Extent& size);
    [[nodiscard]] std::optional<CopyFault> fault_at(const CopyEnd& end) const;
    /// Tells the observers of any fault.
    [[nodiscard]] bool accepts(const CopyCall& copy) const;
    void load(const CopyEnd& from, std::span<u8> values, std::vector<u8>& set);
    void store(const CallSite& site, const CopyEnd& to, Stamp stamp, std::span<const u8> values,
               std::span<const u8> set);
    u32 array_of(const CopyEnd& end);

    CudaCode refuse_launch(const CallSite& site, const ProgramKernel& kernel, const LaunchSpec& spec,
                           const LaunchRefusal& refusal);
    /// A kernel knows registered memory by the address of its allocation.
    [[nodiscard]] std::vector<SharedBytes> with_device_addresses(const ptx::Kernel& kernel,
                                                                 std::vector<SharedBytes> arguments) const;
    void note_launch(const CallSite& site, const ProgramKernel& kernel, const LaunchOutcome& outcome);

    Launcher& launcher_;
    Host& host_;
    ProgramTrace& trace_;
    RuntimeOptions options_;
    gpu::DeviceFacts facts_;
    ProgramMemory memory_{host_, trace_};
    DeviceModules modules_;
    Streams streams_;
    RuntimeObservers observers_;
    PendingWork pending_{streams_, memory_, trace_, observers_};
    LaunchRunner runner_{launcher_, memory_, modules_, trace_, options_, observers_};
    KeptLaunches kept_;
    LibraryResults library_results_;
    LaunchTimes times_{launcher_, options_};

    HostStep unlisted_step_;
    bool is_step_listed_ = false;
    bool is_flushing_ = false;
    u64 kept_output_bytes_ = 0;
    std::map<std::string, u32> host_arrays_;

    std::optional<Stamp> latest_launch_;
    std::optional<double> polling_since_;
    u64 thread_ = 0;
    std::map<u64, CudaCode> last_errors_;  ///< By the host's thread.
    CudaCode fault_ = CudaCode::success;   ///< A kernel's, of which the host learns when it next waits.
    CudaCode sticky_ = CudaCode::success;  ///< The same from then on.
    std::string device_output_;            ///< What kernels have printed since the last flush.
    std::string assertion_output_;
};

}  // namespace warplens
