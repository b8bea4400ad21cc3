// The dialogs for choosing a file and for scaling a photo.
#include "base/files.h"
#include "compiler/source/includes.h"
#include "formats/outputs.h"
#include "formats/pictures/image_file.h"
#include "program/sources/project_folder.h"
#include "ui/shell/shell.h"

namespace warplens::ui {
namespace {

constexpr float scale_width = 220;
constexpr float keep_width = 170;
constexpr float buttons_height = 38;
constexpr float message_height = 62;
constexpr float dialog_width = 760;
constexpr float file_dialog_height = 600;
constexpr float scale_dialog_height = 190;

namespace fs = std::filesystem;

/// A dialog that asks for a file.
struct FileQuestion {
    DialogKind kind;
    const char* title;
    const char* verb;
    const char* suggested_ending;  ///< Follows the source's name.
    const char* extension;         ///< Added to a name without it; empty where the answer is not one new file.
    Output output = Output::new_file;
};

const FileQuestion& question_for(DialogKind kind) {
    static constexpr std::array<FileQuestion, 6> questions{{
        {DialogKind::open, phrase("Open a kernel, a scene or a picture"), phrase("Open"), "", ""},
        {DialogKind::save, phrase("Save this scene"), phrase("Save"), ".toml", ".toml", Output::scene},
        {DialogKind::save_code, phrase("Save the code, as a new file"), phrase("Save"), "", ""},
        {DialogKind::export_program, phrase("Export this one launch, with a main that warplens writes"),
         phrase("Export"), "_program.cu", ".cu", Output::program},
        {DialogKind::export_picture, phrase("Export the picture, 3840 pixels wide"), phrase("Export"), ".png", ".png",
         Output::picture},
        {DialogKind::export_frames, phrase("Export the playback as a .gif, or into a folder of frames"),
         phrase("Export"), ".gif", "", Output::animation},
    }};
    return *std::ranges::find(questions, kind, &FileQuestion::kind);
}

/// Folders first, with a slash after their names.
std::vector<std::string> listing(const fs::path& folder) {
    constexpr size_t most_entries = 2000;
    std::set<std::pair<bool, std::string>> entries{{false, "../"}};
    std::error_code ignored;
    for (fs::directory_iterator entry(folder, ignored);
         entry != fs::directory_iterator() && entries.size() < most_entries; entry.increment(ignored)) {
        const std::string name = entry->path().filename().string();
        const bool is_folder = entry->is_directory(ignored);
        if (!name.starts_with('.')) entries.emplace(!is_folder, name + (is_folder ? "/" : ""));
    }
    std::vector<std::string> names;
    names.reserve(entries.size());
    for (const auto& entry : entries) names.push_back(entry.second);
    return names;
}

/// That of the open code, with a number if a file in `folder` has it already.
std::string free_name_for_code(const Document& document, const fs::path& folder) {
    const fs::path own = document.original().file_name;
    const std::string ending = is_source_name(own) || is_header_name(own) ? own.extension().string() : ".cu";
    std::string name = own.stem().string() + ending;
    std::error_code ignored;
    for (int copy = 2; fs::exists(folder / name, ignored); ++copy)
        name = fmt::format("{}-{}{}", own.stem().string(), copy, ending);
    return name;
}

void go_to(Dialog& dialog, const fs::path& folder) {
    dialog.folder = folder.lexically_normal();
    dialog.entries = listing(dialog.folder);
}

void finish(Workspace& workspace, const Session& session) {
    Dialog& dialog = workspace.dialog;
    fs::path file = dialog.folder / std::string(trimmed(dialog.name));
    std::error_code ignored;
    const bool opens_folder = dialog.kind == DialogKind::open && trimmed(dialog.name).empty();
    if (dialog.kind != DialogKind::export_frames && !opens_folder && fs::is_directory(file, ignored)) {
        go_to(dialog, file);
        dialog.name.clear();
        return;
    }
    const std::string ending = question_for(dialog.kind).extension;
    if (!ending.empty() && extension_of(file) != ending) file += ending;
    const Dialog asked = std::exchange(dialog, {.folder = dialog.folder});
    try {
        const bool is_new_file = !ending.empty() || (asked.kind == DialogKind::export_frames && is_gif_name(file));
        if (is_new_file) require_replaceable(file, question_for(asked.kind).output);
        if (is_new_file && fs::exists(file, ignored) && file != workspace.saved_to && file != asked.replaces) {
            dialog = asked;
            dialog.replaces = file;
            dialog.message = tr("{} exists already. Confirm again to replace it.", file.filename().string());
            return;
        }
        if (asked.kind == DialogKind::open) open_file(workspace, file);
        if (asked.kind == DialogKind::save) save_scene_as(workspace, session, file);
        if (asked.kind == DialogKind::save_code) save_code_as(workspace, file);
        if (asked.kind == DialogKind::export_program) export_program_as(workspace, session, file);
        if (asked.kind == DialogKind::export_picture || asked.kind == DialogKind::export_frames)
            workspace.shell.exporting = {file, asked.kind == DialogKind::export_frames};
    } catch (const InputError& error) {
        workspace.dialog = asked;
        workspace.dialog.message = capitalised(message_of(error)) + ".";
    }
}

void choose_file(Workspace& workspace, const Session& session, Rect area) {
    Dialog& dialog = workspace.dialog;
    const bool fresh = dialog.entries.empty();
    std::error_code ignored;
    if (fresh) go_to(dialog, dialog.folder.empty() ? fs::current_path(ignored) : dialog.folder);
    const FileQuestion& question = question_for(dialog.kind);
    text(area.cut_top(px(title_height)).left(), translated(question.title), heading);
    const Rect where = area.cut_top(px(heading_row));
    text_in(where, dialog.folder.string(), mono(14, colour::muted));
    Rect bottom = area.cut_bottom(px(buttons_height));
    const Rect message = area.cut_bottom(px(message_height));
    if (dialog.message.empty() && dialog.kind == DialogKind::open) {
        paragraph(message.min + px(0, 8), message.width(),
                  workspace.shell.is_remote
                      ? tr("These are the server's files. To open a file or a folder of your own, drop it on this tab.")
                      : tr("For a program of several files, go into its folder and press Open with no name."),
                  caption);
    }
    paragraph(message.min + px(0, 8), message.width(), dialog.message, {15, colour::fault});

    bool confirmed = bar_button("confirm", bottom, translated(question.verb), 0);
    const bool cancelled = bar_button("cancel", bottom, tr("Cancel"), 0);
    confirmed |= name_box("file name", bottom, dialog.name, fresh);
    std::string chosen;
    {
        Panel list("files", area, px(10, 6), colour::well);
        for (const std::string& name : dialog.entries) {
            const Rect row = list.row(name_row);
            if (!row.is_visible()) continue;
            const Contact contact = touch("file:" + name, row);
            if (contact.hovered || name == dialog.name) fill(row, colour::empty, 4);
            fitted_text(row.left() + px(6, 0), name, {16, name.ends_with('/') ? colour::accent : colour::text},
                        row.width() - px(12));
            if (contact.clicked) chosen = name;
        }
    }
    if (chosen.ends_with('/')) {
        go_to(dialog, dialog.folder / chosen);
    } else if (!chosen.empty()) {
        confirmed = dialog.name == chosen;  // A second click confirms.
        dialog.name = chosen;
    }
    if (confirmed) finish(workspace, session);
    if (cancelled) workspace.dialog.kind = DialogKind::none;
}

void offer_scaling(Workspace& workspace, Rect area) {
    constexpr u32 scaled_side = comfortable_picture_side / 2;
    const std::shared_ptr<const Image> picture = workspace.dialog.picture;
    const u32 longest = std::max(picture->width, picture->height);
    text(area.cut_top(px(title_height)).left(), tr("A large picture"), heading);
    paragraph(area.min + px(0, 6), area.width(),
              tr("It is {}x{}, which makes {}. A smaller copy shows its blocks better, and follows the sliders faster.",
                 picture->width, picture->height, counted(u64{picture->width} * picture->height, "thread")),
              body);
    Rect bottom = area.cut_bottom(px(buttons_height));
    const bool scaled = bar_button("scale down", bottom, tr("Scale to {} pixels", scaled_side), 0, scale_width);
    const bool whole =
        longest <= limits::image_side && bar_button("keep size", bottom, tr("Keep its size"), 0, keep_width);
    if (!scaled && !whole && !button("cancel", bottom.cut_left(px(button_width)), tr("Cancel"))) return;
    workspace.dialog = {.folder = workspace.dialog.folder};
    attempt(workspace.notice, [&] {
        if (scaled) use_picture(workspace, std::make_shared<const Image>(scaled_down(*picture, scaled_side)));
        if (whole && !scaled) use_picture(workspace, picture);
    });
}

}  // namespace

void ask_for_file(Workspace& workspace, DialogKind kind) {
    std::string name =
        fs::path(workspace.document.original().file_name).stem().string() + question_for(kind).suggested_ending;
    if (kind == DialogKind::save && !workspace.saved_to.empty()) name = workspace.saved_to.filename().string();
    if (kind == DialogKind::save_code) name = free_name_for_code(workspace.document, workspace.dialog.folder);
    workspace.dialog = {.kind = kind, .folder = workspace.dialog.folder, .name = kind == DialogKind::open ? "" : name};
}

void dialogs(Workspace& workspace, const Session& session) {
    if (workspace.dialog.kind != DialogKind::none && !ImGui::IsPopupOpen("dialog")) ImGui::OpenPopup("dialog");
    const ImVec2 size =
        px(dialog_width, workspace.dialog.kind == DialogKind::scale ? scale_dialog_height : file_dialog_height);
    const Rect rect = centred(size);
    ImGui::SetNextWindowPos(rect.min);
    ImGui::SetNextWindowSize(size);
    if (!ImGui::BeginPopupModal("dialog", nullptr, ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoMove)) return;
    if (workspace.dialog.kind != DialogKind::none) {
        const Panel panel("dialog", rect, px(22, 16));
        if (workspace.dialog.kind == DialogKind::scale) {
            offer_scaling(workspace, panel.rest());
        } else {
            choose_file(workspace, session, panel.rest());
        }
    }
    if (workspace.dialog.kind == DialogKind::none) ImGui::CloseCurrentPopup();
    ImGui::EndPopup();
}

}  // namespace warplens::ui
