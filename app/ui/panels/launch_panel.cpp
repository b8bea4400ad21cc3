
#include "ui/panels/launch_sliders.h"
#include "ui/panels/panels.h"
#include "ui/panels/speed/speed.h"

namespace warplens::ui {
namespace {

constexpr float line_pitch = 22;
constexpr float tight_control_height = 29;
constexpr float value_width = 86;
constexpr float box_height = 56;
constexpr float tall_box_height = 76;

constexpr float axis_letter_width = 16;

/// Extra space between controls, which a lesson with many sliders cannot spare.
float spacing_of(const Workspace& workspace) {
    constexpr float spacing = 9;
    if (workspace.document.is_users()) return spacing;
    const Lesson& lesson = *workspace.document.lesson();
    const bool has_many = lesson.numbers.size() > 2 || lesson.numbers.size() + lesson.variants.size() > 7 ||
                          workspace.document.covers().size() > 1;
    return has_many ? 0 : spacing;
}

SliderPlace slider_in(Rect row) {
    const Rect box = row.cut_right(px(value_width), px(8)).inset(0, px(1));
    return {row, box};
}

void launch_box(Panel& panel, const Workspace& workspace, const Session& session, const DocumentResult* shown) {
    std::string call = shown == nullptr ? chevrons(launch_of(workspace.document)) : launch_line(shown->bound());
    call = launch_text(workspace.document, shown == nullptr ? launch_of(workspace.document) : shown->bound().launch(),
                       call);
    if (workspace.shows_large_size() && session.timed() && session.timed()->line.find(">>>") != std::string::npos)
        call = session.timed()->line;
    const float width = panel.rest().width() - px(20);
    // Long lines break before the arguments, then between the grid and the block.
    const size_t arguments = call.find(">>>") + 3;
    call = call.substr(0, arguments) + abridged(call.substr(arguments), 40);
    if (text_size(call, mono(14)).x > width) call.insert(arguments, "\n");
    const size_t comma = call.find(", dim3");
    const bool tall =
        workspace.document.is_users() || workspace.document.block.rank() > 1 || workspace.document.covers().size() > 1;
    if (comma != std::string::npos && tall) call.replace(comma, 2, ",\n");
    const std::vector<std::string_view> lines = split(call, '\n');
    const bool is_refused = shown != nullptr && shown->bound().refusal && !workspace.document.before_launch;
    const Style style = fitted(mono(18, is_refused ? colour::fault : colour::text), call, width);
    // A fixed height keeps the sliders from jumping under the pointer as the line grows.
    const Rect box = panel.row(tall ? tall_box_height : box_height);
    fill(box, colour::well, 6);
    float y = box.centre().y - px(line_pitch / 2) * static_cast<float>(lines.size() - 1);
    for (const std::string_view part : lines) {
        text({box.centre().x, y}, part, style, Align::centre);
        y += px(line_pitch);
    }
}

void shape_sliders(Panel& panel, Workspace& workspace, const DocumentResult* shown) {
    Document& document = workspace.document;
    auto [grid, block, shared_bytes] = launch_in_force(document, shown);
    const size_t axes = slider_axes(document, shown);
    for (const bool is_grid : {true, false}) {
        if (!workspace.sliders.shows(is_grid ? "grid" : "block")) continue;
        Dim3& size = is_grid ? grid : block;
        panel.gap(spacing_of(workspace));
        text(panel.row(text_row).left(), is_grid ? tr("Blocks") : tr("Threads per block"), note);
        for (size_t axis = 0; axis < axes; ++axis) {
            Rect row = panel.row(control_height);
            if (axes > 1)
                text(row.cut_left(px(axis_letter_width)).left(), axis_letters.substr(axis, 1), mono(15, colour::muted));
            axis_slider(workspace, slider_in(row), is_grid, size, axis);
        }
    }
}

void number_sliders(Panel& panel, Workspace& workspace) {
    if (workspace.document.is_users()) return;
    for (const LessonNumber& number : workspace.document.lesson()->numbers) {
        if (!workspace.shows_slider(number)) continue;
        panel.gap(spacing_of(workspace));
        text(panel.row(spacing_of(workspace) > 0 ? 24 : 21).left(), translated(number.label), note);

        const Rect row = panel.row(spacing_of(workspace) > 0 ? control_height : tight_control_height);
        if (number.choices.empty()) {
            number_slider(workspace, slider_in(row), number);
        } else {
            panel.gap(2);
            number_choice(workspace, {row.min + px(0, 3), row.max + px(0, 2)}, number);
        }
    }
}

void fit_controls(Panel& panel, Document& document) {
    const std::span<const std::string> covers = document.covers();
    if (covers.empty()) return;
    panel.gap(6);
    Rect row = panel.row(name_row);
    const Disabled locked(document.before_launch);
    const Dim3 grid = launch_of(document).grid;
    if (checkbox("fit", row.cut_left(row.width() * 0.48F), tr("Fit the grid"), document.fit != Fit::off)) {
        document.grid = grid;
        document.fit = document.fit == Fit::off ? Fit::round_up : Fit::off;
    }
    if (checkbox("round down", row, tr("Round down"), document.fit == Fit::round_down))
        document.fit = document.fit == Fit::round_down ? Fit::round_up : Fit::round_down;
    Document fitted_document = document;
    if (document.fit == Fit::off) fitted_document.fit = Fit::round_up;
    for (size_t axis = 0; axis < covers.size(); ++axis) {
        const i64 size = evaluate(covers[axis], document.numbers);
        const i64 threads = document.block[axis];
        const std::string top =
            document.fit == Fit::round_down ? std::to_string(size) : fmt::format("({} + {})", size, threads - 1);
        const Message sum =
            threads == 0 ? tr("no threads to divide by")
                         : Message(fmt::format("{} / {} = {}", top, threads, launch_of(fitted_document).grid[axis]));
        const Rect line = panel.row(small_row);
        fitted_text(line.left() + px(mark_width, 0), sum,
                    mono(15, document.fit == Fit::off ? colour::faint : colour::text), line.width() - px(mark_width));
    }
}

void own_code_choices(Panel& panel, Document& document, const DocumentResult& shown) {
    panel.gap(6);
    if (checkbox("fit", panel.row(name_row), tr("Fit the grid"), document.open_grid)) {
        const bool was_open = document.open_grid;
        set_grid(document, shown.resolved.spec.launch.grid);
        document.open_grid = !was_open;
    }
    hint(tr("The number of blocks follows their size, so that the threads still cover the data"));
    Labels names = shown.resolved.references;
    if (!document.reference.empty() && std::ranges::count(names, document.reference) == 0)
        names.push_back(document.reference);
    if (names.empty()) return;
    names.insert(names.begin(), phrase("None"));
    panel.gap(6);
    text(panel.row(text_row).left(), tr("Compare with"), note);
    const auto current = static_cast<size_t>(std::ranges::find(names, document.reference) - names.begin());
    if (const auto choice = dropdown("reference", panel.row(control_height), names, current % names.size()))
        document.reference = *choice == 0 ? "" : names[*choice];
    hint(tr("A function or another kernel of your code that should give the same results"));
    if (!shown.resolved.why_not_compared.empty())
        panel.paragraph(capitalised(shown.resolved.why_not_compared) + ".", {15, colour::fault});
}

void section(Panel& panel, const Workspace& workspace, const Message& title) {
    panel.gap(10 + 2 * spacing_of(workspace));
    text(panel.row(heading_row).left(), title, heading);
    panel.gap(spacing_of(workspace) / 2);
}

void variant_choice(Panel& panel, Workspace& workspace) {
    const LessonPtr lesson = workspace.document.lesson();
    // A kernel's label often says what is wrong with it, and so would answer an open question.
    if (!lesson || lesson->variants.size() < 2 || workspace.document.before_launch) return;
    const std::vector<Variant>& variants = lesson->variants;
    section(panel, workspace, tr("Kernel"));
    for (size_t index = 0; index < variants.size(); ++index) {
        if (radio("variant:" + variants[index].id, panel.row(label_row + spacing_of(workspace) / 2),
                  translated(variants[index].label), &variants[index] == workspace.document.variant()))
            choose_variant(workspace, index);
    }
    // Other lessons keep a shorter panel, until the key is pressed.
    const auto compares = [](const LessonStep& step) { return !step.options.beside.empty(); };
    if (workspace.options.beside.empty() && std::ranges::none_of(lesson->steps, compares)) return;
    if (workspace.document.has_host_script()) return;
    Labels labels{phrase("Nothing beside it")};
    std::vector<std::string> ids{""};
    for (const Variant& variant : variants) {
        if (!variant.compares_with(*workspace.document.variant())) continue;
        labels.push_back(tr("Beside: {}", translated(variant.label)));
        ids.push_back(variant.id);
    }
    const auto beside = std::ranges::find(ids, workspace.options.beside);
    const size_t current = beside == ids.end() ? 0 : beside - ids.begin();
    panel.gap(4);
    if (const auto choice = dropdown("beside", panel.row(tight_control_height), labels, current))
        workspace.options.beside = ids[*choice];
    hint(tr("Two kernels side by side: their pictures, counts and times (A)"));
}

void view_choice(Panel& panel, Workspace& workspace, const DocumentResult& shown) {
    const std::vector<const ViewType*> views = views_accepting(shown);
    if (views.size() < 2) return;
    section(panel, workspace, tr("View"));
    Labels titles;
    for (const ViewType* view : views) titles.emplace_back(view->title);
    const auto current = std::ranges::find(views, &view_for(shown, workspace.options.view));
    if (const auto choice = dropdown("view choice", panel.row(control_height), titles, current - views.begin()))
        workspace.options.view = views[*choice]->id;
}

void colour_choice(Panel& panel, Workspace& workspace, const DocumentResult* shown) {
    const bool follows_result = shown != nullptr && workspace.document.is_users();
    const Colouring colouring =
        (follows_result ? view_for(*shown, workspace.options.view) : requested_view(workspace.document)).colouring;
    if (workspace.document.has_host_script() || workspace.document.before_launch) return;
    const bool is_image = colouring == Colouring::owners_or_plain;
    Labels labels;
    std::vector<std::optional<ColourBy>> colours;  // Absent for an image as it is.
    const auto offer = [&](bool suits, const char* label, std::optional<ColourBy> colour) {
        if (!suits) return;
        labels.emplace_back(label);
        colours.push_back(colour);
    };
    const bool has_owners = colouring != Colouring::none;
    const bool has_reads = shown != nullptr && std::ranges::any_of(shown->maps.totals, &BufferTotals::reads);
    offer(true, phrase("Block"), ColourBy::block);
    offer(has_owners, phrase("Warp"), ColourBy::warp);
    offer(has_owners, phrase("Thread"), ColourBy::thread);
    offer(has_owners && !is_image && (colouring == Colouring::owners_and_passes || workspace.document.is_users()),
          phrase("Pass"), ColourBy::pass);
    offer(has_reads || workspace.colour == ColourBy::reads, phrase("Reads"), ColourBy::reads);
    const auto holds_floats = [&](u32 region) { return is_float(shown->bound().regions[region].shape.type); };
    offer(workspace.colour == ColourBy::value ||
              (shown != nullptr && std::ranges::any_of(shown->bound().buffers, holds_floats)),
          phrase("Value"), ColourBy::value);
    offer(is_image, phrase("None"), std::nullopt);
    if (labels.size() < 2) return;

    section(panel, workspace, tr("Colour by"));
    const bool is_plain = is_image && !workspace.tint_image && workspace.colour < ColourBy::reads;
    const auto current = std::ranges::find(colours, is_plain ? std::nullopt : std::optional(workspace.colour));
    if (const auto choice = segmented("colour", panel.row(control_height), labels, current - colours.begin())) {
        workspace.tint_image = colours[*choice].has_value();
        workspace.colour = colours[*choice].value_or(ColourBy::block);
    }
}

}  // namespace

void launch_panel(Workspace& workspace, const Session& session, const Frame* frame, const Rect& rect) {
    Panel panel("launch", rect, px(16, 10));
    const DocumentResult* shown = frame == nullptr ? nullptr : &frame->result;
    const Rect title = panel.row(control_height);
    text(title.left(), tr("Launch"), heading);
    if (shown != nullptr) origin_tag(title, shown->resolved.launch_origin);
    // Code that does not run has no launch yet, unless the learner has given one.
    if (shown == nullptr && workspace.document.open_block && !session.error().empty()) return;
    launch_box(panel, workspace, session, shown);
    // Where there are many sliders, the choice of kernel must not be the part that scrolls away.
    const bool kernel_first = workspace.document.numbers.size() + 2 * workspace.document.covers().size() > 7;
    if (kernel_first) variant_choice(panel, workspace);
    panel.gap(6);
    shape_sliders(panel, workspace, shown);
    number_sliders(panel, workspace);
    if (shown != nullptr && shown->document.is_users() && workspace.document.is_users())
        own_code_choices(panel, workspace.document, *shown);
    if (shown != nullptr && shown->document.has_subject_of(workspace.document))
        arguments_form(panel, workspace.document, workspace.input_error, *shown);
    if (!workspace.input_error.empty()) panel.paragraph(workspace.input_error, {15, colour::fault});
    panel.gap(spacing_of(workspace));
    all_sliders_button(workspace, panel.row(workspace.sliders.names.empty() ? 0 : bar_row).inset(0, px(5)));
    if (!workspace.shows_large_size()) fit_controls(panel, workspace.document);
    if (!kernel_first) variant_choice(panel, workspace);
    if (workspace.shows_speed()) {
        section(panel, workspace, tr("Estimate for"));
        gpu_choice(workspace.document.hardware, panel.row(control_height));
        return;
    }
    if (shown != nullptr && shown->document.is_users() && workspace.document.is_users())
        view_choice(panel, workspace, *shown);
    colour_choice(panel, workspace, shown);
}

}  // namespace warplens::ui
