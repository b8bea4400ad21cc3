#pragma once

#include "backends/emulator/machine.h"
#include "model/sample/requests.h"

namespace warplens::model {

/// Runs single blocks of a launch in the emulator, and notes what each of their warps does.
///
/// A long loop is cut short. Its counter tells how many rounds were left, and the rounds that ran stand for those too.
/// What follows the loop then works on wrong values, which is harmless: the emulator drops a stray access.
class Recorder final : private Observer {
public:
    /// A loop is cut once a warp has spent about `loop_steps` steps in it.
    Recorder(const BoundLaunch& bound, const MachineCode& code, u64 loop_steps, const std::stop_token& stop);

    /// Throws InputError for a block that does not end, and Cancelled.
    BlockTrace record(u64 block);

private:
    /// Since a warp last entered a loop.
    struct LoopState {
        size_t first_visit = 0;
        u64 first_step = 0;
    };
    struct CounterState {
        size_t entry = 0;  ///< The LoopState::first_visit that the rest belongs to.
        u32 rounds = 0;
        i64 gap = 0;     ///< Between the two sides of the comparison.
        i64 stride = 0;  ///< By how much the last round narrowed that.
    };
    struct WarpState {
        u64 steps = 0;
        std::vector<LoopState> loops;
        std::vector<CounterState> counters;
        u64 ticks = 0;
    };
    /// A site tends to repeat one pattern of addresses, whose request then depends only on where in a line it starts.
    struct KnownRequest {
        u64 pattern = 0;
        u64 line = 0;  ///< Of its first lane.
        Request request;
    };

    void run_piece(const WarpAt& at, const Piece& piece);
    void enter(const WarpAt& at, u32 passage);
    void let_time_pass(const WarpAt& at, const emulator::Op& op, Row* registers);
    void count_round(const WarpAt& at, const emulator::Op& op, Row* registers);
    void accessed(const Access& access) override;
    void printed(ThreadId thread, std::string_view text) override;
    Request recall_request(const Access& access, const Site& site);
    /// Memory that the kernel may write is copied a piece at a time, when first touched. A sample touches little of it.
    void copy_touched(const Access& access);
    void finish_block();

    const BoundLaunch& bound_;
    const MachineCode& code_;
    u64 loop_steps_;
    emulator::Program program_;
    std::vector<Bytes> memory_;
    std::vector<std::vector<bool>> is_copied_;  ///< By region and piece. Empty for a region that needs no copy.
    emulator::Machine machine_;
    std::vector<const Site*> sites_;  ///< By op.
    std::unordered_map<u64, KnownRequest> known_;
    /// By counter. Once one warp has cut a loop, all do so in the same round, and so meet at the same barriers.
    std::vector<u32> most_rounds_;
    std::vector<WarpState> warps_;
    BlockTrace trace_;
};

}  // namespace warplens::model
