#pragma once

#include "backends/cuda/runtime_facts.h"
#include "backends/launcher.h"
#include "program/checks/check_budget.h"
#include "program/checks/data_flow.h"
#include "program/checks/host_faults.h"
#include "program/checks/pending_work.h"
#include "program/checks/short_grid.h"
#include "program/memory/launch_slices.h"
#include "program/runtime/device_code.h"
#include "program/runtime/kept_launches.h"
#include "program/runtime/launch_times.h"

namespace warplens {

struct RuntimeOptions {
    /// Gives the times, and with no GPU the device's properties.
    model::GpuPtr gpu = model::find_gpu("");
    /// Estimating a kernel compiles it again. Without this, that waits until the program first records an event.
    bool shows_times = false;
    std::optional<u64> max_steps;
    Schedule schedule;
    bool only_emulates = false;
    bool checks_all = false;    ///< However long that takes.
    std::optional<u8> garbage;  ///< Fills new device memory, which then counts as set.

    bool keeps_launches = false;      ///< With their data, to be opened later.
    std::optional<u64> memory_bytes;  ///< In place of the device's.
    std::stop_token stop;
};

/// A box of bytes: rows, in slices. A plain copy has one row.
struct Extent {
    u64 width = 0;
    u64 height = 1;
    u64 depth = 1;
};

/// Where a box starts, and the bytes from one row, and one slice, to the next.
struct BoxPlace {
    u64 address = 0;
    u64 pitch = 0;
    u64 slice = 0;
};

/// In the order of cudaMemcpyKind.
enum class CopyKind : u8 { host_to_host, host_to_device, device_to_host, device_to_device, by_address, invalid };

/// What a lesson's script adds to the estimate of a launch, and the least that it makes it take.
struct ScriptedTime {
    double extra_seconds = 0;
    double least_seconds = 0;
};

struct Queueing {
    u64 stream = 0;
    bool is_async = false;
};

/// The model of CUDA's runtime. It answers a program's calls as CUDA would, notes them in a ProgramTrace, and checks
/// them. Work is done when it is queued: Streams knows what CUDA would guarantee, and the checks hold a program to
/// that.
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
    CudaCode release(const CallSite& site, MemoryKind kind, u64 address);
    CudaCode reset(const CallSite& site);
    CudaCode find_variable(const CallSite& site, u64 host_address, u64& address, u64& bytes);
    /// Makes a module's variable managed memory, and returns its address.
    u64 manage_variable(u64 host_address);
    [[nodiscard]] MemoryKind kind_at(u64 address) const;
    [[nodiscard]] u64 memory_bytes() const { return options_.memory_bytes.value_or(facts_.device().memory_bytes); }
    [[nodiscard]] u64 free_bytes() const { return memory_bytes() - memory_.used_bytes(); }

    // Copies, in copy_calls.cpp.
    CudaCode copy(const CallSite& site, BoxPlace to, BoxPlace from, Extent size, CopyKind kind, Queueing queueing);
    CudaCode set(const CallSite& site, BoxPlace to, u8 byte, Extent size, Queueing queueing);

    // Launches, in launch_call.cpp.
    CudaCode launch(const CallSite& site, const ProgramKernel& kernel, const LaunchConfig& config,
                    const std::vector<SharedBytes>& arguments, u64 stream, ScriptedTime scripted = {});
    [[nodiscard]] const model::Gpu& gpu() const { return *options_.gpu; }
    /// Of the launch that ran last.
    [[nodiscard]] const CheckReport& latest_report() const { return latest_report_; }

    // Streams, events and errors, in runtime.cpp. One that `only_asks` is always told that the work is done.
    CudaCode await_device(const CallSite& site);
    CudaCode await_stream(const CallSite& site, u64 stream, bool only_asks);
    CudaCode await_event(const CallSite& site, u64 event, bool only_asks);
    CudaCode record_event(const CallSite& site, u64 event, u64 stream);
    CudaCode order_stream(const CallSite& site, u64 stream, u64 event);
    CudaCode last_error(bool clears);
    /// For a call that the trace lists only if it fails. Returns `error`, unless a kernel has left one that sticks.
    CudaCode conclude(const CallSite& site, CudaCode error);

    // The program's own doings.
    /// A cudaEventElapsedTime comes before the host has waited for its events.
    void report_early_timing(const CallSite& site);
    /// Starts a step that is no call of CUDA's.
    void host_does(const CallSite& site, HostCall::Kind kind) { begin(site, kind); }
    /// Adds to that step. `name` is that of the array, if it is the host's own.
    void host_uses(u64 address, const std::string& name, ArrayUse::Kind kind, const ValueSample& values = {}) {
        note_use(array_of({.name = name, .allocation = memory_.near(address)}), kind, values);
    }
    void host_printed(std::string_view text);
    /// Returns whether the program may go on.
    bool host_faulted(const HostAccess& access, int signal, u64 stack_pointer);
    void host_overran(const HostAccess& access, const std::string& kind);
    void host_freed(const CallSite& site, u64 address);
    /// `exit_status` is absent for a program that was stopped.
    void finish(std::optional<int> exit_status);

