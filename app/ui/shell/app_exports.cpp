// Pictures for slides, and playbacks as films.
#include "formats/pictures/film.h"
#include "formats/pictures/image_file.h"
#include "ui/shell/app.h"

namespace warplens::ui {
namespace {

/// At most so many, evenly spread, with the first and the last among them.
std::vector<size_t> thinned(const std::vector<size_t>& moments) {
    if (moments.size() <= most_film_frames) return moments;
    std::vector<size_t> kept(most_film_frames);
    for (size_t index = 0; index < most_film_frames; ++index)
        kept[index] = moments[index * (moments.size() - 1) / (most_film_frames - 1)];
    return kept;
}

/// From none of `all` blocks or calls to the last.
std::vector<size_t> moments_up_to(u64 all) {
    std::vector<size_t> moments{0};
    const u64 count = std::min<u64>(all, most_film_frames - 1);
    for (u64 index = 1; index <= count; ++index) moments.push_back(index * all / count);
    return moments;
}

/// Of whatever stands in the picture's place.
std::vector<size_t> moments_of(const Workspace& workspace, Session& session, const BlockDetail& detail) {
    if (workspace.program.is_shown) return moments_up_to(session.program().run()->trace.steps.size());
    if (workspace.timing.wishes.sweeps || workspace.shows_speed() || workspace.document.before_launch ||
        !session.shown()->maps.has_owners)
        throw InputError(tr("nothing plays here, so there are no frames. Export it as one picture"));
    const Playback& playback = workspace.playback;
    if (!playback.steps_block || !detail.replay) return moments_up_to(length_of_playback(*session.shown()));
    std::vector<size_t> moments{0};
    while (moments.back() < detail.trace().steps.size())
        moments.push_back(next_pause(detail.trace(), moments.back(), playback.step_by, true));
    return thinned(moments);
}

}  // namespace

Image App::picture(Dim3 size, Arrangement arrangement) {
    const bool is_slide = arrangement == Arrangement::hand_out;
    // Some views move to another block as the playback goes on, and then need that block's replay.
    for (int frames = 0;; ++frames) {
        update_session();
        const bool ready = frames >= 2 && !session_.is_replaying() && !session_.is_running();
        workspace_.hovered.reset();
        Window::begin_picture(size, presenting_size, is_slide);
        compose(arrangement);
        if (ready && !session_.is_replaying())
            return Window::draw_picture(size, is_slide ? colour::window : colour::panel);
        ImGui::EndFrame();
        if (session_.is_replaying() || session_.is_running()) window_.wait_for_events(0.01);
    }
}

void App::export_next() {
    Export task = std::exchange(workspace_.shell.exporting, std::nullopt).value();
    ProgramPanelState& program = workspace_.program;
    if (program.is_shown ? session_.program().run() == nullptr : session_.shown() == nullptr)
        throw InputError(tr("only a launch that runs can be exported"));
    Playback& playback = program.is_shown ? program.playback : workspace_.playback;
    playback.playing = false;
    if (!task.is_playback) {
        save_png(task.path, picture(task.size.value_or(slide_size), Arrangement::picture_only));
        workspace_.shell.saved_file = task.path;
        workspace_.notice = {tr("Exported {}.", task.path.filename().string())};
        return;
    }
    if (task.moments.empty()) {
        task.moments = moments_of(workspace_, session_, detail_);
        task.film = std::make_shared<Film>(task.path, task.moments.size());
        program.chosen.reset();
    }
    const size_t moment = task.moments[task.film->done()];
    playback.steps = moment;
    playback.blocks = playback.steps_block || moment == task.moments.back()
                          ? std::nullopt
                          : std::optional(static_cast<double>(moment));
    task.film->add(picture(task.size.value_or(task.film->usual_size()), Arrangement::picture_only));
    workspace_.notice = {
        tr("Exported {} of {} frames into {}.", task.film->done(), task.moments.size(), task.path.filename().string())};
    if (!task.film->is_complete()) {
        workspace_.shell.exporting = std::move(task);
    } else if (is_gif_name(task.path)) {
        workspace_.shell.saved_file = task.path;
    }
}

}  // namespace warplens::ui
