#pragma once

#include "program/launches/launch_outcome.h"
#include "program/memory/footprint.h"
#include "program/runtime/device_code.h"
#include "program/runtime/streams.h"

namespace warplens {

class LibraryOperands;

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

struct CopyEnd {
    BoxPlace place;
    std::string name;
    std::optional<AllocationId> allocation;  ///< Absent for memory that CUDA did not allocate.
    bool is_on_host = false;                 ///< Pageable or pinned.
    Runs runs;                               ///< In the allocation, or else from the address.
    u64 usable_bytes = 0;                    ///< Of those, where there is no allocation.
    std::optional<u64> vector_bytes;         ///< If they pass the size of a std::vector: how many lie within it.
    std::optional<AllocationId> registered;  ///< If they all lie in memory that cudaHostRegister has pinned.

    [[nodiscard]] bool is_pageable() const { return !allocation && !registered; }
};

/// A memset is a copy with no source.
struct CopyCall {
    const CallSite& site;
    CopyEnd to;
    std::optional<CopyEnd> from;
    Extent size;
    CopyKind kind = CopyKind::by_address;
    int value = 0;  ///< That a memset is given. Only its lowest byte counts.
};

/// What is wrong with one end of a copy. CUDA does not notice `past_host_array`, and refuses the others.
enum class CopyFault : u8 { not_on_device, null, no_memory, freed, before_start, past_end, past_host_array };

/// A launch that has been computed, with its findings.
struct KernelRun {
    const CallSite& site;
    const ProgramKernel& kernel;
    const RunResult& result;
    const std::vector<SharedFootprint>& footprints;
    CudaCode fault = CudaCode::success;  ///< That a GPU would be left with.
};

/// What a launch, a copy or a memset does to one allocation, in its stream's own time.
struct QueuedWork {
    Stamp stamp;
    SourceLine line;
    std::string name;  ///< Of the kernel or the call.
    SharedFootprint footprint;
    bool shares_with_host = false;  ///< By atomics of system scope.
};

/// An access by the program's own host code.
struct HostAccess {
    SourceLine line;
    u64 address = 0;
    bool is_write = false;
    std::string array;       ///< As the line's text names it, if that is clear.
    SourceLine called_from;  ///< As in CallSite.
    bool in_library = false;
    bool uses_file = false;
    std::vector<CallSite> calls;  ///< Of CUDA's functions, on that line.
    u64 bytes = 1;
};

/// A Runtime tells these what happens. The checks of program/checks/ are such observers.
class RuntimeObserver {
public:
    virtual ~RuntimeObserver() = default;

    // Calls.
    virtual void called(const CallSite& /*site*/) {}
    /// For a failure that no other event tells of.
    virtual void call_failed(const CallSite& /*site*/, CudaCode /*error*/) {}
    /// The program asks for the last error, which is that.
    virtual void error_fetched(CudaCode /*error*/) {}
    /// Memory is given back by another function than its own. `id` is absent for the host's memory.
    virtual void freed_wrongly(const CallSite& /*site*/, std::optional<AllocationId> /*id*/, u64 /*address*/) {}
    /// A cudaEventElapsedTime comes before the host has waited for its events.
    virtual void timed_early(const CallSite& /*site*/) {}

    // Copies and memsets.
    /// Before the Runtime looks at these addresses.
    virtual void copy_will_use(u64 /*first*/, u64 /*end*/) {}
    virtual void copy_faulted(const CopyCall& /*copy*/, const CopyEnd& /*end*/, CopyFault /*fault*/) {}
    /// The destination still has its old contents.
    virtual void copied(const CopyCall& /*copy*/) {}

    // Launches.
    virtual void launch_refused(const CallSite& /*site*/, const LaunchRefusal& /*refusal*/,
                                const std::vector<Allocation>& /*given*/) {}
    /// Its results have not been stored yet.
    virtual void kernel_ran(const KernelRun& /*run*/) {}
    /// In place of that, for a launch that repeats an earlier one. Without LaunchOutcome::is_plain a repeat changes
    /// nothing, and has no event.
    virtual void kernel_repeated(const CallSite& /*site*/, const ProgramKernel& /*kernel*/,
                                 const LaunchOutcome& /*outcome*/) {}
    /// At the program's end, for a launch that got no checks when it ran. It has no footprints.
    virtual void kernel_checked_late(const KernelRun& /*run*/) {}
    /// Before its results are stored.
    virtual void library_called(const CallSite& /*site*/, const LibraryOperands& /*operands*/,
                                const std::vector<SharedFootprint>& /*footprints*/) {}
    /// For every launch that CUDA takes, and every call that a library carries out. `printer` is a kernel that prints.
    virtual void launched(const CallSite& /*site*/, const std::vector<SharedFootprint>& /*footprints*/,
                          const ProgramKernel* /*printer*/) {}
    /// What kernels have printed so far has reached the program's output.
    virtual void output_flushed() {}

    // Order.
    /// The two are in different streams, and nothing makes the later wait for the earlier.
    virtual void work_unordered(const QueuedWork& /*earlier*/, const QueuedWork& /*later*/) {}
    /// The host uses a byte of the work's allocation before it has waited for that work.
    virtual void touched_early(const HostAccess& /*access*/, const QueuedWork& /*work*/, u64 /*offset*/) {}

    // Host code.
    /// AddressSanitizer has caught an access, and `kind` is its word for it. The program goes on.
    virtual void host_overran(const HostAccess& /*access*/, const std::string& /*kind*/) {}
    virtual void host_crashed(const HostAccess& /*access*/, int /*signal*/, u64 /*stack_pointer*/) {}
    /// The program gives CUDA's memory to free or delete, which ends it.
    virtual void host_freed(const CallSite& /*site*/, u64 /*address*/) {}
    /// The program reads a clock, and `count` includes this reading. Of a run of readings, only the first two are told.
    virtual void clock_read(const CallSite& /*site*/, u64 /*count*/, bool /*is_launch_pending*/) {}
    /// Some of what the program wrote never reached its file.
    virtual void host_lost_output() {}
    /// `exit_status` is absent for a program that was stopped.
    virtual void finished(std::optional<int> /*exit_status*/) {}
};

/// They hear of each event in the order in which they were added.
class RuntimeObservers {
public:
    void add(RuntimeObserver& observer) { observers_.push_back(&observer); }

    template <class Event, class... Arguments>
    void notify(Event event, const Arguments&... arguments) const {
        for (RuntimeObserver* observer : observers_) (observer->*event)(arguments...);
    }

private:
    std::vector<RuntimeObserver*> observers_;
};

}  // namespace warplens
