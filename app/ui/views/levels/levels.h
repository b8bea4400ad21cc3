#pragma once

#include "analysis/trace/block_footprint.h"
#include "ui/views/levels/folding.h"
#include "ui/views/parts/strips.h"

/// A launch that is too long for one row, at three linked levels: the grid's blocks, one block's warps, and a few
/// threads close up with their elements. All three follow the chosen thread.
namespace warplens::ui {

/// The heights of the levels' parts, which shrink together where there is little room.
struct LevelSizes {
    float label = 0;
    float box = 0;
    float rail = 0;
    float funnel = 0;
    float warps = 0;
    float cell = 0;
    float positions = 0;
    float gap = 0;
};

constexpr float level_names_width = 104;

/// A level's name, and a count under it, to the left of its row.
void name_level(const Rect& row, const Message& name, const Message& count, ImU32 ink = colour::text);
/// A place for each stretch in `row`. Folds share what the boxes leave.
std::vector<Rect> place_stretches(const std::vector<Stretch>& stretches, Rect row, float box_width);
/// The longest of `labels` that fits, in a dashed box.
void draw_fold(const Rect& box, const std::vector<Message>& labels, ImU32 ink, bool is_lit);

/// Takes its room from the top of `area`. Returns the box of `block`.
/// `centre` is the block whose neighbours have boxes. It moves only when `block` would have none.
std::optional<Rect> draw_grid_level(const Frame& frame, Rect& area, const LevelSizes& sizes, std::optional<u32> block,
                                    u32& centre);
/// The block's threads in their warps. Returns where the `count` threads from the rank `first` stand.
Rect draw_block_level(const Frame& frame, const Rect& bar, const LevelSizes& sizes, u32 block, u32 first, u32 count);

/// A launch that CUDA refuses has them too, unless its numbers make no sense.
bool has_levels(const Frame& frame);

class Levels {
public:
    Footer draw(const Frame& frame, Rect rect, const Gesture& gesture);

private:
    /// The threads that are shown close up, all of one block.
    struct Window {
        ThreadId first = 0;
        u32 columns = 1;
        float pitch = 0;
    };

    void follow_thread(const Frame& frame);
    Window place_window(const Frame& frame, const std::vector<Strip>& strips, float width, const Gesture& gesture);
    /// The element of a buffer that stands in the window's first column.
    [[nodiscard]] i64 first_element(const Frame& frame, size_t buffer, const Window& window) const;
    void draw_passes(const Frame& frame, Rect& area, const LevelSizes& sizes);

    u32 centre_block_ = 0;
    u32 centre_pass_ = 0;
    ThreadId window_start_ = 0;
    float zoom_ = 1;
    float dragged_ = 0;  ///< What is left over from drags of less than a cell.

    // What the chosen thread touches. They stay until the next thread's replay is in, so that the rows do not jump.
    std::shared_ptr<const Replay> replay_;
    std::optional<ThreadId> thread_;
    std::map<std::string, i64> offsets_;  ///< By buffer: the first element that the thread touches, less its id.
    std::vector<i64> passes_;             ///< The elements that it writes in the main buffer.
    i64 shift_ = 0;                       ///< How far the rows have moved on from its first pass.
};

}  // namespace warplens::ui
