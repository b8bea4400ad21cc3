// The shape of an array comes from how the kernel indexes it, whatever things are called.
#include "core/inputs/notation.h"
#include "support/launches.h"

namespace warplens::testing {
namespace {

struct Indexed {
    const char* name;
    const char* type;
    const char* body;
    const char* shape;
};

class RowLength : public ::testing::TestWithParam<Indexed> {};

TEST_P(RowLength, ComesFromTheIndex) {
    const Indexed& it = GetParam();
    const std::string source = fmt::format(R"(struct Size {{ int across, down; }};
__device__ int flat(int row, int column, int length) {{ return row * length + column; }}
__global__ void k({0}* a, int protocol, int arrows, Size size) {{
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x < 3 && y < 2) {{ {1} }}
}}
int main() {{ {0}* d; cudaMalloc(&d, 360 * sizeof({0})); Size size = {{9, 40}}; k<<<1, dim3(4, 4)>>>(d, 12, 30, size); }})",
                                           it.type, it.body);
    const ResolvedLaunch resolved =
        resolve_launch(open_code({.file_name = "own.cu", .text = source}), emulator_launcher(), Strictness::strict);
    EXPECT_EQ(split(format_argument(resolved.spec.arguments.at("a")), '=')[0], it.shape);
}

INSTANTIATE_TEST_SUITE_P(
    Guesses, RowLength,
    ::testing::Values(
        Indexed{"ByRows", "float", "a[y * arrows + x] = 1;", "f32[12,30]"},
        Indexed{"ByColumns", "float", "a[y + protocol * x] = 1;", "f32[30,12]"},
        Indexed{"ThroughAVariable", "float", "int at = y * arrows; at += x; a[at] = 1;", "f32[12,30]"},
        Indexed{"ThroughAFunction", "float", "a[flat(y, x, arrows)] = 1;", "f32[12,30]"},
        Indexed{"ByAConstant", "float", "a[y * 18 + x] = 1;", "f32[20,18]"},
        Indexed{"ByAStructsMember", "float", "a[y * size.across + x] = 1;", "f32[40,9]"},
        Indexed{"WithPadding", "float", "a[(y + 1) * (protocol + 3) + x] = 1;", "f32[24,15]"},
        Indexed{"DownAColumn", "float", "for (int e = 0; e < 3; e++) a[e * arrows + x] = 1;", "f32[12,30]"},
        Indexed{"ByAPitch", "float", "((float*)((char*)a + y * 5 * protocol))[x] = 1;", "f32[24,15]"},
        Indexed{"AsPixels", "unsigned char", "a[3 * (y * protocol + x) + 1] = 1;", "u8[10,12,3]"},
        Indexed{"ByHalfAnArgument", "float", "a[y * (arrows / 2) + x] = 1;", "f32[24,15]"},
        Indexed{"WithClamping", "float", "int r = y - 1; if (r < 0) r = 0; a[r * arrows + x] = 1;", "f32[12,30]"},
        Indexed{"ByShifting", "float", "a[(y << 3) | x] = 1;", "f32[45,8]"},
        Indexed{"ByDividing", "float", "int i = x + 4; a[i] = i / protocol + i % protocol;", "f32[30,12]"},
        Indexed{"AsFourGreyPixels", "unsigned char", "a[y * protocol + 4 * x] = 1;", "u8[30,12]"},
        Indexed{"Downsampled", "float", "a[2 * y * protocol + 2 * x] = 1;", "f32[30,12]"},
        Indexed{"OfEitherArray", "float", "__shared__ float s[64]; (arrows > 0 ? a : s)[y * arrows + x] = 1;",
                "f32[12,30]"},
        Indexed{"NotByAProduct", "float", "a[x] = protocol * arrows;", "f32[360]"},
        Indexed{"NotByAName", "float", "a[x] = protocol + arrows;", "f32[360]"},
        Indexed{"NotByAStrideAlone", "float", "a[x * protocol + 1] = 1;", "f32[360]"}),
    [](const auto& it) { return it.param.name; });

}  // namespace
}  // namespace warplens::testing
