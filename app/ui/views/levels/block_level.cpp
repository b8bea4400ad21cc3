// The middle level: one block's threads, warp by warp.
#include <bit>
#include <cmath>

#include "ui/views/levels/levels.h"

namespace warplens::ui {
namespace {

constexpr float warp_gap = 4;

/// Where each thread of the block stands on its bar.
struct WarpBar {
    Rect rect;
    u32 threads = 1;
    float gap = 0;

    [[nodiscard]] u32 warps() const { return static_cast<u32>(divide_up(threads, warp_size)); }
    [[nodiscard]] float pitch() const {
        return (rect.width() - gap * static_cast<float>(warps() - 1)) / static_cast<float>(threads);
    }

    /// The threads from `first` to `last`.
    [[nodiscard]] Rect span(u32 first, u32 last) const {
        // Neighbours work out the edge between them by the same sum, or rounding would leave a seam.
        const auto edge = [&](u32 threads_before, u32 warp) {
            return std::round(rect.min.x + pitch() * static_cast<float>(threads_before) +
                              gap * static_cast<float>(warp));
        };
        return {{edge(first, first / warp_size), rect.min.y}, {edge(last + 1, last / warp_size), rect.max.y}};
    }

    [[nodiscard]] u32 rank_at(float x) const {
        u32 rank = 0;
        while (rank + 1 < threads && span(rank, rank).max.x <= x) ++rank;
        return rank;
    }
};

ImU32 colour_of(const Frame& frame, ThreadId thread, const ThreadRecord& record, bool is_lit, bool is_thin) {
    if ((record.state & thread_ran) == 0 || !frame.has_run(thread)) return colour::empty;
    if ((record.state & thread_strayed) != 0) return colour::fault;
    // A colour for each of many thin threads would only shimmer, and hide the gaps between warps.
    const bool by_block = frame.colour_by == ColourBy::pass || (frame.colour_by == ColourBy::thread && is_thin);
    const ImU32 ink = by_block ? frame.block_colour(frame.launch().block_of(thread)) : frame.thread_colour(thread);
    if ((record.state & thread_worked) == 0) return dimmed(ink, 0.16F);
    return is_lit ? ink : dimmed(ink, 0.55F);
}

void label_warps(const WarpBar& bar, float y, u32 lit_warp) {
    const Style style{desk_or_hall(14, 16), colour::muted};
    const float room = bar.pitch() * static_cast<float>(std::min(warp_size, bar.threads));
    const bool has_words = text_size(tr("warp {}", bar.warps() - 1), style).x + px(8) <= room;
    const u32 every = std::bit_ceil(static_cast<u32>(std::ceil((text_size("00", style).x + px(4)) / room)));
    if (!has_words) text({bar.rect.min.x - px(8), y + px(3)}, tr("warp"), style, Align::right);
    for (u32 warp = 0; warp < bar.warps(); warp += every) {
        const Rect span = bar.span(warp * warp_size, std::min((warp + 1) * warp_size, bar.threads) - 1);
        if (warp > 0 && span.width() < text_size("00", style).x / 2) continue;
        const bool has_room = has_words && span.width() >= room / 2;
        text({span.centre().x, y}, has_room ? tr("warp {}", warp) : Message(std::to_string(warp)),
             {style.size, warp == lit_warp ? colour::text : colour::muted}, Align::centre);
    }
}

}  // namespace

Rect draw_block_level(const Frame& frame, const Rect& bar, const LevelSizes& sizes, u32 block, u32 first, u32 count) {
    const LaunchConfig& launch = frame.launch();
    // A question may be about the warps, so they do not show under one.
    const WarpBar warps{bar, launch.block_threads(), frame.asks() ? 0 : px(warp_gap)};
    const ThreadId start = block * warps.threads;
    const u32 lit_warp = launch.rank_of(frame.chosen.thread.value_or(0)) / warp_size;
    name_level(bar, block_name(launch, block), counted(warps.threads, "thread"), frame.block_colour(block));

    const auto records = frame.textures().threads(start, warps.threads);
    const bool has_gaps = warps.pitch() >= 3;
    const bool is_thin = warps.pitch() < px(1.5F * warp_gap);
    const bool is_stepped = frame.is_stepping() && frame.trace().block == block;
    for (u32 rank = 0; rank < warps.threads; ++rank) {
        Rect cell = warps.span(rank, rank);
        if (has_gaps) cell.max.x -= warps.pitch() > 16 ? px(3) : 1;
        if (is_stepped) {
            draw_stepping_thread(frame, cell, rank);
        } else {
            fill(cell, colour_of(frame, start + rank, records[rank], rank / warp_size == lit_warp, is_thin),
                 warps.pitch() > 16 ? 3 : 0);
        }
    }
    if (!frame.asks()) label_warps(warps, bar.max.y + sizes.label / 2 + px(3), lit_warp);

    if (touch("warps", bar).held) frame.actions.select({.thread = start + warps.rank_at(ImGui::GetMousePos().x)});
    const Rect window = warps.span(first, first + count - 1);
    outline(window.inset(-px(2)), colour::text, 2, 4);
    return window;
}

}  // namespace warplens::ui
