#pragma once

#include "analysis/checks/kernel_checks.h"

namespace warplens {

/// All extern __shared__ arrays start at one address. This finds a value that is stored through one of their names,
/// overwritten through another before anything has read it, and then looked for under the first.
class ExternArraysCheck final : public KernelCheck {
public:
    explicit ExternArraysCheck(const BoundLaunch& bound) : bound_(bound), cells_(bound.launch().shared_bytes) {}

    [[nodiscard]] bool watches(const Region& region) const override { return region.is_dynamic; }
    void block_started(u32 block) override;
    void accessed(const Access& access) override;
    void merge(KernelCheck& other) override;
    void add_to(CheckReport& report) override;

private:
    struct Store {
        u8 array = 0;  ///< As Access::extern_array.
        int line = 0;
    };
    struct Cell {
        Store latest;
        Store lost;
        bool is_unread = false;
    };
    struct Example {
        ThreadAtLine reader;
        Cell cell;
        u32 region = 0;
    };

    void note(const Example& example);

    const BoundLaunch& bound_;
    std::vector<Cell> cells_;  ///< By the first byte of an access.
    std::optional<Example> first_;
    u64 count_ = 0;
    BlockSet blocks_;
};

}  // namespace warplens
