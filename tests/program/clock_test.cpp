// The program's clock. A Runtime with no process has no running time of its own, so only the model's times count here.
#include <random>
#include <regex>

#include "program/runtime/runtime.h"
#include "program/script/script_memory.h"
#include "support/exec.h"
#include "support/launches.h"

namespace warplens::testing {
namespace {

class StillHost : public ::testing::Test {
protected:
    static constexpr u64 large = u64{8} << 20;

    u64 allocate(MemoryKind kind) {
        BoxPlace place;
        runtime_.allocate({}, kind, {large, 0}, place);
        return place.address;
    }
    void queue_copy(u64 to, u64 from, u64 stream) {
        runtime_.copy({}, {to}, {from}, {large}, CopyKind::by_address, {stream, true});
    }
    double now() { return runtime_.streams().host_time(); }
    [[nodiscard]] double copy_seconds(bool to_host) const {
        return runtime_.gpu().seconds_to_copy(large, to_host, true);
    }

    ScriptMemory host_;
    ProgramTrace trace_{.files = {""}};
    Runtime runtime_{emulator_launcher(), host_, trace_, {}, {}};
    u64 one_ = runtime_.streams().create_stream(true);
    u64 other_ = runtime_.streams().create_stream(true);
    u64 pinned_ = allocate(MemoryKind::pinned);
    u64 device_ = allocate(MemoryKind::device);
};

TEST_F(StillHost, CopiesInOppositeDirectionsOverlap) {
    queue_copy(device_, pinned_, one_);
    queue_copy(allocate(MemoryKind::pinned), allocate(MemoryKind::device), other_);
    runtime_.await_device({});
    EXPECT_NEAR(now(), std::max(copy_seconds(false), copy_seconds(true)), 1e-5);
}

TEST_F(StillHost, CopiesInOneDirectionTakeTurns) {
    queue_copy(device_, pinned_, one_);
    queue_copy(allocate(MemoryKind::device), pinned_, other_);
    runtime_.await_device({});
    EXPECT_NEAR(now(), 2 * copy_seconds(false), 1e-5);
}

TEST_F(StillHost, WorkIsPendingUntilItsTimeHasCome) {
    queue_copy(device_, pinned_, one_);
    int polls = 0;
    while (runtime_.query_stream({}, one_) == CudaCode::not_ready) ++polls;
    EXPECT_GT(polls, 10);
    EXPECT_NEAR(now(), copy_seconds(false), 1e-5);
    EXPECT_EQ(runtime_.last_error(true), CudaCode::success);
    EXPECT_EQ(host_.protection_of(pinned_), Protection::open);
}

TEST_F(StillHost, WorkThatHappensToBeOverHasNotBeenWaitedFor) {
    queue_copy(pinned_, device_, one_);
    runtime_.host_arrives(0, 60);
    EXPECT_EQ(runtime_.query_stream({.is_checked = false}, one_), CudaCode::success);
    EXPECT_EQ(host_.protection_of(pinned_), Protection::closed);
}

TEST_F(StillHost, EventsSeeTheHostsOwnTime) {
    const u64 start = runtime_.streams().create_event(true);
    const u64 end = runtime_.streams().create_event(true);
    runtime_.record_event({}, start, 0);
    runtime_.host_arrives(0, 0.2);
    runtime_.record_event({}, end, 0);
    EXPECT_NEAR(runtime_.streams().seconds_between(start, end).value_or(0), 0.2, 1e-5);
}

TEST_F(StillHost, APendingMemsetDoesNotCrowdOutTheChecksOfALongQueue) {
    runtime_.set({}, {device_}, 0, {large}, {});
    for (u64 part = 0; part < 1000; ++part)
        runtime_.set({}, {device_ + 64 * part}, 1, {64}, {part % 2 == 0 ? one_ : other_, true});
    EXPECT_EQ(trace_.unchecked.str(), "");
}

TEST(Engine, NeverDoesTwoThingsAtOnceOrOneTooSoon) {
    std::mt19937 random(7);  // NOLINT(bugprone-random-generator-seed): a test must repeat.
    Engine engine;
    std::set<u64> busy;
    for (int booking = 0; booking < 300; ++booking) {
        const u64 ready = random() % 2000;
        const u64 length = 1 + random() % 9;
        u64 first_gap = ready;
        while (busy.lower_bound(first_gap) != busy.lower_bound(first_gap + length)) ++first_gap;
        ASSERT_EQ(engine.book(static_cast<double>(ready), static_cast<double>(length)), first_gap);
        for (u64 time = first_gap; time < first_gap + length; ++time) busy.insert(time);
    }
}

// On this made-up GPU a call takes so long that the host's own time does not count.
TEST_F(Exec, EveryTimerOfTheHostsSeesTheModelsTime) {
    scratch_.write("slow.json", std::regex_replace(model::as_text(*model::find_gpu("")),
                                                   std::regex(R"("launch_call_seconds": [^,\n]+)"),
                                                   R"("launch_call_seconds": 1000)"));
    const Finished done = exec(R"(#include <chrono>
#include <cstdio>
#include <ctime>
#include <omp.h>
#include <sys/time.h>
template <class Clock> double of() { return std::chrono::duration<double>(Clock::now().time_since_epoch()).count(); }
int main() {
  double (*timers[])() = {of<std::chrono::steady_clock>, of<std::chrono::system_clock>, omp_get_wtime,
    [] { timespec t; clock_gettime(CLOCK_MONOTONIC, &t); return 1.0 * t.tv_sec; },
    [] { timeval t; gettimeofday(&t, nullptr); return 1.0 * t.tv_sec; },
    [] { return 1.0 * clock() / CLOCKS_PER_SEC; }, [] { return 1.0 * time(nullptr); }};
  for (auto timer : timers) { double start = timer(); cudaDeviceSynchronize(); printf("%.0f ", (timer() - start) / 1000); }
})",
                               {"--gpu", "slow.json", "--backend", "emulator"});
    EXPECT_EQ(done.out, "1 1 1 1 1 1 1 ");
    EXPECT_MENTIONS(done.err, "The program's timers show them, plus the host's own time");
}

}  // namespace
}  // namespace warplens::testing
