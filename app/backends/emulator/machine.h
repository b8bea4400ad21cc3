#pragma once

#include <random>
#include <stop_token>

#include "backends/emulator/following/value_follower.h"
#include "backends/emulator/loop_watch.h"
#include "backends/emulator/memory.h"
#include "backends/emulator/runs/deferred_atomics.h"
#include "backends/emulator/undefined_values.h"
#include "backends/emulator/warp.h"

namespace warplens::emulator {

/// Lanes that run together, and the lowest place where other lanes of their warp wait to be joined.
struct Group {
    u32 pc = 0;
    Mask lanes = 0;
    u32 join_pc = 0;
};

struct OverBudget : std::runtime_error {
    OverBudget() : std::runtime_error("this launch is too long to check in full") {}
};

/// Runs blocks of a launch, one at a time, and tells the observers what happens.
class Machine {
public:
    Machine(const Program& program, const BoundLaunch& bound, std::vector<Bytes>& memory,
            std::vector<Observer*> observers, std::stop_token stop = {});

    /// Makes it tell of undefined values that are used. See UndefinedValues for the arguments.
    void follow_undefined_values(bool watches_all, UndefinedValues::IsSet set_elsewhere = {});
    /// For a program that is decoded for stepping. Some observer must need the data of every access.
    void follow_values(ValueFollower& follower) { follower_ = &follower; }
    /// Says that these are the only observers of accesses, which lets most of them take a shortcut.
    void tell_only(UsageRecorder& usage, MapRecorder* maps = nullptr) {
        only_observer_ = &usage;
        maps_ = maps;
    }
    void defer_atomics(DeferredAtomics& deferred) { deferred_ = &deferred; }
    /// Called at each `probe` instruction, whose number is the op's target. It may change the warp's registers.
    using Probe = std::function<void(const WarpAt& at, const Op& op, Row* registers)>;
    void set_probe(Probe probe) { probe_ = std::move(probe); }
    /// Makes `run_block` run so many blocks side by side in one warp. They must have no way to tell.
    void pack_blocks(u32 pack);

    /// The loads and stores that warps have made. Past the limit, `run_block` throws OverBudget.
    [[nodiscard]] u64 requests() const { return requests_; }
    void limit_requests(u64 most) { most_requests_ = most; }

    /// False when a thread hit the step limit, which ends the launch. Throws Cancelled.
    bool run_block(u32 block);

    /// Makes the running block end at its next loop iteration, as a step limit would but without a report.
    void halt() { halted_ = true; }
    /// Makes one of its warps exit from any long loop.
    void end_warp(u32 warp) { ended_warps_ |= lane_bit(warp); }

private:
    /// The observers of one region's accesses: those that need no data, and those that do.
    struct Watchers {
        std::vector<Observer*> before;
        std::vector<Observer*> after;
        bool is_changeable = false;
    };

    void set_thread_indices();
    void start_block(u32 block);
    Warp* next_warp();
    void run_warp(Warp& warp);
    [[nodiscard]] Group lowest_group(const Warp& warp) const;
    void run_group(Warp& warp, Group group);
    /// False when `lanes` leave their group.
    bool execute(Warp& warp, const Op& op, Mask lanes, u32 pc);
    /// False when `lanes` must give way to others.
    bool loop_back(Warp& warp, const Op& op, Mask lanes);
    /// After a jump back, runs the rounds of a counted loop in which nothing but its body can happen.
    void run_sure_rounds(Warp& warp, const Op& jump, Mask computing);
    /// Runs some of the next `rounds`, and returns how many. At least the last is left, which sets every register.
    u64 run_strided_rounds(Warp& warp, std::span<const Op> body, u64 rounds, Mask computing);
    void run_plainly(Warp& warp, const Op& op, Mask computing);
    [[nodiscard]] bool is_mapped(u32 region) const { return maps_ != nullptr && bound_.regions[region].is_buffer; }
    void access_memory(Warp& warp, const Op& op, Mask lanes, u32 pc);
    void access_and_tell(Warp& warp, const Op& op, Mask lanes, u32 pc);
    void check_integers(const Warp& warp, const Op& op, Mask lanes);
    void print(Warp& warp, const Op& op, Mask lanes);
    void join_collective(Warp& warp, const Op& op, Mask lanes, u32 pc);
    void finish_collective(Warp& warp, Mask group);
    bool complete_collectives(Warp& warp);
    bool free_stuck_lanes();
    bool release_barrier();

    template <class Event, class... Details>
    void notify(Event event, const Details&... details) {
        for (Observer* observer : observers_) (observer->*event)(details...);
    }

    const Program& program_;
    const BoundLaunch& bound_;
    Memory memory_;
    std::vector<Observer*> observers_;
    std::vector<Watchers> watchers_;  ///< By region.
    DeferredAtomics* deferred_ = nullptr;
    UsageRecorder* only_observer_ = nullptr;
    MapRecorder* maps_ = nullptr;  ///< Beside that one.
    ValueFollower* follower_ = nullptr;
    Probe probe_;
    u32 pack_ = 1;
    std::stop_token stop_;
    std::vector<Warp> warps_;
    std::vector<LoopWatch> loops_;  ///< By warp.
    std::optional<UndefinedValues> undefined_;
    Access access_;
    std::vector<StridedLoad> strided_;  ///< Those of the loop that is running.
    std::vector<const Op*> needed_;     ///< And its ops, without the indices and counters.
    std::minstd_rand random_;
    size_t turn_ = 0;
    u64 accesses_left_ = 0;  ///< Until a random schedule switches warps.
    u64 clock_ = 0;
    u64 requests_ = 0;
    u64 most_requests_ = ~u64{0};
    u64 changes_ = 0;  ///< How often memory may have changed.
    Mask ended_warps_ = 0;
    bool halted_ = false;
    bool barriers_vote_ = false;  ///< Some barrier also computes a value, as __syncthreads_count does.
};

}  // namespace warplens::emulator
