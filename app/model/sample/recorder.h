#pragma once

#include <unordered_map>

#include "backends/emulator/machine.h"
#include "model/sample/loop_skipper.h"
#include "model/sample/requests.h"

namespace warplens::model {

/// Runs single blocks of a launch in the emulator, and notes what each of their warps does.
class Recorder final : private Observer {
public:
    /// See LoopSkipper for `loop_steps`.
    Recorder(const BoundLaunch& bound, const MachineCode& code, u64 loop_steps, const std::stop_token& stop);

    /// Throws InputError for a block that does not end, and Cancelled.
    BlockTrace record(u64 block);

private:
    /// A site tends to repeat one pattern of addresses, whose request then depends only on where in a line it starts.
    struct KnownRequest {
        u64 pattern = 0;
        u64 line = 0;  ///< Of its first lane.
        Request request;
    };

    void run_piece(const WarpAt& at, const Piece& piece);
    void enter(const WarpAt& at, u32 passage);
    void let_time_pass(const WarpAt& at, const emulator::Op& op, Row* registers);
    void stopped(const WarpAt& at, StopCause cause, std::string_view detail) override;
    void accessed(const Access& access) override;
    void printed(ThreadId thread, std::string_view text) override;
    Request recall_request(const Access& access, const Site& site);
    /// Memory that the kernel may write is copied a piece at a time, when first touched. A sample touches little of it.
    void copy_touched(const Access& access);
    void finish_block();

    const BoundLaunch& bound_;
    const MachineCode& code_;
    LoopSkipper skipper_;
    emulator::Program program_;
    std::vector<Bytes> memory_;
    std::vector<std::vector<bool>> is_copied_;  ///< By region and piece. Empty for a region that needs no copy.
    emulator::Machine machine_;
    std::vector<const Site*> sites_;  ///< By op.
    std::unordered_map<u64, KnownRequest> known_;
    u64 earlier_size_ = 0;  ///< Of the traces so far.
    BlockTrace trace_;
};

}  // namespace warplens::model
