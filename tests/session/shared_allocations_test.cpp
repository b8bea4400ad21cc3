// Programs that pass one allocation to several parameters.
#include "core/inputs/notation.h"
#include "formats/exports.h"
#include "support/launches.h"
#include "support/programs.h"

namespace warplens::testing {

namespace {

Document program(const std::string& body) {
    return open_code({.file_name = "own.cu", .text = R"(
struct Pair { const int* in; int* out; };
__global__ void k(const int* in, int* out) { int t = threadIdx.x; out[t] = in[7 - t]; }
__global__ void pair(Pair p) { int t = threadIdx.x; p.out[t] = p.in[7 - t]; }
__global__ void wide(int4* four, int* one) { one[0] = four[0].y; }
int main() {
    int h[16], *d, *e;
    for (int i = 0; i < 16; i++) h[i] = i;
    cudaMalloc(&d, sizeof(h));
    cudaMalloc(&e, sizeof(h));
    cudaMemcpy(d, h, sizeof(h), cudaMemcpyHostToDevice);
    cudaMemcpy(e, h, sizeof(h), cudaMemcpyHostToDevice);
    )" + body + "\n}\n"});
}

ON_EACH_BACKEND(SharedAllocations);

TEST_P(SharedAllocations, AreBoundAsTheProgramPassesThem) {
    struct Case {
        const char* body;
        const char* parameter;
        const char* argument;
        Kinds kinds;
    };
    for (const Case& it :
         std::vector<Case>{{"k<<<1, 8>>>(d, e);", "in", "i32[16]=iota", {}},
                           {"k<<<1, 8>>>(d, d);", "in", "@out", {"race"}},
                           {"int* same = d; k<<<1, 8>>>(same, d);", "in", "@out", {"race"}},
                           {"k<<<1, 8>>>(d + 8, d);", "in", "@out+8", {}},
                           {"k<<<1, 8>>>(d, &d[4]);", "in", "@out", {"race"}},
                           {"Pair p; p.in = d; p.out = d; pair<<<1, 8>>>(p);", "p.in", "@p.out", {"race"}},
                           {"wide<<<1, 1>>>((int4*)(d + 4), d);", "four", "@one+4", {}},
                           {"wide<<<1, 1>>>(reinterpret_cast<int4*>(d) + 2, d);", "four", "@one+8", {}},
                           {"wide<<<1, 1>>>((int4*)(d + 4), e);", "four", "i32[16]+4=iota", {}},
                           {"int* u; cudaMalloc(&u, size()); k<<<1, 8>>>(u, u + 8);", "out", "@in+8", {}},
                           {"int* u; cudaMalloc(&u, size()); k<<<1, 8>>>(u, u + 4);", "out", "@in+4", {"race"}},
                           {"if (rand()) e = d; k<<<1, 8>>>(d, e);", "in", "i32[16]=iota", {}},
                           {"if (rand()) e = d; k<<<1, 8>>>(e, e);", "in", "@out", {"race"}},
                           {"thrust::host_vector<int> v(8, 1); thrust::device_vector<int> a(8), b(8); a = v; b = v; "
                            "k<<<1, 8>>>(a.data(), b.data());",
                            "in",
                            "i32[8]=ones",
                            {}},
                           {"int* unknown = make_buffer(); k<<<1, 8>>>(unknown, unknown);", "in", "@out", {"race"}}}) {
        const DocumentResult result = pipeline().run(program(it.body));
        EXPECT_EQ(format_argument(result.resolved.spec.arguments.at(it.parameter)), it.argument) << it.body;
        EXPECT_EQ(kinds_of(result), it.kinds) << it.body;
    }
}

TEST(SharedAllocation, FollowsAGivenBufferOnlyWhereItFits) {
    const auto in_beside = [](const char* launch, const char* out) {
        Document document = program(launch);
        set_argument(document, "out", parse_argument(out));
        return format_argument(emulator_pipeline().run(document).resolved.spec.arguments.at("in"));
    };
    EXPECT_EQ(in_beside("k<<<1, 8>>>(d + 8, d + 8);", "i32[8]=iota"), "@out");
    EXPECT_EQ(in_beside("k<<<1, 8>>>(d, d + 8);", "i32[16]+8=zeros"), "@out");
    EXPECT_EQ(in_beside("k<<<1, 8>>>(d, d + 8);", "i32[16]=zeros"), "i32[16]=iota");
    EXPECT_EQ(in_beside("k<<<1, 8>>>(d + 8, d);", "i32[8]=zeros"), "i32[16]+8=iota");
}

TEST(SharedAllocation, SurvivesASceneAndAnExport) {
    const Scratch scratch;
    const DocumentResult result = emulator_pipeline().run(program("k<<<1, 8>>>(d + 8, d);"));
    EXPECT_EQ(values_of(result, "out").at(0), 15);
    EXPECT_MENTIONS(result.resolved.notes.back(), "in points into the same allocation as out");
    EXPECT_MENTIONS(export_program(result.bound()), "k<<<1, 8>>>(d_out + 8, d_out);");

    EXPECT_EQ(launch_line(emulator_pipeline().prepare(program("k<<<1, 8>>>(d, d + 8);")).bound()),
              "k<<<1, 8>>>(out, out + 8)");

    save_scene(scratch / "scene.toml", scene_of(pinned(result.document, result.resolved)));
    EXPECT_EQ(emulator_pipeline().run(open_target(scratch / "scene.toml")).resolved.spec.arguments,
              result.resolved.spec.arguments);
}

}  // namespace

}  // namespace warplens::testing
