#pragma once

#include "analysis/lineage/tiling.h"
#include "ui/views/view.h"

/// The parts of the view of tiles, each in a file of its name.
namespace warplens::ui {

/// Where a block stands in its rounds.
struct TileStage {
    enum class Kind : u8 { load, first_barrier, use, second_barrier, store };

    size_t round = 0;
    Kind kind = Kind::load;

    auto operator<=>(const TileStage&) const = default;
};

/// What all parts draw from.
struct TileScene {
    const Frame& frame;
    const Tiling& tiling;
    TileStage stage;
    ValueId output;                      ///< The focused one, if there is any.
    const std::vector<Addition>& terms;  ///< Of `output`.
    bool hovered = false;

    [[nodiscard]] const Tiling::Round& round() const { return tiling.rounds[stage.round]; }
    [[nodiscard]] bool has_used(size_t index) const { return TileStage{index, TileStage::Kind::use} <= stage; }
    /// That of an input, and of the tile cells that come from it.
    [[nodiscard]] ImU32 colour_of(u32 input) const {
        constexpr std::array colours{colour::accent, colour::amber, colour::pink, colour::violet};
        return colours[(std::ranges::find(tiling.inputs, input) - tiling.inputs.begin()) % colours.size()];
    }
};

/// Returns the stage that the learner has gone to, by a click or a key.
std::optional<TileStage> stage_tabs(const TileScene& scene, Rect bar);
/// The shared tiles, between the inputs that they come from, and the output. Returns the room left of that.
Rect tile_arrays(const TileScene& scene, Rect rect);
/// The focused output's terms, and with `counts_reads` how many reads the tiles save.
void running_sum(const TileScene& scene, Rect rect, bool counts_reads);

}  // namespace warplens::ui
