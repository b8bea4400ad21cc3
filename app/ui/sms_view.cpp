// Blocks on SMs over time: all SMs in small, and a few of them close up.
#include "lab/explain.h"
#include "ui/views.h"

namespace warplens::ui {
namespace {

struct Chart {
    Rect rect;
    u32 first_sm = 0;
    u32 sms = 1;
    float gap = 0;

    [[nodiscard]] Rect row(u32 sm) const {
        const float height = rect.height() / static_cast<float>(sms);
        return Rect::at(rect.min + ImVec2(0, height * static_cast<float>(sm - first_sm)), {rect.width(), height})
            .inset(0, gap);
    }
};

void draw_blocks(Frame& frame, const Chart& chart, bool hovered) {
    constexpr u32 most_drawn = 60'000;
    const Landings& landings = frame.shown.extras.landings.value();
    const Launch& launch = frame.launch();
    // An SM's height stands for all the warps that it can hold.
    const float share =
        std::min(static_cast<float>(launch.block_warps()) / static_cast<float>(landings.occupancy.most_warps),
                 1.0F / static_cast<float>(landings.slots));
    const auto x_of = [&](double time) {
        return chart.rect.min.x + chart.rect.width() * static_cast<float>(time / std::max(landings.end, 1e-3));
    };
    for (u32 block = 0; block < std::min<u64>({landings.blocks.size(), frame.blocks_shown, most_drawn}); ++block) {
        const Landing& landing = landings.blocks[block];
        if (landing.sm - chart.first_sm >= chart.sms) continue;
        const Rect row = chart.row(landing.sm);
        const float height = row.height() * share;
        const float bottom = row.max.y - height * static_cast<float>(landing.slot);
        const Rect box = Rect{{x_of(landing.start), bottom - height}, {x_of(landing.end), bottom}}.inset(
            px(1.5F), height > px(6) ? px(1) : 0);
        fill(box, frame.block_colour(block), height > px(10) ? 4 : 0);
        if (height > px(13)) {
            const std::string name = block_name(launch, block);
            const Style style{std::min(17.0F, height / px(1.3F)), colour::ink};
            if (text_size(name, style).x < box.width()) text(box.centre(), name, style, Align::centre);
        }
        if (chart.gap > 0 && frame.focus.thread && launch.block_of(*frame.focus.thread) == block)
            outline(box.inset(-1), colour::text, 2);
        if (chart.gap > 0 && box.contains(ImGui::GetMousePos()))
            frame.offer({.thread = block * launch.block_threads()}, hovered);
    }
}

}  // namespace

Footer sms_view(Frame& frame, Rect rect, const Gesture& gesture) {
    const Landings& landings = frame.shown.extras.landings.value();
    const Rect titles = rect.cut_top(px(30));
    const Rect axis = rect.cut_bottom(px(30));
    const Chart all{rect.cut_left(rect.width() * 0.24F), 0, landings.multiprocessors};
    const Rect names = rect.cut_left(px(84));
    // The camera's y is the first SM of the close-up.
    double& first = frame.state.camera.y;
    const u32 close = std::min(4U, all.sms);
    if (gesture.hovered && ImGui::IsMouseDown(ImGuiMouseButton_Left) && all.rect.contains(ImGui::GetMousePos()))
        first = (ImGui::GetMousePos().y - all.rect.min.y) / all.rect.height() * static_cast<float>(all.sms) -
                static_cast<float>(close) / 2;
    first = std::clamp<double>(first, 0, all.sms - close);
    const Chart few{rect, static_cast<u32>(first), close, px(5)};

    text(titles.left(), tr("All {} SMs", all.sms), note);
    text(titles.right(), landings.origin,
         fitted({15, landings.is_real ? colour::good : colour::amber}, landings.origin, few.rect.width()),
         Align::right);
    fill(all.rect, colour::well);
    draw_blocks(frame, all, gesture.hovered);
    outline(Rect{all.row(few.first_sm).min, all.row(few.first_sm + close - 1).max}.inset(-px(2)), colour::text, 2, 2);
    for (u32 sm = few.first_sm; sm < few.first_sm + close; ++sm) {
        fill(few.row(sm), colour::well, 5);
        text({names.max.x - px(10), few.row(sm).centre().y}, tr("SM {}", sm), body, Align::right);
    }
    draw_blocks(frame, few, gesture.hovered);
    text({few.rect.min.x, axis.centre().y}, "0", caption);
    text({few.rect.centre().x, axis.centre().y}, tr("time"), caption, Align::centre);
    text(axis.right(), format_seconds(landings.end * 1e-6), caption, Align::right);
    return {.legend = {{Look::solid, tr("a block, as tall as its share of the SM's warps")}},
            .caption = capitalised(describe(landings.occupancy)) + "."};
}

}  // namespace warplens::ui
