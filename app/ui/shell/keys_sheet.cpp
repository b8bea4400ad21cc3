// The sheet that lists all the keys.
#include "ui/shell/shell.h"

namespace warplens::ui {

constexpr float keys_width = 160;
constexpr float sheet_title_height = 44;

constexpr ImVec2 sheet_size{1040, 664};

void keys_sheet(Workspace& workspace) {
    constexpr std::array<std::pair<const char*, const char*>, 34> keys{
        {{"PgDn  PgUp", phrase("Next or previous step")},
         {"Shift+PgDn", phrase("Skip a question")},
         {"R", phrase("Reset the lesson")},
         {"N  P", phrase("Next or previous lesson")},
         {"X", phrase("To the lesson's exercise, or back")},
         {"1 … 5", phrase("The core lessons, and your kernel")},
         {"K  Shift+K", phrase("Next or previous kernel")},
         {"A", phrase("Another kernel beside this one")},
         {"[  ]", phrase("Halve or double the block")},
         {",  .", phrase("One block fewer or more")},
         {"↑  ↓", phrase("Another thread; with Shift, block")},
         {"G", phrase("Go to an element")},
         {"Space", phrase("Play or pause")},
         {"←  →", phrase("One step of the playback, or one visit of a stop")},
         {"Home  End", phrase("Its start or end")},
         {"B", phrase("Step a block, or the launch")},
         {"+  -  0", phrase("Zoom the picture")},
         {"O", phrase("The next warp order")},
         {"V", phrase("What the cells show")},
         {"J  Shift+J", phrase("The next or previous stage of the tiles")},
         {"M", phrase("The memory strip, or the whole array")},
         {"F5  Esc", phrase("Start or stop presenting")},
         {"C", phrase("Colour by something else")},
         {"D", phrase("The next tab of results")},
         {"F  S", phrase("The Speed view; sweeps")},
         {"F2  Esc", phrase("Edit the kernel, or stop")},
         {"Ctrl+Enter  H", phrase("Check an exercise; a hint")},
         {"T", phrase("Light or dark")},
         {"L", phrase("English or Korean")},
         {"Ctrl + - 0", phrase("Zoom the text")},
         {"Ctrl+O  Ctrl+S", phrase("Open; save a scene")},
         {"Ctrl+D  Ctrl+E", phrase("Save the code; export a program")},
         {"Ctrl+P  Ctrl+F", phrase("Export the picture; a GIF")},
         {"?  F1", phrase("This list")}}};
    const Sheet sheet("keys", centred(px(sheet_size.x, sheet_size.y)), workspace.shell.shows_keys);
    if (!sheet.is_open()) return;
    Panel panel("keys", sheet.rect(), px(28, 16));
    text(panel.row(sheet_title_height).left(), tr("Keys"), {21, colour::text, Face::strong});
    for (size_t index = 0; index < keys.size() / 2; ++index) {
        Rect row = panel.row(button_height);
        for (const auto& [key, meaning] : {keys.at(index), keys.at(index + keys.size() / 2)}) {
            Rect cell = row.cut_left(panel.rest().width() / 2);
            text(cell.cut_left(px(keys_width)).left(), key, mono(16, colour::accent));
            fitted_text(cell.left(), translated(meaning), {17}, cell.width() - px(10));
        }
    }
}

}  // namespace warplens::ui
