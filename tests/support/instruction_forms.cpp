#include "support/instruction_forms.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <limits>

#include "base/text.h"

namespace warplens::testing {
namespace {

using Types = std::vector<std::string>;

Types words(std::string_view list) {
    Types found;
    for (const std::string_view word : split(list, ' ')) found.emplace_back(word);
    return found;
}

int width_of(const std::string& type) {
    return std::stoi(type.substr(1));
}

class Forms {
public:
    /// For each operation and type. In `signature`, the result comes first, T is the type and W is twice as wide.
    void add(std::string_view operations, std::string_view types, std::string_view signature,
             std::string_view code = "") {
        for (const std::string& operation : words(operations)) {
            for (const std::string& type : words(types)) {
                Types operands = words(signature);
                std::ranges::replace(operands, std::string("T"), type);
                if (signature.starts_with('W'))
                    std::ranges::replace(operands, std::string("W"), type[0] + std::to_string(2 * width_of(type)));
                const std::string name = fmt::format("{}.{}", operation, type);
                const std::string plain =
                    "{0} " + std::string("d, a, b, c, e").substr(0, 3 * operands.size() - 2) + ";";
                forms.push_back({name,
                                 fmt::format(fmt::runtime(code.empty() ? plain : std::string(code)), name, type),
                                 operands[0],
                                 {operands.begin() + 1, operands.end()},
                                 name.find("approx") != std::string::npos || name.find("full") != std::string::npos});
            }
        }
    }
    std::vector<Form> forms;
};

void add_integers(Forms& all) {
    const char* every = "u16 s16 u32 s32 u64 s64";
    all.add("add sub mul.lo mul.hi div rem min max", every, "T T T");
    all.add("mad.lo mad.hi sad", every, "T T T T");
    all.add("mul.wide", "u16 s16 u32 s32", "W T T");
    all.add("mad.wide", "u16 s16 u32 s32", "W T T W");
    all.add("abs neg", "s16 s32 s64", "T T");
    all.add("add.sat sub.sat", "s32", "T T T");
    all.add("mul24.lo mul24.hi", "u32 s32", "T T T");
    all.add("mad24.lo mad24.hi dp4a.u32 dp4a.s32 dp2a.lo.u32 dp2a.hi.s32", "u32 s32", "T T T T");
    all.add("vabsdiff4.u32.u32", "u32 u32.add", "u32 u32 u32 u32");
    all.add("addc", "u32 u64", "T T T T", "add.cc.{1} d, a, b; addc.cc.{1} d, b, c; {0} d, d, d;");
    all.add("subc", "u32 u64", "T T T T", "sub.cc.{1} d, a, b; subc.cc.{1} d, b, c; {0} d, d, a;");
    all.add("madc.hi", "u32 u64", "T T T T", "mad.lo.cc.{1} d, a, b, c; madc.lo.cc.{1} d, a, c, d; {0} d, a, b, d;");
}

void add_bits(Forms& all) {
    all.add("and or xor", "b16 b32 b64 pred", "T T T");
    all.add("not mov", "b16 b32 b64 pred", "T T");
    all.add("cnot", "b16 b32 b64", "T T");
    all.add("shl", "b16 b32 b64", "T T count");
    all.add("shr", "b32 u16 s16 u32 s32 u64 s64", "T T count");
    all.add("popc clz", "b32 b64", "u32 T");
    all.add("brev", "b32 b64", "T T");
    all.add("bfind bfind.shiftamt", "u32 s32 u64 s64", "u32 T");
    all.add("bfe", "u32 s32 u64 s64", "T T count count");
    all.add("bfi", "b32 b64", "T T T count count");
    all.add("bmsk.wrap bmsk.clamp", "b32", "T count count");
    all.add("szext.wrap szext.clamp", "u32 s32", "T T count");
    all.add("fns", "b32", "T T count count", "and.b32 b, b, 31; and.b32 c, c, 15; sub.s32 c, c, 7; {0} d, a, b, c;");
    all.add("prmt", "b32", "T T T T");
    all.add("shf.l.wrap shf.l.clamp shf.r.wrap shf.r.clamp", "b32", "T T T count");
    all.add("lop3", "b32", "T T T T", "{0} d, a, b, c, 0xB4;");
    all.add("pack", "b64", "T u32 u32", "mov.b64 d, {{a, b}}; mov.b64 {{b, a}}, d; mov.b64 d, {{a, b}};");
    all.add("selp", "b16 b32 b64 f32 f64", "T T T pred");
}

void add_floats(Forms& all) {
    all.add(
        "add.rn add.rz add.rm add.rp sub.rn mul.rn mul.rz mul.rm mul.rp div.rn div.rz div.rm div.rp min max copysign",
        "f32 f64", "T T T");
    all.add("fma.rn fma.rz fma.rm fma.rp mad.rn", "f32 f64", "T T T T");
    all.add(
        "abs neg sqrt.rn sqrt.rz sqrt.rm sqrt.rp rcp.rn rcp.rz rcp.rm rcp.rp rsqrt.approx rsqrt.approx.ftz "
        "rcp.approx.ftz",
        "f32 f64", "T T");
    all.add("add.rn.ftz add.rn.sat mul.rn.ftz min.ftz div.approx div.approx.ftz div.full", "f32", "T T T");
    all.add("ex2.approx ex2.approx.ftz lg2.approx sin.approx cos.approx tanh.approx sqrt.approx", "f32", "T T");
    all.add("setp.eq setp.ne setp.lt setp.le setp.gt setp.ge", "u16 s16 u32 s32 u64 s64 f32 f64", "pred T T");
    all.add("setp.lo setp.ls setp.hi setp.hs", "u32", "pred T T");
    all.add("setp.equ setp.neu setp.ltu setp.leu setp.gtu setp.geu setp.num setp.nan", "f32 f64", "pred T T");
    all.add("setp.lt.and setp.lt.or setp.lt.xor", "s32", "pred T T pred", ".reg .pred p; {0} p|d, a, b, !c;");
    all.add("set.lt.u32 set.ge.f32", "s32 f32", "u32 T T");
    all.add("testp.finite testp.infinite testp.number testp.notanumber testp.normal testp.subnormal", "f32 f64",
            "pred T");
}

void add_conversions(Forms& all) {
    const char* integers = "u8 s8 u16 s16 u32 s32 u64 s64";
    for (const std::string& to : words(integers)) {
        all.add("cvt." + to, integers, to + " T");
        all.add(fmt::format("cvt.rni.{0} cvt.rzi.{0} cvt.rmi.{0} cvt.rpi.{0}", to), "f32 f64", to + " T");
        if (width_of(to) < 64) all.add("cvt.sat." + to, "u64 s64", to + " T");
    }
    for (const std::string& to : words("f32 f64")) {
        all.add(fmt::format("cvt.rn.{0} cvt.rz.{0} cvt.rm.{0} cvt.rp.{0}", to), integers, to + " T");
        all.add(fmt::format("cvt.rni.{0} cvt.rzi.{0} cvt.rmi.{0} cvt.rpi.{0} cvt.sat.{0}", to), to, "T T");
    }
    all.add("cvt.rn.f32 cvt.rz.f32 cvt.rm.f32 cvt.rp.f32", "f64", "f32 T");
    all.add("cvt.f64 cvt.ftz.f64", "f32", "f64 T");
}

void add_memory_and_warps(Forms& all) {
    const char* after_atomic = "st.{1} [%5], a; {0} d, [%5], b; ld.{1} d, [%5];";
    all.add("ld", "u8 s8 u16 s16 u32 s32", "u64 u64", "st.u64 [%5], a; {0} d, [%5];");
    all.add("st", "u8 u16 u32", "u64 u64 u64", "st.u64 [%5], a; {0} [%5], b; ld.u64 d, [%5];");
    all.add("atom.add", "u32 s32 u64 f32 f64", "T T T", after_atomic);
    all.add("atom.min atom.max", "u32 s32 u64 s64", "T T T", after_atomic);
    all.add("atom.inc atom.dec", "u32", "T T T", after_atomic);
    all.add("atom.and atom.or atom.xor atom.exch", "b32 b64", "T T T", after_atomic);
    all.add("atom.cas", "b16 b32 b64", "T T T T",
            "st.{1} [%5], a; {0} d, [%5], b, c; ld.{1} a, [%5]; xor.{1} d, d, a;");
    all.add("red.add", "u32", "T T T", "st.{1} [%5], a; {0} [%5], b; ld.{1} d, [%5];");
    all.add("shfl.sync.up shfl.sync.down shfl.sync.bfly shfl.sync.idx", "b32", "T T count count",
            ".reg .pred p; mov.u32 d, %%laneid; add.u32 a, a, d; mad.lo.u32 c, c, 2048, c; {0} d|p, a, b, c, -1; @p "
            "not.b32 d, d;");
    all.add("vote.sync.all vote.sync.any vote.sync.uni", "pred", "pred count count",
            ".reg .pred p; setp.lt.u32 p, b, 9; {0} d, p, -1;");
    all.add("vote.sync.ballot", "b32", "T pred", "{0} d, a, -1;");
    all.add("match.any.sync match.all.sync", "b32 b64", "u32 T", "{0} d, a, -1;");
    all.add("bar.red.popc", "u32", "T pred", "{0} d, 0, a;");
    all.add("bar.red.and bar.red.or", "pred", "T T", "{0} d, 0, a;");
    all.add("lanemask", "eq lt le gt ge", "u32 u32", "mov.u32 d, %%lanemask_{1};");
    all.add("activemask", "b32", "T T", "bar.warp.sync -1; {0} d;");
}

template <class T>
T real_edge(size_t index, bool tame) {
    using Limits = std::numeric_limits<T>;
    const std::array<T, 16> edges{0,
                                  -T{0},
                                  1,
                                  T{-1.5},
                                  T{2.5},
                                  static_cast<T>(0.1),
                                  static_cast<T>(-1.0 / 3),
                                  Limits::infinity(),
                                  -Limits::infinity(),
                                  Limits::quiet_NaN(),
                                  Limits::denorm_min(),
                                  -Limits::min(),
                                  Limits::max(),
                                  T{2147483648.0},
                                  static_cast<T>(-9.3e18),
                                  T{255.5}};
    // Approximations promise nothing for extreme finite values.
    return tame && index >= 10 ? static_cast<T>(index) / 7 : edges.at(index);
}

}  // namespace

std::vector<Form> instruction_forms() {
    Forms all;
    for (const auto add : {add_integers, add_bits, add_floats, add_conversions, add_memory_and_warps}) add(all);
    return all.forms;
}

u64 trial_input(const Form& form, size_t input, u32 trial) {
    // The first two inputs take every pair of the 16 edge values, and the others vary along with them.
    const size_t index =
        std::array{trial, trial / 16, trial * 7 + trial / 16 * 3, trial * 5 + trial / 16}.at(input) % 16;
    const std::string& type = form.inputs[input];
    if (type == "pred") return index % 2;
    if (type == "count") return std::array{0, 1, 2, 7, 8, 15, 16, 17, 24, 31, 32, 33, 63, 64, 65, 255}.at(index);
    if (type == "f32") return std::bit_cast<u32>(real_edge<float>(index, form.approximate));
    if (type == "f64") return std::bit_cast<u64>(real_edge<double>(index, form.approximate));
    const u64 top = u64{1} << (width_of(type) - 1);
    const std::array<u64, 16> edges{0,
                                    1,
                                    2,
                                    7,
                                    ~u64{0},
                                    ~u64{1},
                                    0 - u64{7},
                                    top,
                                    top - 1,
                                    top + 1,
                                    0xFF,
                                    0x8000,
                                    0x1000001,
                                    0x123456789ABCDEF0,
                                    0xFEDCBA9876543211,
                                    0x80000001};
    return edges.at(index) & (2 * top - 1);
}

}  // namespace warplens::testing
