// Blocks on SMs over time: all SMs in small, and a few of them close up.
#include "timing/explain.h"
#include "ui/views/view.h"

namespace warplens::ui {
namespace {

constexpr float labels_height = 30;
constexpr float sm_names_width = 84;

struct Chart {
    Rect rect;
    u32 first_sm = 0;
    u32 sms = 1;
    float gap = 0;

    [[nodiscard]] Rect row(u32 sm) const {
        const float height = rect.height_of_each(sms);
        return Rect::at(rect.min + ImVec2(0, height * static_cast<float>(sm - first_sm)), {rect.width(), height})
            .inset(0, gap);
    }
};

void draw_scheduled_blocks(const Frame& frame, const Chart& chart, bool hovered) {
    constexpr u32 most_drawn = 60'000;
    const BlockSchedule& schedule = frame.result.schedule.value();
    const LaunchConfig& launch = frame.launch();
    // An SM's height stands for all the warps that it can hold.
    const float share =
        std::min(static_cast<float>(launch.block_warps()) / static_cast<float>(schedule.occupancy.most_warps),
                 1.0F / static_cast<float>(schedule.slots));
    const auto x_of = [&](double time) {
        return chart.rect.min.x + chart.rect.width() * static_cast<float>(time / std::max(schedule.end, 1e-3));
    };
    for (u32 block = 0; block < std::min<u64>({schedule.blocks.size(), frame.blocks_shown, most_drawn}); ++block) {
        const ScheduledBlock& scheduled = schedule.blocks[block];
        if (scheduled.sm - chart.first_sm >= chart.sms) continue;  // Unsigned, so also for earlier SMs.
        const Rect row = chart.row(scheduled.sm);
        const float height = row.height() * share;
        const float bottom = row.max.y - height * static_cast<float>(scheduled.slot);
        const Rect box = Rect{{x_of(scheduled.start), bottom - height}, {x_of(scheduled.end), bottom}}.inset(
            px(1.5F), height > px(6) ? px(1) : 0);
        fill(box, frame.block_colour(block), height > px(10) ? 4 : 0);
        if (height > px(13)) {
            const std::string name = block_name(launch, block);
            const Style style{std::min(17.0F, height / px(1.3F)), colour::ink};
            if (text_size(name, style).x < box.width()) text(box.centre(), name, style, Align::centre);
        }
        if (chart.gap > 0 && frame.focus.thread && launch.block_of(*frame.focus.thread) == block)
            outline(box.inset(-1), colour::text, 2);
        if (chart.gap > 0 && box.has_pointer()) frame.offer({.thread = block * launch.block_threads()}, hovered);
    }
}

class SmsView final : public View {
public:
    Footer draw(const Frame& frame, Rect rect, const Gesture& gesture) override;

private:
    double first_close_up_ = 0;  ///< The first of the SMs that are shown large.
};

Footer SmsView::draw(const Frame& frame, Rect rect, const Gesture& gesture) {
    const BlockSchedule& schedule = frame.result.schedule.value();
    const Rect titles = rect.cut_top(px(labels_height));
    const Rect axis = rect.cut_bottom(px(labels_height));
    const Chart all{rect.cut_left(rect.width() * 0.24F), 0, schedule.multiprocessors};
    const Rect names = rect.cut_left(px(sm_names_width));

    const u32 close = std::min(4U, all.sms);
    if (touch("all SMs", all.rect).held)
        first_close_up_ = (ImGui::GetMousePos().y - all.rect.min.y) / all.rect.height() * static_cast<float>(all.sms) -
                          static_cast<float>(close) / 2;
    first_close_up_ = std::clamp<double>(first_close_up_, 0, all.sms - close);
    const Chart few{rect, static_cast<u32>(first_close_up_), close, px(5)};

    text(titles.left(), tr("All {} SMs", all.sms), note);
    fitted_text(titles.right(), schedule.origin, {15, schedule.is_real ? colour::good : colour::amber},
                few.rect.width(), Align::right);
    fill(all.rect, colour::well);
    draw_scheduled_blocks(frame, all, gesture.hovered);
    outline(Rect{all.row(few.first_sm).min, all.row(few.first_sm + close - 1).max}.inset(-px(2)), colour::text, 2, 2);
    for (u32 sm = few.first_sm; sm < few.first_sm + close; ++sm) {
        fill(few.row(sm), colour::well, 5);
        text({names.max.x - px(10), few.row(sm).centre().y}, tr("SM {}", sm), body, Align::right);
    }
    draw_scheduled_blocks(frame, few, gesture.hovered);
    text({few.rect.min.x, axis.centre().y}, "0", caption);
    text({few.rect.centre().x, axis.centre().y}, tr("time"), caption, Align::centre);
    text(axis.right(), format_seconds(schedule.end * 1e-6), caption, Align::right);
    return {.legend = {{Look::solid, tr("a block, as tall as its share of the SM's warps")}},
            .caption = capitalised(describe(schedule.occupancy)) + "."};
}

bool suits_sms(const DocumentResult& result) {
    return result.schedule.has_value();
}

Message waves_sentence(const DocumentResult& result) {
    return result.schedule ? summarise(*result.schedule) : plain_sentence(result);
}

}  // namespace

extern const ViewType sms_view{.id = "sms",
                               .accepts = suits_sms,
                               .sentence = waves_sentence,
                               .create = make_view<SmsView>,
                               .colouring = Colouring::none};

}  // namespace warplens::ui
