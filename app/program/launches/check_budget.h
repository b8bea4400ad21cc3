#pragma once

#include <random>

#include "backends/backend.h"

namespace warplens {

/// Decides how much of each of a program's launches is checked. The same program always gets the same answers.
class CheckBudget {
public:
    // NOLINTNEXTLINE(bugprone-random-generator-seed): every run should pick the same launches.
    explicit CheckBudget(bool checks_all) : checks_all_(checks_all) {}

    /// Once the budget is spent, only the first launch of a kernel with each grid and block is checked, and a seeded
    /// few.
    Coverage coverage_for(const void* kernel, const LaunchConfig& launch) {
        constexpr u32 one_in = 16;
        if (checks_all_) return Coverage::all;
        const bool is_first = seen_.size() < most_seen && seen_.emplace(kernel, chevrons(launch)).second;
        if (spent_ <= limits::program_checked_requests) return Coverage::within_budget;
        return is_first || random_() % one_in == 0 ? Coverage::sample : Coverage::none;
    }
    void spend(u64 requests) { spent_ += requests; }

private:
    static constexpr size_t most_seen = 4096;

    bool checks_all_;
    u64 spent_ = 0;
    std::set<std::pair<const void*, std::string>> seen_;
    std::mt19937 random_;
};

}  // namespace warplens
