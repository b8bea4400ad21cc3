// The window's session, with no window.
#include "session/session.h"

#include <thread>

#include "formats/catalogue.h"
#include "support/launches.h"
#include "ui/views/view_table.h"

namespace warplens::testing {

namespace {

class NoScreen final : public Screen {
    MapTarget* lend_target() override { return nullptr; }
    void show(const RunResult& /*result*/) override {}
};

class Sessions : public ::testing::Test {
protected:
    void TearDown() override { use_language("en"); }

    void settle(const Document& document) {
        TimingWishes wishes;
        do {
            session.update(document, wishes);
            std::this_thread::sleep_for(std::chrono::milliseconds(5));
        } while (!session.is_settled());
    }

    /// Every text that the session keeps.
    std::vector<std::string> texts() {
        if (!session.error().empty()) return {session.error()};
        const DocumentResult& result = *session.shown();
        std::vector<std::string> all{ui::sentence_for(result), session.timed().value().timing.no_gpu_time};
        for (const Finding& finding : result.report.findings) all.insert(all.end(), {finding.message, finding.fix});
        for (const Message& note : result.resolved.notes) all.push_back(note);
        if (result.schedule) all.push_back(result.schedule->origin);
        if (!result.program) return all;
        all.push_back(result.program->origin);
        for (const HostStep& step : result.program->steps) all.push_back(step.note);
        return all;
    }

    Pipeline pipeline{BackendChoice::emulator};
    NoScreen screen;
    Session session{pipeline, screen, [] {}};
};

TEST_F(Sessions, AChangeOfLanguageRunsNothingAgain) {
    // More than a note lists by name.
    const char* many_host_functions =
        "void a() {}\nvoid b() {}\nvoid c() {}\nvoid d() {}\nvoid e() {}\nvoid f() {}\n"
        "__global__ void k(int* out) { out[threadIdx.x] = 1; }\n";
    std::vector<Document> documents{open_target(test_data("programs/book_dot.cu")),
                                    open_code({.file_name = "broken.cu", .text = "int x;"}),
                                    open_code({.file_name = "helpers.cu", .text = many_host_functions})};
    for (const char* id : {"vector-add", "host-device", "async-errors", "hardware", "stencil", "atomics"}) {
        for (const LessonStep& step : lesson_named(id)->steps) documents.push_back(open_step(lesson_named(id), step));
    }
    for (const Document& document : documents) {
        use_language("en");
        settle(document);
        const std::vector<std::string> english = texts();
        const u64 runs = pipeline.launcher().runs();

        use_language("ko");
        settle(document);
        const std::vector<std::string> switched = texts();
        EXPECT_EQ(pipeline.launcher().runs(), runs);
        EXPECT_NE(switched.front(), english.front());

        // The same as if it had run in Korean.
        settle(open_template());
        settle(document);
        EXPECT_GT(pipeline.launcher().runs(), runs);
        EXPECT_EQ(switched, texts());
    }
}

TEST_F(Sessions, GiveWhatTheCommandLineDoes) {
    const LessonPtr lesson = lesson_named("stencil");
    const Document document = open_variant(lesson, lesson->variant_named("no-barrier"));
    settle(document);
    const DocumentResult direct = pipeline.run(document);
    EXPECT_EQ(kinds_of(direct), (Kinds{"race", "wrong-result"}));
    EXPECT_EQ(kinds_of(*session.shown()), kinds_of(direct));
    EXPECT_EQ(ui::sentence_for(*session.shown()), ui::sentence_for(direct));
    expect_same_maps(session.shown()->maps, direct.maps);
}

}  // namespace

}  // namespace warplens::testing
