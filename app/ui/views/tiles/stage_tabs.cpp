#include "ui/views/tiles/tiles.h"

namespace warplens::ui {
namespace {

using Kind = TileStage::Kind;

constexpr float tab_gap = 20;

struct StageTab {
    TileStage stage;
    std::string id;
    Message label;
    bool happens = true;
};

/// This round's stages, between the rounds before and after it.
std::vector<StageTab> tabs_of(const TileScene& scene) {
    const size_t round = scene.stage.round;
    const size_t last = scene.tiling.rounds.size() - 1;
    std::vector<StageTab> tabs;
    if (round > 0) tabs.push_back({{round - 1, Kind::use}, "before", tr("Round {}", round)});
    tabs.push_back({{round, Kind::load}, "load", tr("Load")});
    tabs.push_back({{round, Kind::first_barrier}, "first barrier", tr("Barrier"), scene.round().waits_after_load});
    tabs.push_back({{round, Kind::use}, "use", scene.round().multiplies ? tr("Multiply") : tr("Use")});
    if (round < last || scene.round().waits_after_use)
        tabs.push_back({{round, Kind::second_barrier}, "second barrier", tr("Barrier"), scene.round().waits_after_use});
    if (round < last) tabs.push_back({{round + 1, Kind::load}, "after", tr("Round {}", round + 2)});
    if (!scene.tiling.stores.empty()) tabs.push_back({{last, Kind::store}, "store", tr("Store")});
    // A sound kernel may well need only one barrier a round, as when two sets of tiles take turns.
    if (scene.frame.result.report.findings.empty()) std::erase_if(tabs, [](const StageTab& it) { return !it.happens; });
    return tabs;
}

}  // namespace

std::optional<TileStage> stage_tabs(const TileScene& scene, Rect bar) {
    const std::vector<StageTab> tabs = tabs_of(scene);
    std::string words;
    for (const StageTab& entry : tabs) words += entry.label;
    const float size = fitted({bar.width() < px(760) ? 16.0F : 17.0F}, words,
                              bar.width() - px(tab_gap) * static_cast<float>(tabs.size()))
                           .size;
    std::optional<TileStage> chosen;
    bar.cut_left(px(4));
    for (const StageTab& entry : tabs) {
        const ImVec2 start = bar.left();
        const ImU32 missing = has_error(scene.frame.result.report.findings) ? colour::fault : colour::faint;
        if (tab("stage:" + entry.id, bar, entry.label, entry.stage == scene.stage, size, entry.happens ? 0 : missing))
            chosen = entry.stage;
        if (!entry.happens) line(start, start + ImVec2(text_size(entry.label, {size}).x, 0), missing, 1);
    }
    if (!key_pressed(ImGuiKey_J, true)) return chosen;
    const auto here = std::ranges::find(tabs, scene.stage, &StageTab::stage) - tabs.begin();
    return tabs[std::clamp<i64>(here + (ImGui::GetIO().KeyShift ? -1 : 1), 0, std::ssize(tabs) - 1)].stage;
}

}  // namespace warplens::ui
