// The matrices, and under them what each of the focused warp's accesses costs.
#include "ui/request_diagram.h"
#include "ui/views.h"

namespace warplens::ui {

Footer requests_view(Frame& frame, Rect rect, const Gesture& gesture, size_t main) {
    constexpr size_t most_requests = 4;
    std::vector<const Step*> requests;
    std::set<RequestKey> seen;
    const u32 warp = frame.focus.thread ? frame.launch().rank_of(*frame.focus.thread) / warp_size : 0;
    for (size_t index = 0;
         frame.detail != nullptr && index < frame.detail->trace().steps.size() && requests.size() < most_requests;
         ++index) {
        const Step& step = frame.detail->trace().steps[index];
        const std::optional<RequestKey> key = request_key(frame.job(), step);
        if (key && step.at.warp == warp && seen.insert(*key).second)
            requests.push_back(index < frame.detail->steps ? &step : nullptr);
    }
    const Rect below = rect.cut_bottom(std::min(px(270), rect.height() * 0.62F));
    Footer footer = matrix_view(frame, rect, gesture, main);
    const size_t across = requests.size() > 2 ? 2 : 1;
    const ImVec2 size(below.width() / static_cast<float>(across), below.height() / 2);
    for (size_t index = 0; index < requests.size(); ++index) {
        const size_t row = index / across;
        const ImVec2 place(static_cast<float>(index % across), static_cast<float>(row));
        if (requests[index] != nullptr)
            draw_request(frame, *requests[index], Rect::at(below.min + size * place, size).inset(px(10), px(2)));
    }
    if (frame.focus.thread)
        footer.caption = tr("Marked: what warp {} of {} touches.", warp,
                            block_name(frame.launch(), frame.launch().block_of(*frame.focus.thread)));
    return footer;
}

}  // namespace warplens::ui
