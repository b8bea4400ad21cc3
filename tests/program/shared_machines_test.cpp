// `warplens exec` on a university's machine, and what it says when a program did not run well.
#include <unistd.h>

#include <csignal>
#include <thread>

#include "support/exec.h"

namespace warplens::testing {
namespace {

namespace fs = std::filesystem;

using SharedMachine = Exec;
using Verdict = Exec;

constexpr const char* sound_program = R"(__global__ void k(int* p) { p[threadIdx.x] = 7; }
int main(int argc, char**) {
  int *device, host[4];
  cudaMalloc(&device, sizeof host);
  k<<<1, 4>>>(device);
  cudaMemcpy(host, device, sizeof host, cudaMemcpyDeviceToHost);
  printf("%d\n", host[3]);
  cudaFree(device);
  if (argc == 2) cudaFree(device);
  return argc == 3 ? 7 : 0;
})";

void expect_sound_run(const Finished& done) {
    EXPECT_EQ(std::pair(done.status, done.out), std::pair(0, std::string("7\n"))) << done.err;
}

void expect_no_all_clear(const Finished& done, int status, const std::string& words) {
    EXPECT_EQ(done.status, status);
    EXPECT_MENTIONS(done.err, words);
    EXPECT_EQ(done.err.find("No problems"), std::string::npos) << done.err;
}

bool comes_true(const std::function<bool()>& condition) {
    for (int tries = 0; tries < 6000 && !condition(); ++tries)
        std::this_thread::sleep_for(std::chrono::milliseconds(10));
    return condition();
}

bool is_sanitized() {
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
    return true;
#else
    return false;
#endif
}

TEST_F(Verdict, SaysWhatWasLookedAtAndNeverClearsAProgramThatFailed) {
    EXPECT_MENTIONS(exec(sound_program).err, "No problems found.\nChecked: its CUDA calls");
    EXPECT_EQ(report()["verdict"], "No problems found.");

    expect_no_all_clear(exec(sound_program, {"--", "a", "b"}), 1,
                        "The program failed, and the checks did not find the cause.");
    EXPECT_EQ(report()["exit"], 7);
    EXPECT_EQ(report()["findings"], Json::array());

    set_up_ = "exec >/dev/full";
    expect_no_all_clear(exec(sound_program), 1, "its output could not be written (No space left on device)");
    set_up_ = "exec >&-";
    expect_no_all_clear(exec(sound_program), 1, "its output could not be written");
    set_up_ = "";
    expect_no_all_clear(exec(R"(int main() { fputs("lost", fopen("/dev/full", "w")); })"), 1, "never reached its file");
    expect_no_all_clear(exec("#include <csignal>\nint main() { raise(SIGKILL); }"), 1, "ended by signal 9");
}

TEST_F(Verdict, ALongQueueHidesNoRace) {
    const std::string source = R"(__global__ void add(int* p, int apart) { p[threadIdx.x * apart] += 1; }
int main(int, char** argv) {
  const char kind = argv[1][0];
  int* p; cudaMallocManaged(&p, 128000); cudaMemset(p, 0, 128000);
  cudaStream_t streams[2]; for (auto& stream : streams) cudaStreamCreate(&stream);
  for (int i = 0; i < 1000; i++) add<<<1, 32, 0, streams[i % 2]>>>(p + (kind == 'c' ? i : 32 * i), kind == 'c' ? 1000 : 1);
  if (kind == 'r') add<<<1, 32, 0, streams[1]>>>(p, 1);
  if (kind == 'e') printf("%d", p[0]);
  cudaDeviceSynchronize(); cudaFree(p);
})";
    EXPECT_MENTIONS(exec(source, {"--", "sound"}).err, "No problems found.");
    expect_no_all_clear(exec(source, {"--", "race"}), 1, "main.cu:8: error: stream-race");
    expect_no_all_clear(exec(source, {"--", "early"}), 1, "main.cu:9: error: early-access");
    expect_no_all_clear(exec(source, {"--", "columns"}), 0, "so much work on p was queued");
}

TEST_F(Verdict, AProgramThatCannotStartSaysSo) {
    if (is_sanitized()) GTEST_SKIP() << "warplens itself needs the addresses";
    set_up_ = "ulimit -v 1500000";
    expect_no_all_clear(exec("char huge[1700000000];\nint main() { huge[5] = 1; }"), 2, "start");
    expect_no_all_clear(
        exec("int main() { static char most[900000000], *p; cudaMallocHost(&p, 700000000); return most[0]; }"), 1,
        "no room for 667.6 MiB more of its pinned or managed memory");
}

