// The way to each element that differs from the reference's, and from there to the line that writes it.

#include "core/finding.h"
#include "ui/panels/panels.h"

namespace warplens::ui {
namespace {

void go_to_element(Workspace& workspace, const Region& array, i64 element) {
    select(workspace, {.array = array.name, .element = element, .is_sought = true});
    workspace.reveal_selection = true;
    if (workspace.watching.request) workspace.watching.request->place.visit = {};
}

Rect cut_button(Rect& row, const Message& label) {
    return row.cut_left(text_size(label, body).x + px(28), px(button_gap));
}

/// The element and its writer. For one that nobody writes, the line that writes its neighbour tells why.
std::optional<std::pair<i64, ThreadId>> nearest_store(const Frame& frame, size_t buffer, i64 element) {
    constexpr i64 reach = 1024;
    const i64 first = std::max<i64>(element - reach, 0);
    const i64 end = std::min(element + reach, static_cast<i64>(frame.buffer(buffer).shape.count));
    const auto records = frame.textures().writes(buffer, first, end - first);
    for (i64 distance = 0; distance < reach; ++distance) {
        for (const i64 near : {element - distance, element + distance}) {
            if (const auto writer = near >= first && near < end ? writer_of(records[near - first]) : std::nullopt)
                return std::pair(near, *writer);
        }
    }
    return std::nullopt;
}

/// All of the array in one bar. A click goes to the nearest wrong element.
void draw_map(Workspace& workspace, const Frame& frame, const Region& array, const std::vector<i64>& wrong, Rect bar) {
    take_left(bar, tr("all of {}", array.name), caption, 8);
    if (bar.width() < px(60)) return;
    fill(bar, colour::empty, 3);
    const float pitch = bar.width_of_each(array.shape.count);
    const auto place_of = [&](i64 element) {
        return Rect::at({bar.min.x + pitch * static_cast<float>(element), bar.min.y},
                        {std::max(pitch, px(2)), bar.height()});
    };
    const auto a_pixel = std::max<i64>(1, static_cast<i64>(1 / pitch));
    for (auto it = wrong.begin(); it != wrong.end(); it = std::lower_bound(it, wrong.end(), *it + a_pixel))
        fill(place_of(*it), colour::fault);
    if (frame.chosen.element && frame.bound().regions[frame.chosen.region].name == array.name)
        outline(place_of(*frame.chosen.element).inset(-px(2)), colour::text, 2, 2);
    if (!touch("differences", bar).clicked) return;
    const auto pointed = static_cast<i64>((ImGui::GetMousePos().x - bar.min.x) / pitch);
    go_to_element(workspace, array, std::ranges::min(wrong, {}, [&](i64 it) { return std::abs(it - pointed); }));
}

}  // namespace

void difference_bar(Workspace& workspace, const Frame& frame, Rect& area) {
    const Finding* finding = find_kind(frame.result.report.findings, FindingKind::wrong_result);
    const std::optional<size_t> buffer = finding != nullptr ? frame.bound().buffer_of(finding->region) : std::nullopt;
    // In a lesson's steps, the question leads the way.
    if (!buffer || !finding->element || workspace.step || frame.watch == nullptr) return;
    const Region& array = frame.buffer(*buffer);
    const render::Marks* marks = frame.textures().marks(*buffer);
    const bool has_elements = marks != nullptr && !marks->wrong.empty();
    const std::vector<i64> only{*finding->element};
    const std::vector<i64>& wrong = has_elements ? marks->wrong : only;
    Rect row = area.cut_top(px(button_height), px(8));

    const i64 chosen = frame.chosen.region == finding->region ? frame.chosen.element.value_or(-1) : -1;
    const bool is_on_wrong = std::ranges::binary_search(wrong, chosen);
    if (!is_on_wrong) {
        const Message name = element_name(array, wrong.front());
        const Message label = has_elements ? tr("First difference: {}", name) : tr("First partial result: {}", name);
        if (main_button("first difference", cut_button(row, label), label))
            go_to_element(workspace, array, wrong.front());
    } else if (const auto store = nearest_store(frame, *buffer, chosen)) {
        const auto [element, writer] = *store;
        const Message label = tr("Stop where {} is written", element_name(array, element));
        if (main_button("stop at store", cut_button(row, label), label)) {
            workspace.selected.thread = writer;
            stop_block(workspace, {.way = StopRequest::Way::store,
                                   .rank = frame.launch().rank_of(writer),
                                   .region = finding->region,
                                   .element = element});
            workspace.watching.wants_suggestions = true;
        }
    }
    if (!has_elements) return;
    if (is_on_wrong) {
        const auto next = std::ranges::upper_bound(wrong, chosen);
        const Message label = tr("Next difference");
        if (wrong.size() > 1 && button("next difference", cut_button(row, label), label))
            go_to_element(workspace, array, next == wrong.end() ? wrong.front() : *next);
        const u8* expected = frame.result.report.expected_output->data() + chosen * array.shape.element_bytes();
        const Message values =
            tr("{}, expected {}", format_element(array.shape, frame.textures().values(*buffer, chosen).data()),
               format_element(array.shape, expected));
        take_left(row, values, fitted({16, colour::fault}, values, row.width()), 16);
    }
    if (row.width() > px(160)) draw_map(workspace, frame, array, wrong, row.inset(0, px(7)));
}

}  // namespace warplens::ui
