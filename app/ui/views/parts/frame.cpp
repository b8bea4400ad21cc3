#include "ui/views/parts/frame.h"

#include "core/finding.h"

namespace warplens::ui {
namespace {

template <class Paint>
void queue(const Frame& frame, const Rect& rect, ImVec2 origin, Paint drawing) {
    if (rect.width() <= 0 || rect.height() <= 0) return;
    render::Paint& common = drawing.common;
    common.rectangle = {rect.min.x, rect.min.y, rect.max.x, rect.max.y};
    common.window_size = {ImGui::GetIO().DisplaySize.x, ImGui::GetIO().DisplaySize.y};
    common.origin = {origin.x, origin.y};
    common.ui_scale = px(1);
    common.ground = colour::ground;
    common.colour_by = static_cast<int>(frame.colour_by);
    common.blocks_shown = frame.blocks_shown;
    common.focus = frame.focus.thread.value_or(~0U);

    // ImGui calls back while it renders. OpenGL counts the scissor's rows from the bottom.
    using Queued = std::pair<render::Painter*, Paint>;
    Queued queued{&frame.display.painter(), drawing};
    const ImDrawCallback callback = [](const ImDrawList* /*list*/, const ImDrawCmd* command) {
        const ImDrawData& data = *ImGui::GetDrawData();
        const ImVec4 clip = command->ClipRect;
        const auto whole = [&](float length) {
            return static_cast<GLint>(std::max(length, 0.0F) * data.FramebufferScale.x);
        };
        glScissor(whole(clip.x), whole(data.DisplaySize.y - clip.w), whole(clip.z - clip.x), whole(clip.w - clip.y));
        Queued copy;  // ImGui's storage for it is not aligned.
        std::memcpy(static_cast<void*>(&copy), command->UserCallbackData, sizeof copy);
        copy.first->draw(copy.second);
    };
    draw_list().AddCallback(callback, &queued, sizeof queued);
    draw_list().AddCallback(ImDrawCallback_ResetRenderState,
                            nullptr);  // NOLINT(performance-no-int-to-ptr)
}

}  // namespace

ImU32 Frame::thread_colour(ThreadId thread) const {
    const u32 block = launch().block_of(thread);
    const u32 warp = block * launch().block_warps() + launch().rank_of(thread) / warp_size;
    if (colour_by == ColourBy::reads) return rgb(palette::no_owner);
    if (colour_by == ColourBy::warp) return rgb(palette::owners[warp % palette::owners.size()]);
    return colour_by == ColourBy::thread ? rgb(palette::owners[thread % palette::owners.size()]) : block_colour(block);
}

bool Frame::has_holes(size_t buffer) const {
    const auto is_hole = [&](const Finding& finding) {
        return finding.kind == FindingKind::unwritten_output && finding.region == region_of(buffer);
    };
    // A program's launch gets no such finding. Only the whole run shows whether another launch writes the rest.
    const auto& opened = result.document.opened;
    const u64 written = result.maps.totals[buffer].written;
    const Region& region = bound().buffer(buffer);
    const bool is_left_unset =
        opened && opened->leaves_holes && !region.contents && written > 0 && written < region.shape.count;
    return blocks_shown == all_blocks && (is_left_unset || std::ranges::any_of(result.report.findings, is_hole));
}

const Finding* Frame::race_on_chosen() const {
    const std::optional<size_t> buffer = bound().buffer_of(chosen.region);
    if (!buffer || !chosen.element || textures().writes(*buffer, *chosen.element)[0].count < 2) return nullptr;
    const std::vector<Finding>& findings = result.report.findings;
    const auto race = std::ranges::find_if(
        findings, [&](const Finding& it) { return it.kind == FindingKind::race && it.region == chosen.region; });
    return race == findings.end() ? nullptr : &*race;
}

bool Frame::is_wrong(size_t buffer, i64 element) const {
    const render::Marks* marks = textures().marks(buffer);
    return marks != nullptr && std::ranges::binary_search(marks->wrong, element) &&
           (blocks_shown == all_blocks || has_run(writer_of(textures().writes(buffer, element)[0])));
}

std::string Frame::index_arithmetic() const {
    if (detail == nullptr) return "";
    for (const ElementAccess& access : detail->history.accesses) {
        const bool is_meant = focus.element ? access.region == focus.region && access.element == *focus.element
                                            : access.is_write && bound().buffer_of(access.region).has_value();
        if (is_meant && !access.arithmetic.empty()) return fmt::format("{} = {}", access.arithmetic, access.element);
    }
    return "";
}

void Frame::offer(const Selection& selection, bool hovered) const {
    if (!hovered) return;
    actions.point_at(selection);
    if (ImGui::IsMouseReleased(ImGuiMouseButton_Left) && !has_dragged()) actions.select(selection);
}

u64 length_of_playback(const DocumentResult& result) {
    if (result.program) return result.program->steps.size();
    return result.bound().refusal ? 0 : result.bound().launch().grid.count();
}

void paint(const Frame& frame, const Rect& rect, ImVec2 origin, render::CellPaint cells) {
    cells.common.holes_are_faults = cells.kind == render::CellKind::writers && frame.has_holes(cells.common.buffer);
    queue(frame, rect, origin, cells);
}

void paint(const Frame& frame, const Rect& rect, ImVec2 origin, render::ImagePaint image) {
    image.common.holes_are_faults = frame.has_holes(image.common.buffer);
    const BufferTotals& totals = frame.result.maps.totals[image.common.buffer];
    image.has_rewrites = totals.rewritten > 0;
    image.complete = frame.blocks_shown == Frame::all_blocks && totals.rewritten == 0 &&
                     frame.textures().marks(image.common.buffer) == nullptr &&
                     totals.written == frame.buffer(image.common.buffer).shape.count;
    queue(frame, rect, origin, image);
}

}  // namespace warplens::ui