TEST_F(SharedMachine, UnderALimitOnMemoryItRunsWithoutTheSanitizerAndSaysSo) {
    if (is_sanitized()) GTEST_SKIP() << "warplens itself needs the addresses";
    for (const char* limit : {"ulimit -v 2000000", "ulimit -d 2000000"}) {
        set_up_ = limit;
        const Finished done = exec(sound_program);
        expect_sound_run(done);
        expect_no_all_clear(done, 0, "without AddressSanitizer. Overruns of the host's arrays");
        EXPECT_TRUE(report()["unchecked"].is_string());
    }
    EXPECT_MENTIONS(exec(sound_program, {"--", "again"}).err, "cudaFree on line 10 frees device again");
    set_up_ = "";
    EXPECT_MENTIONS(exec(sound_program).err, "No problems found.");
}

TEST_F(SharedMachine, NeedsNoCacheAndNoOrdinaryTemporaryFolder) {
    for (const char* set_up : {"export XDG_CACHE_HOME=/proc/none TMPDIR=$PWD/missing",
                               R"(export TMPDIR="$PWD/a b\$c'\"\`;" NVCC_APPEND_FLAGS=-DODD; mkdir "$TMPDIR")",
                               "export TMPDIR=tmp NVCC_APPEND_FLAGS='-arch=sm_90 -gencode arch=compute_80,code=sm_80' "
                               "NVCC_PREPEND_FLAGS='-ccbin /none --gpu-architecture native'"}) {
        set_up_ = set_up;
        expect_sound_run(exec(sound_program));
    }
}

TEST_F(SharedMachine, KeepsBuildsFromOtherUsersAndTrustsNoneOfTheirs) {
    set_up_ = "umask 0; export XDG_CACHE_HOME=$PWD/cache";
    const fs::path kept = scratch_ / "cache/warplens/programs";
    expect_sound_run(exec(sound_program));
    EXPECT_EQ(fs::status(kept).permissions(), fs::perms::owner_all);
    const std::vector<fs::path> builds{fs::directory_iterator(kept), fs::directory_iterator()};
    ASSERT_EQ(builds.size(), 2) << "the program and the stand-in";
    for (const fs::path& build : builds) {
        EXPECT_EQ(fs::status(build).permissions(), fs::perms::owner_read | fs::perms::owner_write);
        fs::resize_file(build, fs::file_size(build) / 2);
    }
    expect_sound_run(exec(sound_program));

    if (geteuid() != 0) return;  // Only root can give files away.
    const auto long_ago = fs::file_time_type::clock::now() - std::chrono::hours(1);
    for (const fs::path& build : builds) fs::last_write_time(build, long_ago);
    set_up_ += "; chown -R 12345 cache";
    expect_sound_run(exec(sound_program));
    for (const fs::path& build : builds) EXPECT_EQ(fs::last_write_time(build), long_ago) << "it was used, or replaced";
}

TEST_F(SharedMachine, KillingWarplensEndsEveryProcessOfTheProgram) {
    scratch_.write("main.cu", R"(#include <cstdio>
#include <cstdlib>
#include <unistd.h>
int main() {
  system("sleep 600 & echo $!");
  if (fork() == 0) setsid();
  printf("%d\n", getpid());
  while (true) pause();
})");
    Process running(command({"main.cu"}));
    ASSERT_TRUE(comes_true([&] { return std::ranges::count(running.out(), '\n') == 3; })) << running.err();
    running.signal(SIGKILL);
    const std::string ids = running.wait().out;
    for (const std::string_view id : split(trimmed(ids), '\n'))
        EXPECT_TRUE(comes_true([&] { return !is_alive(std::stoi(std::string(id))); })) << id;
}

TEST_F(SharedMachine, KillingItDuringACompileLeavesNothingAfterTheNextStart) {
    scratch_.write("main.cu", "int main() {}");
    scratch_.write("nvcc", "#!/bin/sh\nsleep 600 &\necho $! >\"$0.started\"\nwait\n");
    scratch_.write("tmp/warplens-backup/notes.txt", "The user's own.");
    set_up_ = "chmod +x nvcc; export WARPLENS_NVCC=$PWD/nvcc";
    Process running(command({"main.cu"}));
    const std::string started = scratch_ / "nvcc.started";
    ASSERT_TRUE(comes_true([&] { return fs::exists(started) && !fs::is_empty(started); })) << running.err();
    const auto folders_after_a_start = [&] {
        run_warplens({"lessons"}, {"TMPDIR=" + scratch_ / "tmp"});
        return std::distance(fs::directory_iterator(scratch_ / "tmp"), {});
    };
    EXPECT_EQ(folders_after_a_start(), 2) << "it is in use";

    running.signal(SIGKILL);
    running.wait();
    EXPECT_TRUE(comes_true([&] { return !is_alive(std::stoi(read_file(started))); }));
    EXPECT_EQ(folders_after_a_start(), 1);
    EXPECT_TRUE(fs::exists(scratch_ / "tmp/warplens-backup/notes.txt"));
}

}  // namespace
}  // namespace warplens::testing
