// The table of views.
#include "support/launches.h"
#include "ui/views/view_table.h"

namespace warplens::testing {

namespace {

TEST(Views, EveryBuiltInVariantGetsTheViewThatItAsksFor) {
    std::set<std::string_view> used;
    for (const LessonPtr& lesson : built_in_lessons()) {
        for (size_t index = 0; index < lesson->variants.size(); ++index) {
            const DocumentResult result = emulator_pipeline().run(open_variant(lesson, index), {.checks = false});
            EXPECT_EQ(ui::view_for(result).id, lesson->variants[index].view) << lesson->id << " " << index;
            used.insert(ui::view_for(result).id);
        }
    }
    for (const LessonPtr& exercise : built_in_exercises()) {
        const std::string& view = exercise->variants[0].view;
        EXPECT_TRUE(view.empty() || ui::requested_view(open_variant(exercise, 0)).id == view) << exercise->id;
    }
    used.insert("matrix");
    EXPECT_EQ(used.size(), ui::view_names().size());
}

TEST(Views, GiveWayToTheShapeOfTheOutput) {
    for (const auto& [buffer, id] : {std::pair{"u8[4]", "arrays"}, {"u8[2,2]", "image"}, {"u8[2,2,2]", "matrix"}}) {
        Document document =
            open_code({.file_name = "k.cu", .text = "__global__ void k(unsigned char* p) { p[0] = 1; }"});
        set_argument(document, "p", kernel_spec("", {}, {}, {{"p", buffer}}).arguments.at("p"));
        EXPECT_EQ(ui::view_for(emulator_pipeline().run(document)).id, id);
    }
    Document refused = open_target("blur");
    set_block(refused, {64, 64});
    EXPECT_EQ(ui::view_for(emulator_pipeline().run(refused)).id, "image");
}

}  // namespace

}  // namespace warplens::testing
