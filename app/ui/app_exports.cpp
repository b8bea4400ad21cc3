// Pictures for slides, and playbacks as frames.
#include "scene/image_file.h"
#include "system/files.h"
#include "ui/app.h"

namespace warplens::ui {
namespace {

/// At most so many, evenly spread, with the first and the last among them.
std::vector<size_t> thinned(const std::vector<size_t>& moments) {
    constexpr size_t most_frames = 121;
    if (moments.size() <= most_frames) return moments;
    std::vector<size_t> kept(most_frames);
    for (size_t index = 0; index < most_frames; ++index)
        kept[index] = moments[index * (moments.size() - 1) / (most_frames - 1)];
    return kept;
}

std::vector<size_t> moments_of(const Shown& shown, const Playback& playback, const Detail& detail) {
    std::vector<size_t> moments{0};
    if (playback.steps_block && detail.replay) {
        while (moments.back() < detail.trace().steps.size())
            moments.push_back(next_pause(detail.trace(), moments.back(), playback.step_by, true));
        return thinned(moments);
    }
    const u64 all = length_of_playback(shown);
    const u64 count = std::min<u64>(all, 120);
    for (u64 index = 1; index <= count; ++index) moments.push_back(index * all / count);
    return moments;
}

}  // namespace

Image App::render_picture(Dim3 size) {
    // Some views move to another block as the playback goes on, and then need that block's replay.
    for (int frames = 0;; ++frames) {
        session_.update(state_.setup, state_.lab);
        const bool ready = frames >= 2 && !session_.is_replaying() && !session_.is_drawing();
        state_.hovered.reset();
        Window::begin_canvas(size);
        compose(Arrangement::picture_only);
        if (ready && !session_.is_replaying()) return Window::draw_canvas(size);
        ImGui::EndFrame();
        if (session_.is_replaying() || session_.is_drawing()) Window::wait_for_events(0.01);
    }
}

void App::export_next() {
    Export job = std::exchange(state_.shell.exporting, std::nullopt).value();
    if (session_.shown() == nullptr) throw InputError(tr("only a launch that runs can be exported"));
    Playback& playback = state_.playback;
    playback.playing = false;
    if (!job.is_playback) {
        save_png(job.path, render_picture(job.size.value_or(slide_size)));
        state_.notice = {tr("Exported {}.", job.path.filename().string())};
        return;
    }
    if (job.moments.empty()) {
        std::error_code ignored;
        make_folder(job.path);
        if (std::filesystem::exists(job.path / "0000.png", ignored))
            throw InputError(tr("{} holds frames already: choose another folder", job.path.string()));
        job.moments = moments_of(*session_.shown(), playback, detail_);
    }
    const size_t moment = job.moments[job.done];
    playback.steps = moment;
    playback.blocks = playback.steps_block || moment == job.moments.back() ? std::nullopt
                                                                           : std::optional(static_cast<double>(moment));
    save_png(job.path / fmt::format("{:04}.png", job.done), render_picture(job.size.value_or(frame_size)));
    state_.notice = {
        tr("Exported {} of {} frames into {}.", ++job.done, job.moments.size(), job.path.filename().string())};
    if (job.done < job.moments.size()) state_.shell.exporting = std::move(job);
}

}  // namespace warplens::ui
