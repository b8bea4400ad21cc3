#include "backends/emulator/warp.h"

namespace warplens::emulator {
namespace {

Mask lanes_equal_to(const Row& values, Mask group, u64 value) {
    Mask equal = 0;
    for (const u32 lane : Lanes{group}) equal |= values[lane] == value ? lane_bit(lane) : 0;
    return equal;
}

}  // namespace

std::optional<u32> shuffle_source(const Warp& warp, const Op& op, u32 lane) {
    const Collective kind = op.collective;
    const u64 clamp = warp.registers[op.in[2]][lane];
    const auto distance = static_cast<int>(warp.registers[op.in[1]][lane] & 31U);
    const auto segment = static_cast<u32>(clamp >> 8) & 31U;
    const auto first = static_cast<int>(lane & segment);
    const int bound = first | static_cast<int>(clamp & 31U & ~segment);
    int source = static_cast<int>(lane);
    if (kind == Collective::up) source -= distance;
    if (kind == Collective::down) source += distance;
    if (kind == Collective::butterfly) source ^= distance;
    if (kind == Collective::index) source = first | (distance & static_cast<int>(~segment));
    const bool in_range = kind == Collective::up ? source >= bound : source <= bound;
    return in_range ? std::optional(static_cast<u32>(source)) : std::nullopt;
}

Mask partners_of(const Warp& warp, const Program& program, u32 lane) {
    const auto named = static_cast<Mask>(warp.registers[program.ops[warp.pc[lane]].in[3]][lane]);
    return (named & warp.alive) | lane_bit(lane);
}

void complete_collective(Warp& warp, const Program& program, Mask group) {
    Row offered{};  // A lane that takes no part offers 0.
    for (const u32 lane : Lanes{group}) {
        const Op& op = program.ops[warp.pc[lane]];
        const u64 value = warp.registers[op.in[0]][lane];
        offered[lane] = op.type == Scalar::u64 ? value : static_cast<u32>(value);
    }
    const Mask votes = lanes_where(offered);

    for (const u32 lane : Lanes{group}) {
        const Op& op = program.ops[warp.pc[lane]++];
        u64 result = 0;
        bool flag = false;
        switch (op.collective) {
        case Collective::sync: break;
        case Collective::all: result = votes == group ? 1 : 0; break;
        case Collective::any: result = votes != 0 ? 1 : 0; break;
        case Collective::uniform: result = votes == 0 || votes == group ? 1 : 0; break;
        case Collective::ballot: result = votes; break;
        case Collective::match_any: result = lanes_equal_to(offered, group, offered[lane]); break;
        case Collective::match_all:
            flag = lanes_equal_to(offered, group, offered[lane]) == group;
            result = flag ? group : 0;
            break;
        default: {
            const std::optional<u32> source = shuffle_source(warp, op, lane);
            flag = source.has_value();
            result = offered[source.value_or(lane)];
        }
        }
        warp.registers[op.out[0]][lane] = result;
        warp.registers[op.out[1]][lane] = flag ? 1 : 0;
    }
    warp.at_collective &= ~group;
}

}  // namespace warplens::emulator
