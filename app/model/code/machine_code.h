#pragma once

#include "compiler/nvrtc/nvrtc.h"
#include "compiler/ptx/kernel.h"
#include "model/gpu.h"

namespace warplens::model {

constexpr u32 no_request = ~0U;
constexpr u32 no_passage = ~0U;

/// The numbers of the probes that stand for `nanosleep`, and for reading `clock` and `globaltimer`.
constexpr u32 sleep_probe = ~0U;
constexpr u32 clock_probe = ~1U;
constexpr u32 timer_probe = ~2U;

/// One machine instruction, as far as its timing goes. A slot stands for a register. Slot 0 is always ready.
struct Step {
    Unit unit = Unit::none;
    u32 out = 0;
    std::array<u32, 4> in{};
    u32 request = no_request;  ///< Of an access: its number among those of its passage. A spill has none.
    int line = 0;
};

/// Machine code that a warp issues from start to end, with no branch before its last step.
struct Passage {
    std::vector<Step> steps;
    u32 requests = 0;
    int pause_line = 0;  ///< Where it sleeps or reads a clock.

    /// Where ptxas unrolls the loop that this passage is: the passage that stands for so many rounds of it.
    u32 unrolled = 0;
    u32 rounds = 1;
    std::vector<u32> starts_loops;  ///< By Counter::loop, the loops that come right after it.
};

/// A basic block of the PTX, as counted for each lane that runs it.
struct Piece {
    u32 passage = no_passage;  ///< That it starts.
    u32 instructions = 0;
    u32 operations = 0;  ///< On the kernel's data.
    u32 float_operations = 0;
    u32 double_operations = 0;
    int line = 0;
};

/// A load, store or atomic of the kernel.
struct Site {
    u32 request = no_request;  ///< None where it costs nothing, or another site's wider load does its work.
    u32 bytes = 0;
    bool skips_l1 = false;
    bool is_slow = false;  ///< An atomic that L2 takes longer over: one on floats, or a compare-and-swap.
    bool is_compare_and_swap = false;
    bool is_swap_loop = false;  ///< In shared memory this atomic is a loop of compare-and-swap.
    bool merges_lanes = false;  ///< An atomic whose lanes are added up first, where they share an address.
};

/// A comparison of integers that can end a loop. It may tell how many rounds are left.
struct Counter {
    u32 loop = 0;
    u32 bytes = 0;
    u32 loops_inside = 0;  ///< How deep loops nest within this one.
    bool is_only_exit = false;
    std::vector<u32> registers;  ///< Those that the loop writes, which may step along with the counter.
};

/// What ptxas would make of an optimised kernel, and the PTX that tells which way each warp goes through it.
struct MachineCode {
    /// With a probe at the start of each piece, under the piece's number, and one after each counter, under the
    /// numbers that follow.
    ptx::Kernel probed;
    std::vector<Site> sites;  ///< In the order of `probed`.
    std::vector<Piece> pieces;
    std::vector<Passage> passages;
    std::vector<Counter> counters;
    u32 loops = 0;
    u32 slots = 0;
    RegisterUse use;  ///< From ptxas itself.
};

MachineCode machine_code_of(const ptx::Kernel& kernel, RegisterUse use, const Gpu& gpu);

}  // namespace warplens::model
