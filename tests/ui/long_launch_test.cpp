// The window while a launch is too long to check at once.
#include "support/driver.h"
#include "support/launches.h"

namespace warplens::testing {
namespace {

/// Block 333 races, and is in no sample.
constexpr const char* long_program = R"(__global__ void sum(const int* in, int* out) {
  __shared__ int s;
  int total = 0;
  for (int k = 0; k < 18000; k++) total += in[0];
  if (blockIdx.x == 333) s = threadIdx.x;
  out[blockIdx.x * 32 + threadIdx.x] = total;
}
int main() {
  int *in, *out; cudaMalloc(&in, 4); cudaMemset(in, 0, 4); cudaMallocManaged(&out, 128000);
  sum<<<1000, 32>>>(in, out); cudaDeviceSynchronize(); cudaFree(in); cudaFree(out);
})";

TEST(LongLaunchWindow, GivesItsPictureAndThenTheFullVerdict) {
    const Scratch scratch;
    Driver window(emulated({}), "1280x720");
    window.press("ctrl+o");
    window.place_of("file name");
    window.xdotool({"type", scratch.write("long.cu", long_program)});
    window.press("Return");
    EXPECT_TRUE(window.reads("out[0]", "0"));
    EXPECT_TRUE(window.shows("picture", "threads race on s"));

    window.click("run program");
    EXPECT_TRUE(window.shows("program", "Only a part was checked"));
    EXPECT_TRUE(window.shows("program", "lock 333"));
}

TEST(LongLaunchWindow, OverTheLimitsHasAVerdictAndNoPicture) {
    const Scratch scratch;
    Driver window(
        emulated({scratch.write("k.cu", "__global__ void k(char* p) { p[blockIdx.x * 1024 + threadIdx.x] = 1; }"),
                  "--grid", "70000", "--block", "1024", "--arg", "p=i8[71679999]"}),
        "1280x720");
    EXPECT_TRUE(window.shows("picture", "too large to draw"));
    EXPECT_TRUE(window.shows("picture", "1 access is out of bounds"));
    EXPECT_EQ(window.blemishes(), "");
}

}  // namespace
}  // namespace warplens::testing
