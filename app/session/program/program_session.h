#pragma once

#include "backends/launcher.h"
#include "base/clock.h"
#include "base/worker.h"
#include "program/checks/full_check.h"
#include "program/folded_calls.h"
#include "program/sources/program_source.h"
#include "program/speed_summary.h"
#include "session/document.h"

namespace warplens {

/// What the learner gives a program, as typed.
struct ProgramInput {
    std::string arguments;  ///< With spaces between them, and quotes round one that has spaces.
    std::string standard_input;
};

struct ProgramRun {
    ProgramTrace trace;
    FoldedCalls folded{trace};
    std::map<std::string, std::string> texts;  ///< Of the document's files as they were run, by name.
    std::vector<std::string> file_names;       ///< That name, for each of the trace's files.
    std::vector<TimedWork> timed_work = warplens::timed_work(trace);
    std::vector<ProgramAdvice> advice = advice_on(trace);
    Message origin_of_times = warplens::origin_of_times(trace);

    /// Whether every file is still as it was run. `typed` is the open one's text.
    [[nodiscard]] bool is_of(const Document& document, const std::string& typed) const;
};

/// Runs the learner's whole program on another thread. Nothing but `start` ever runs host code.
class ProgramSession {
public:
    ProgramSession(Launcher& launcher, const std::function<void()>& wake) : launcher_(launcher), worker_(wake) {}

    void start(const Document& document, const ProgramInput& input);
    /// The program's trace so far still comes.
    void cancel() { worker_.cancel(); }
    void forget();
    /// Returns whether a run, or the full check that follows a sampled one, has just ended.
    bool update();

    [[nodiscard]] bool is_running() const { return running_.valid(); }
    [[nodiscard]] bool is_checking() const { return checking_.valid(); }
    [[nodiscard]] bool is_compiling() const { return is_compiling_; }
    [[nodiscard]] double seconds_running() const { return seconds_since(started_at_); }
    /// Null while there is none. Then `error` may say why.
    [[nodiscard]] const ProgramRun* run() const { return run_.get(); }
    [[nodiscard]] const Message& error() const { return error_; }

private:
    Launcher& launcher_;
    std::unique_ptr<ProgramRun> run_;
    Message error_;
    std::future<std::unique_ptr<ProgramRun>> running_;
    std::future<FullCheck> checking_;
    std::optional<u64> max_steps_;
    Clock::time_point started_at_;
    std::atomic<bool> is_compiling_ = false;
    Worker worker_;
};

/// Where the learner's program finds its data. Empty for code that is in no folder, such as a scene's.
std::filesystem::path working_folder(const Document& document);

/// A document's code, with the headers that are in no folder, as a scene's and a notebook's are.
ProgramSource program_source_of(const Document& document);

/// That of the GPU whose properties a program sees, such as 90: the real one, or else the one to estimate for.
int capability_for(const Launcher& launcher, const model::Gpu& estimated);

/// Whether the learner's code has a main function, and so may be run as a whole.
bool is_whole_program(const Document& document);

/// Shows one of a program's launches in place of the document's own. It must have been kept.
void open_launch(Document& document, const ProgramTrace& trace, u32 launch);

}  // namespace warplens
