// One block taking its inputs through shared tiles, round by round.
#include "ui/views/parts/tie_marks.h"
#include "ui/views/tiles/tiles.h"

namespace warplens::ui {
namespace {

using Kind = TileStage::Kind;

constexpr float sum_width = 190;
constexpr float least_width_for_sum = 600;
constexpr float least_sum_width = 110;

/// "Block (1, 2), round 2 of 3: each loaded element is used 4 times."
Message describe_round(const TileScene& scene) {
    u32 least = ~0U;
    u32 most = 0;
    for (const Tiling::Load& load : scene.round().loads) {
        if (load.source == no_value) continue;
        least = std::min(least, load.uses);
        most = std::max(most, load.uses);
    }
    const Message uses = least == most ? tr("each loaded element is used {}", counted(most, "time"))
                                       : tr("a loaded element is used up to {}", counted(most, "time"));
    const Message block = capitalised(block_name(scene.frame.launch(), scene.frame.trace().block));
    if (scene.frame.lineage().truncated) return tr("{}, round {}: {}.", block, scene.stage.round + 1, uses);
    return tr("{}, round {} of {}: {}.", block, scene.stage.round + 1, scene.tiling.rounds.size(), uses);
}

class TilesView final : public View {
public:
    Footer draw(const Frame& frame, Rect rect, const Gesture& gesture) override {
        if (frame.detail != nullptr && frame.detail->replay != replay_) {
            replay_ = frame.detail->replay;
            tiling_ = tiling_of(frame.bound(), frame.lineage());
            summed_.reset();
        }
        if (frame.detail == nullptr || tiling_.rounds.empty()) {
            if (!frame.focus.thread || frame.detail != nullptr) {
                text(rect.centre(), tr("No block loads a tile here. Click to go to the first."), note, Align::centre);
                frame.offer({.thread = 0}, gesture.hovered);
            }
            return with_faults(frame, {});
        }
        follow_focus(frame);
        const TileScene scene{frame, tiling_, stage_in(frame), output_, terms_, gesture.hovered};
        text_in(rect.cut_top(px(label_row)), describe_round(scene), {18});
        if (const auto chosen = stage_tabs(scene, rect.cut_top(px(control_height), px(10)))) {
            stage_ = chosen;
            if (frame.is_stepping()) frame.actions.stop_at(Phase::store);
        }
        const bool is_wide = rect.width() > px(least_width_for_sum);
        if (is_wide) running_sum(scene, rect.cut_right(px(sum_width), px(8)), true);
        const Rect spare = tile_arrays(scene, rect.inset(px(2)));
        if (!is_wide && spare.width() > px(least_sum_width)) running_sum(scene, spare, false);

        Footer footer{{{Look::solid, tr("this round")}, {Look::dim, tr("other rounds")}}};
        if (!tiling_.stores.empty() || frame.lineage().truncated)
            footer.legend.push_back({Look::solid, tr("this block's output"), colour::good});
        if (!std::ranges::all_of(scene.round().loads, &Tiling::Load::source))
            footer.legend.push_back({Look::solid, tr("padding"), colour::muted});
        if (frame.result.report.expected_output)
            footer.legend.push_back({Look::solid, tr("wrong value"), colour::fault});
        add_non_finite(frame, footer);
        footer.headline = describe_reads(frame.result);
        if (frame.ties != nullptr) footer.caption = describe_ties(frame);
        if (frame.lineage().truncated) {
            footer.legend.push_back({Look::solid, tr("one thread's"), colour::text});
            footer.caption = tr("The block is too long to draw to its end.");
        }
        return footer;
    }

private:
    using Focused = std::tuple<u32, std::optional<i64>, std::optional<ThreadId>>;

    /// The selected element's sum, or else that of the selected thread's first output.
    void follow_focus(const Frame& frame) {
        const auto [thread, region, element] = frame.focus;
        const Focused focused{region, element, thread};
        if (std::exchange(summed_, focused) == focused) return;
        const Lineage& lineage = frame.lineage();
        output_ = last_written(lineage, region, element.value_or(-1), SIZE_MAX);
        const auto own = std::ranges::find(tiling_.stores, frame.launch().rank_of(thread.value_or(0)),
                                           [&](ValueId id) { return u32{lineage[id].rank}; });
        if (!element && own != tiling_.stores.end()) output_ = *own;
        terms_ = additions_of(lineage, tiling_, output_);
    }

    /// The one that was chosen. It opens on the second round, which has a sum to go on from.
    [[nodiscard]] TileStage stage_in(const Frame& frame) const {
        if (frame.is_stepping()) return stage_of_step(frame);
        const size_t last = tiling_.rounds.size() - 1;
        if (stage_) return {stage_->kind == Kind::store ? last : std::min(stage_->round, last), stage_->kind};
        const auto is_padded = [&](const Tiling::Round& round) {
            return !std::ranges::all_of(round.loads, &Tiling::Load::source);
        };
        // The last tile is the one to see where only it is not whole.
        const bool ends_ragged =
            !is_padded(tiling_.rounds[0]) &&
            (is_padded(tiling_.rounds[last]) || tiling_.rounds[last].loads.size() < tiling_.rounds[0].loads.size());
        return {ends_ragged ? last : std::min<size_t>(last, 1), Kind::use};
    }

    [[nodiscard]] TileStage stage_of_step(const Frame& frame) const {
        const Lineage& lineage = frame.lineage();
        const auto is_done = [&](const Tiling::Load& load) { return frame.has_reached(lineage[load.stored]); };
        size_t round = 0;
        while (round + 1 < tiling_.rounds.size() && std::ranges::any_of(tiling_.rounds[round + 1].loads, is_done))
            ++round;
        if (!tiling_.stores.empty() && round + 1 == tiling_.rounds.size() &&
            frame.has_reached(lineage[tiling_.stores[0]]))
            return {round, Kind::store};

        const bool has_used = frame.detail->steps > tiling_.rounds[round].first_use;
        const Step* step = frame.detail->last_step();
        if (step != nullptr && (step->kind == StepKind::barrier_wait || step->kind == StepKind::barrier_release))
            return {round, has_used ? Kind::second_barrier : Kind::first_barrier};
        const bool is_loaded = std::ranges::all_of(tiling_.rounds[round].loads, is_done);
        return {round, has_used || is_loaded ? Kind::use : Kind::load};
    }

    std::shared_ptr<const Replay> replay_;  ///< What `tiling_` was worked out from.
    Tiling tiling_;
    std::optional<TileStage> stage_;
    std::optional<Focused> summed_;  ///< What `output_` and `terms_` were found for.
    ValueId output_ = no_value;
    std::vector<Addition> terms_;
};

bool accepts(const DocumentResult& result) {
    return has_output(result) && result.bound().buffers.size() > 1 &&
           std::ranges::count(result.bound().regions, Space::shared, &Region::space) > 0;
}

}  // namespace

extern const ViewType tiles_view{.id = "tiles",
                                 .title = phrase("Tiles, round by round"),
                                 .accepts = accepts,
                                 .sentence = brief_sentence,
                                 .create = make_view<TilesView>,
                                 .colouring = Colouring::none,
                                 .shows_one_block = true,
                                 .follows_playback = true,
                                 .shows_shared = true};

}  // namespace warplens::ui
