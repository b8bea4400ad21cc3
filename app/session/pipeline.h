#pragma once

#include "analysis/lineage/pattern.h"
#include "launch/trace/trace.h"
#include "session/resolve/resolved_launch.h"
#include "timing/timed_launch.h"

namespace warplens {

/// A RunResult, with the document that it came from and what else that document ran.
struct DocumentResult : RunResult {
    Document document;
    ResolvedLaunch resolved;
    std::optional<ProgramTrace> program;    ///< Of a lesson's host script.
    std::optional<BlockSchedule> schedule;  ///< For a lesson whose kernel notes where its blocks run.
    Pattern pattern = Pattern::other;       ///< Of the learner's own kernel, in a run without the checks.

    /// The compiler's, and those on formats that printf does not know.
    [[nodiscard]] std::vector<Diagnostic> warnings() const {
        std::vector<Diagnostic> all = bound().kernel->warnings;
        for (const auto& [line, message] : report.format_warnings) all.push_back({line, false, message});
        return all;
    }

    /// An error in the launch, or any problem in the host program.
    [[nodiscard]] bool has_errors() const {
        return has_error(report.findings) || (program && !program->problems.empty());
    }
};

struct RunOptions {
    Strictness strictness = Strictness::strict;
    bool checks = true;           ///< Without, the result comes sooner, and `check` completes its report.
    MapTarget* target = nullptr;  ///< Only without `checks`.
    std::stop_token stop;
    Coverage coverage = Coverage::all;
};

struct TimingChoice {
    bool large = false;  ///< At the lesson's size that fills a GPU, if it has one.
    CacheState cache = CacheState::warm;
    std::vector<Rival> against;
    bool keeps_grid = false;  ///< At the large size too, a grid that is not fitted stays the learner's.

    bool operator==(const TimingChoice&) const = default;
};

/// One block, run again in full detail.
struct Replay {
    Trace trace;
    std::vector<u64> compared_reads;  ///< The same block's global reads in each variant that the lesson compares.
    bool provisional = false;         ///< It ran alone, before the check could say whether earlier blocks matter.
};

/// The one way from a Document to its results. The command line calls it directly, and the window through a Session.
/// Threads may share it. Everything here throws InputError for what cannot be run, and Cancelled.
///
///     Document -> LaunchSpec -> BoundLaunch -> Backend -> RunResult
class Pipeline {
public:
    explicit Pipeline(BackendChoice choice) : launcher_(choice) {}

    Launcher& launcher() { return launcher_; }
    [[nodiscard]] const Launcher& launcher() const { return launcher_; }
    Profiler& profiler() { return profiler_; }
    /// `gpu` names the one to estimate for, as model::find_gpu takes it.
    [[nodiscard]] Hardware hardware(const std::string& gpu = {}) const;

    /// Goes as far as binding, and runs nothing: a result with no maps and no report.
    DocumentResult prepare(const Document& document, const RunOptions& options = {});
    /// Runs what `prepare` gave: the lesson's host script and block schedule if it has them, and then the launch.
    DocumentResult run(DocumentResult prepared, const RunOptions& options = {});
    DocumentResult run(const Document& document, const RunOptions& options = {}) {
        return run(prepare(document, options), options);
    }

    /// The times that need no run: the estimate, and any that were recorded.
    TimedLaunch estimate(const Document& document, const ResolvedLaunch& resolved, const TimingChoice& choice,
                         const std::stop_token& stop = {});

    /// These follow up a result. They do not look at its maps.
    CheckReport check(const DocumentResult& result, Coverage coverage, const std::stop_token& stop = {});
    TimedLaunch time(const DocumentResult& result, const TimingChoice& choice, const std::stop_token& stop = {});
    Replay replay(const DocumentResult& result, u32 block, const std::stop_token& stop = {});

private:
    TimedLaunch time_alone(const DocumentResult& result, const TimingChoice& choice, const std::stop_token& stop);

    Pattern pattern_in(const BoundLaunch& bound, const std::stop_token& stop);

    Launcher launcher_;
    Profiler profiler_{launcher_};
    /// By the kernel, its block, and its size where that is small.
    Cache<std::tuple<KernelPtr, u32, u64>, Pattern> patterns_{16};
};

/// The document at the size that `choice` asks for.
Document document_to_time(const Document& document, const TimingChoice& choice);

/// Earlier blocks run first if this one may read what they wrote. Until the check has told, only a few do.
bool replays_earlier_blocks(const RunResult& result, u32 block);

/// A copy for a follow-up on another thread, without the maps and the output, which may be large.
DocumentResult without_maps(const DocumentResult& result);

}  // namespace warplens
