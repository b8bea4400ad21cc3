// Our stand-ins for the standard headers, against nvcc with the real ones.
#include <regex>

#include "base/files.h"
#include "compiler/source/device_code.h"
#include "support/launches.h"
#include "support/programs.h"

namespace warplens::testing {
namespace {

Words words(std::string_view text) {
    const std::vector<std::string_view> parts = split(text, ' ');
    return {parts.begin(), parts.end()};
}

/// Each uses the parameters that `source_of` declares.
Words table_of_calls() {
    Words calls = words(
        "std::numeric_limits<float>::max() std::numeric_limits<int>::min() std::numeric_limits<int>::digits "
        "std::is_same<uint64_t,size_t>::value std::is_integral_v<int> std::conditional_t<true,int64_t,int>(1) "
        "INT64_MAX "
        "UINT64_MAX INT64_MIN UINT64_C(1) SIZE_MAX SHRT_MIN CHAR_MAX INT8_MIN FLT_MAX DBL_EPSILON M_PI M_LOG2E "
        "INFINITY "
        "MAXFLOAT u_int8_t(1) offsetof(float2,y) "
        "NAN HUGE_VAL __linux__ __unix__ __x86_64__ uintptr_t(&i) std::size_t(1) std::uint64_t(1) square(i) "
        "fma(f,f,f) fma(d,d,d) fma(f,d,i) ldexp(f,i) std::frexp(d,&i) std::modf(f,&f) std::memset(&i,0,4)");
    const auto add = [&](const Words& spaces, const char* functions, const char* argument_lists) {
        for (const std::string& space : spaces) {
            for (const std::string& function : words(functions)) {
                for (const std::string& list : words(argument_lists))
                    calls.push_back(fmt::format("{}{}({})", space, function, list));
            }
        }
    };
    add({"", "std::"},
        "abs fabs sqrt cbrt exp exp2 expm1 log log2 log10 log1p sin cos tan asin acos atan sinh cosh tanh asinh erf "
        "erfc "
        "tgamma floor ceil round lround trunc rint lrint isnan isinf isfinite signbit sqrtf expf fabsf floorf",
        "f d i u l");
    add({"", "std::"}, "pow atan2 fmod fmin fmax hypot copysign min max powf fmaxf",
        "f,f d,d i,i f,d d,f f,i i,f d,i i,d u,i u,u l,l l,i z,z z,i c,c c,i f,u");
    add({""}, "rsqrt rsqrtf __expf __saturatef __popc __popcll __clz __ffs __brev", "f d i u l");
    add({""}, "atomicAdd atomicSub atomicMin atomicMax atomicExch atomicOr atomicInc",
        "&i,1 &u,1 &f,1 &d,1 &l,1 &z,1 &w,1 &c,1");
    add({""}, "atomicCAS", "&i,0,1 &u,0,1 &f,0,1 &z,0,1 &w,0,1");
    add({""}, "__shfl_sync __shfl_xor_sync", "1,i,0 1,f,0 1,d,0 1,l,0 1,z,0 1,w,0 1,c,0");
    add({""}, "__ldg", "&i &f &d &l &z &w &c");
    return calls;
}

constexpr int first_call_line = 9;

/// One call on each line. The name of each instance of `keep` holds the call's number and its type.
std::string source_of(const Words& calls, const std::set<int>& left_out) {
    std::string source =
        "#include <algorithm>\n#include <cfloat>\n#include <cmath>\n#include <cstdint>\n#include <type_traits>\n"
        "constexpr int square(int x) { return x * x; }\n"
        "template <int Line, class T> __device__ void keep(T) {}\n"
        "__global__ void k(float f, double d, int i, unsigned u, int64_t l, uint64_t z, unsigned long long w, unsigned "
        "char c) {\n";
    int line = first_call_line;
    for (const std::string& call : calls) {
        source += left_out.contains(line) ? "\n" : fmt::format("keep<{}>({});\n", line, call);
        ++line;
    }
    return source + "}\n";
}

std::map<int, std::string> found_by_line(const std::string& text, const char* pattern) {
    const std::regex wanted(pattern);
    std::map<int, std::string> found;
    for (const std::string_view part : split(text, '\n')) {
        const std::string line(part);
        if (std::smatch match; std::regex_search(line, match, wanted)) found[std::stoi(match.str(1))] = match.str(2);
    }
    return found;
}

std::map<int, std::string> types_in(const std::string& ptx) {
    return found_by_line(ptx, R"(\.func _Z4keepILi(\d+)E(\w+)EvT0_)");
}

/// The lines that we refuse or warn of. The compiler stops at 100 errors, so it is asked until none is left.
std::set<int> our_objections(const Words& calls, std::string& ptx) {
    std::set<int> lines;
    while (true) {
        try {
            const Code code{.file_name = "calls.cu", .text = source_of(calls, lines)};
            const Compiled compiled = compile(extract_device_code(code).code, Build::traced);
            for (const Diagnostic& warning : compiled.warnings) {
                if (warning.message.str().find("warplens:") != std::string::npos) lines.insert(warning.line);
            }
            ptx = compiled.ptx;
            return lines;
        } catch (const CompileError& error) {
            const size_t before = lines.size();
            for (const Diagnostic& diagnostic : *error.diagnostics) {
                if (diagnostic.is_error) lines.insert(diagnostic.line);
            }
            if (lines.size() == before) throw;
        }
    }
}

/// NVRTC has these built in, so no stand-in can replace them. docs/limits.md lists them.
bool is_known_difference(const std::string& call) {
    return std::regex_match(
        call,
        std::regex(
            R"((std::)?((isnan|isinf|isfinite|signbit)\([fd]\)|pow\(f,i\))|std::memset.*|std::copysign\((f,d|d,f)\))"));
}

TEST(LikeNvcc, WeCompileWhatItDoesWithTheSameTypesAndObjectToTheRest) {
    const Words calls = table_of_calls();
    const Scratch scratch;
    std::set<int> refused;
    const auto nvcc = [&] {
        return Process({"nvcc", "-G", "-ptx", "-w", "-Xcudafe", "--error_limit=9999",
                        scratch.write("calls.cu", source_of(calls, refused)), "-o", scratch / "calls.ptx"})
            .wait();
    };
    for (const auto& [line, word] : found_by_line(nvcc().err, R"(calls\.cu\((\d+)\): (error))")) refused.insert(line);
    const Finished second = nvcc();
    ASSERT_EQ(second.status, 0) << second.err;
    std::map<int, std::string> theirs = types_in(read_file(scratch / "calls.ptx"));
    ASSERT_GT(refused.size(), 100);
    ASSERT_EQ(theirs.size() + refused.size(), calls.size());

    std::string ptx;
    const std::set<int> objections = our_objections(calls, ptx);
    std::map<int, std::string> ours = types_in(ptx);
    std::string differences;
    for (int line = first_call_line; line < first_call_line + std::ssize(calls); ++line) {
        const std::string wanted = refused.contains(line) ? "refused" : theirs[line];
        const std::string got = objections.contains(line) ? "refused" : ours[line];
        if (got != wanted && !is_known_difference(calls[line - first_call_line]))
            differences += fmt::format("{}: {} for {}; ", calls[line - first_call_line], got, wanted);
    }
    EXPECT_EQ(differences, "");
}

std::vector<Diagnostic> warnings_for(const std::string& source) {
    return emulator_launcher().kernels().get({.file_name = "k.cu", .text = source}, Build::traced)->warnings;
}

TEST(LikeNvcc, WhatOnlyWeCompileGetsAWarningOnItsLine) {
    const std::vector<Diagnostic> warnings = warnings_for(R"(constexpr int square(int x) { return x * x; }
constexpr int side = square(4);
__global__ void k(uint64_t* total, int n) {
    atomicAdd(total, side);
    total[1] = std::min(n, 3);
    total[2] = square(n);
})");
    ASSERT_EQ(warnings.size(), 3);
    EXPECT_EQ(warnings[0].line, 4);
    EXPECT_MENTIONS(warnings[0].message, "Use unsigned long long");
    EXPECT_MENTIONS(warnings[1].message, "--expt-relaxed-constexpr");
    EXPECT_EQ(warnings[2].line, 6);
}

TEST(LikeNvcc, HostConstantsAreWarnedOfJustWhereItRefusesThem) {
    const Scratch scratch;
    const std::vector<std::array<std::string, 3>> cases{
        {"const float taps[2] = {1, 2};", "*p = taps[threadIdx.x]", "reads taps"},
        {"constexpr int sides[2] = {1, 2};", "constexpr int side = sides[1]; *p = side + sizeof sides", ""},
        {"__constant__ const float taps[2] = {1, 2};", "*p = taps[threadIdx.x]", ""}};
    for (const auto& [opening, statement, warned] : cases) {
        const std::string source =
            fmt::format("{}\n__global__ void k(float* p) {{ {}; }}\nint main() {{}}\n", opening, statement);
        const Finished nvcc = Process({"nvcc", "-c", scratch.write("k.cu", source), "-o", scratch / "k.o"}).wait();
        const std::vector<Diagnostic> warnings = warnings_for(source);
        EXPECT_EQ(nvcc.status != 0, !warned.empty()) << source;
        ASSERT_EQ(warnings.size(), warned.empty() ? 0 : 1) << source;
        for (const Diagnostic& warning : warnings) EXPECT_MENTIONS(warning.message, warned);
    }
}

TEST(LikeNvcc, TheToolkitsHeadersLeaveUint64AsLinuxHasIt) {
    EXPECT_TRUE(warnings_for(R"(#include <cooperative_groups.h>
#include <cuda/atomic>
#include <cuda/std/cstdint>
#include <curand_kernel.h>
#include <cuda_fp16.h>
__device__ int which(uint64_t) { return 1; }
__device__ int which(unsigned long long) { return 2; }
__global__ void k(size_t* p) { uint64_t* q = p; cuda::atomic_ref<cuda::std::uint64_t>(*q).fetch_add(which(*q)); })")
                    .empty());
}

TEST(Compiling, StopsAtItsTimeLimitInsideAMacro) {
    std::string source = "#define M0 1 +\n";
    for (int level = 1; level < 40; ++level) source += fmt::format("#define M{0} M{1} M{1}\n", level, level - 1);
    source += "__global__ void k(int* p) { *p = M39 1; }";
    EXPECT_MENTIONS(
        refusal_of([&] { compile({.file_name = "k.cu", .text = source}, Build::traced, std::chrono::seconds(1)); }),
        "a macro or a template that expands without bounds");
    EXPECT_TRUE(warnings_for("__global__ void after(int* p) { *p = 1; }").empty());
}

}  // namespace
}  // namespace warplens::testing
