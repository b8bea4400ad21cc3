#pragma once

#include <functional>

#include "backends/emulator/warp.h"

namespace warplens::emulator {

/// Follows undefined values through registers and memory, until one decides a branch or an address, is printed, or is
/// stored in global memory. A value is undefined only if all of its bytes are.
class UndefinedValues {
public:
    /// Takes a region and the offset of a byte.
    using IsSet = std::function<bool(u32, u64)>;

    /// Without `watches_all`, global and shared memory count as written, which the prechecks then see to.
    /// `set_elsewhere`, which may be empty, knows what blocks that it does not see have written in global memory.
    UndefinedValues(const Program& program, const BoundLaunch& bound, bool watches_all, IsSet set_elsewhere,
                    const std::vector<Observer*>& observers);

    void start_block();
    void undefine(Warp& warp, const Op& op, Mask lanes);
    /// Before an op that some lanes execute, in a warp that has undefined values.
    void follow(const Warp& warp, const Op& op, Mask lanes);
    /// Before a branch with a guard, in such a warp.
    void decide(const Warp& warp, const Op& op, Mask lanes);
    /// After the access. Sets Access::unset.
    void accessed(Warp& warp, const Op& op, Access& access);
    /// Before the warp-level calls that `group` waits at are completed.
    void exchange(Warp& warp, Mask group);
    void printed(const WarpAt& at, u64 arguments, u64 bytes);

private:
    /// An index into `origins_`, or one of the two below.
    using Origin = u16;
    using Origins = std::array<Origin, warp_size>;
    static constexpr Origin untouched = 0;
    static constexpr Origin defined = 0xFFFF;

    struct Register {
        Mask undefined = 0;
        Origins origins;  ///< Of those lanes.
    };
    struct WarpState {
        std::vector<Mask> undefined;  ///< By slot. Empty until the warp first has such a value.
        std::vector<Origins> origins;
        Mask all_pieces_undefined = 0;  ///< So far, of the struct that it is storing.
    };
    struct Shadow {
        Bytes origins;  ///< One for each byte; in local memory, for each warp, byte and lane. Empty while all are set.
        bool starts_unset = false;
        bool holds_structs = false;
    };

    Origin origin_of(const Undefined& value);
    Origin unset_memory(const Access& access, i64 offset);
    [[nodiscard]] Mask undefined_in(const Warp& warp, Slot slot) const;
    void set(Warp& warp, Slot slot, Mask lanes, const Register& value);
    void use(const Warp& warp, const Op& op, Slot slot, Mask lanes, Use use);
    Register load(Access& access, u32 part);
    void store(const Access& access, u32 part, const Register& value);
    [[nodiscard]] Register value_in(const Warp& warp, Slot slot, Mask lanes) const;
    void store_result(const Warp& warp, const Op& op, const Access& access);
    void update_atomically(Warp& warp, const Op& op, Access& access);
    void report(const WarpAt& at, const Register& value, Use use);

    const Program& program_;
    const BoundLaunch& bound_;
    IsSet set_elsewhere_;
    const std::vector<Observer*>& observers_;
    std::vector<Undefined> origins_{1};
    std::map<Undefined, Origin> known_origins_;
    std::vector<WarpState> warps_;
    std::vector<Shadow> shadows_;
};

}  // namespace warplens::emulator
