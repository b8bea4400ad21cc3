// The matrices, and under them what each of the focused warp's accesses costs.
#include <algorithm>

#include "ui/views/parts/cell_rows.h"
#include "ui/views/view.h"

namespace warplens::ui {

namespace {

constexpr size_t most_requests = 4;
constexpr float diagrams_height = 270;

/// The focused warp's first request of each line and kind.
std::vector<Request> first_requests(const Frame& frame) {
    if (frame.detail == nullptr) return {};
    const Trace& trace = frame.trace();
    std::vector<Request> firsts;
    for (const Request& request : requests_of(frame.bound(), trace, trace.steps.size(), frame.focused_warp())) {
        if (firsts.size() < most_requests && std::ranges::count(firsts, request.key, &Request::key) == 0)
            firsts.push_back(request);
    }
    return firsts;
}

class RequestsView final : public ZoomingView {
public:
    Footer draw(Frame& frame, Rect rect, const Gesture& gesture) override {
        const Rect below = rect.cut_bottom(std::min(px(diagrams_height), rect.height() * 0.62F));
        Footer footer = draw_matrices(frame, rect, gesture, camera_, true);

        const std::vector<Request> requests = first_requests(frame);
        const size_t across = requests.size() > 2 ? 2 : 1;
        const ImVec2 size(below.width() / static_cast<float>(across), below.height() / 2);
        for (size_t index = 0; index < requests.size() && requests[index].step < frame.detail->steps; ++index) {
            const ImVec2 place = to_vec(index % across, index / across);
            draw_request(frame, requests[index], Rect::at(below.min + size * place, size).inset(px(10), px(2)));
        }
        if (frame.focus.thread)
            footer.caption = tr("Marked: what warp {} of {} touches.", frame.focused_warp(),
                                block_name(frame.launch(), frame.launch().block_of(*frame.focus.thread)));
        return footer;
    }
};

bool accepts(const DocumentResult& result) {
    return shape_after_run(result).value_or(Shape{}).columns > 0;
}

}  // namespace

extern const ViewType requests_view{
    .id = "requests", .accepts = accepts, .create = make_view<RequestsView>, .zooms = true};

}  // namespace warplens::ui