    Streams& streams() { return streams_; }
    DeviceModules& modules() { return modules_; }
    FindingLog& log() { return log_; }
    [[nodiscard]] const gpu::DeviceFacts& facts() const { return facts_; }

private:
    /// A failed call whose cause no finding names.
    struct Failure {
        CallSite site;
        CudaCode error = CudaCode::success;
        std::optional<size_t> step;
        bool is_seen = false;
    };
    /// One end of a copy or a memset.
    struct End {
        BoxPlace place;
        std::string name;
        std::optional<AllocationId> allocation;
        Runs runs;  ///< In the allocation, or from the address of the host's memory.
        u64 usable_bytes = 0;
        u64 host_partner = 0;  ///< The address of the other end, if that is the host's own memory.
    };
    /// What a launch did. One that changed nothing would do the same again, so a timing loop runs it only once.
    struct Outcome {
        LaunchConfig config;
        std::shared_ptr<const RecordedLaunch> inputs;
        std::vector<SharedFootprint> footprints;
        std::string output;
        u64 accessed_bytes = 0;
        bool is_repeatable = false;
        CudaCode fault = CudaCode::success;
        std::optional<std::vector<u32>> sample;
    };
    /// A launch that got no checks, and is its kernel's latest.
    struct Skipped {
        CallSite site;
        LaunchSpec spec;
        u64 number = 0;
    };

    /// Starts a step. False when the call fails at once, with the error that sticks.
    bool begin(const CallSite& site, HostCall::Kind kind);
    HostStep& step() { return is_step_listed_ ? trace_.steps.back() : unlisted_step_; }
    CudaCode end(const CallSite& site, CudaCode error, bool is_explained = false);
    Stamp enqueue(u64 stream, double seconds);
    void add_work(const CallSite& site, Stamp stamp, const SharedFootprint& footprint,
                  PendingWork::Atomics atomics = {});
    /// Call when the host has waited: only now does it see results, output and faults.
    void after_wait(bool flushes_output);
    void note_use(u32 array, ArrayUse::Kind kind, const ValueSample& values = {}, u64 elements = 0);
    void report_failures(int exit_status);

    /// Each reports what is wrong with a copy or a memset, and returns the error.
    CudaCode locate(const CallSite& site, End& end, const Extent& size, bool must_be_device);
    CudaCode check_kind(const CallSite& site, const End& to, const End& from, CopyKind kind);
    void load(const End& from, std::span<u8> values, std::vector<u8>& set);
    void store(const CallSite& site, const End& to, Stamp stamp, std::span<const u8> values, std::span<const u8> set);
    u32 array_of(const End& end);

    [[nodiscard]] LaunchSpec spec_for(const ProgramKernel& kernel, const LaunchConfig& config,
                                      const std::vector<SharedBytes>& arguments,
                                      std::vector<Allocation> allocations) const;
    /// With all that the arguments lead to.
    LaunchSpec whole_spec_for(const ProgramKernel& kernel, const LaunchConfig& config,
                              const std::vector<SharedBytes>& arguments);
    CudaCode refuse_launch(const CallSite& site, const ProgramKernel& kernel, const LaunchSpec& spec,
                           const LaunchRefusal& refusal);
    /// Runs it, on slices of its arrays if they will do, unless it only repeats its kernel's last launch.
    Outcome& outcome_of(const CallSite& site, const ProgramKernel& kernel, const LaunchConfig& config,
                        const std::vector<SharedBytes>& arguments);
    /// Reports its findings, and stores its values.
    Outcome take_result(const CallSite& site, const ProgramKernel& kernel, RunResult result);
    RunResult run_checked(const LaunchPtr& launch, Coverage coverage);
    /// Only at the end is it known which launches were the last.
    void check_last_launches();
    double launch_seconds(const ProgramKernel& kernel, const Outcome& outcome);
    void note_launch(const CallSite& site, const ProgramKernel& kernel, const Outcome& outcome);

    Launcher& launcher_;
    Host& host_;
    ProgramTrace& trace_;
    RuntimeOptions options_;
    gpu::DeviceFacts facts_;
    ProgramMemory memory_{host_, trace_};
    DeviceModules modules_;
    Streams streams_;
    FindingLog log_{trace_, memory_};
    UnsetData unset_{host_, memory_, log_};
    DataFlow flow_{host_, memory_, unset_, log_};
    ShortGrids short_grids_{memory_, flow_, log_};
    PendingWork pending_{streams_, memory_, log_};
    LaunchSlices slices_{memory_};
    KeptLaunches kept_;
    LaunchTimes times_{launcher_, options_.gpu, options_.stop};
    CheckReport latest_report_;
    CheckBudget budget_{options_.checks_all};
    std::map<const ProgramKernel*, Skipped> skipped_;
    std::chrono::duration<double> check_time_left_ = std::chrono::seconds(limits::program_check_seconds);

    HostStep unlisted_step_;
    bool is_step_listed_ = false;
    bool is_flushing_ = false;
    u64 kept_output_bytes_ = 0;
    std::map<std::string, u32> host_arrays_;
    std::map<const ProgramKernel*, Outcome> latest_outcomes_;

    CudaCode last_error_ = CudaCode::success;
    CudaCode fault_ = CudaCode::success;   ///< A kernel's, of which the host learns when it next waits.
    CudaCode sticky_ = CudaCode::success;  ///< The same from then on.
    std::vector<Failure> failures_;
    std::string device_output_;  ///< What kernels have printed since the last flush.
    std::string assertion_output_;
    std::optional<ProgramFinding> lost_output_;  ///< If the program were to end now.
};

}  // namespace warplens
