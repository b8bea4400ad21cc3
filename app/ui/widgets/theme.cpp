#include "ui/widgets/theme.h"

#include <implot.h>

#include <algorithm>
#include <cmath>

#include "platform/paths.h"

namespace warplens::ui {
namespace {

std::map<Face, ImFont*> fonts;
float scale = 1;
bool is_light = false;
bool is_slide = false;

/// The height of a line, in ems.
float line_share(Face face) {
    return face == Face::mono ? 1.257F : 1.362F;
}

ImFont* load_font(const char* file) {
    const std::filesystem::path path = platform::font_path(file);
    if (path.empty())
        throw SystemError(
            tr("the font {} is missing. Install Open Sans and Source Code Pro, or start warplens with ./run", file));
    return ImGui::GetIO().Fonts->AddFontFromFileTTF(path.string().c_str());
}

void set_colours() {
    const auto set = [](ImVec4* colours, std::initializer_list<int> uses, ImU32 value) {
        for (const int use : uses) colours[use] = ImGui::ColorConvertU32ToFloat4(value);
    };
    ImVec4* colours = ImGui::GetStyle().Colors;
    set(colours, {ImGuiCol_Text, ImGuiCol_InputTextCursor}, colour::text);
    set(colours, {ImGuiCol_WindowBg}, colour::window);
    set(colours, {ImGuiCol_ChildBg, ImGuiCol_ScrollbarBg}, 0);
    set(colours, {ImGuiCol_FrameBg, ImGuiCol_PopupBg}, colour::well);
    set(colours, {ImGuiCol_Border, ImGuiCol_ScrollbarGrab}, colour::line);
    set(colours, {ImGuiCol_ScrollbarGrabHovered, ImGuiCol_ScrollbarGrabActive, ImGuiCol_TextDisabled}, colour::faint);
    set(colours, {ImGuiCol_TextSelectedBg}, IM_COL32(86, 180, 233, 80));
    set(colours, {ImGuiCol_ModalWindowDimBg}, IM_COL32(8, 9, 12, 170));
    set(colours, {ImGuiCol_NavCursor}, colour::accent);
    colours = ImPlot::GetStyle().Colors;
    set(colours,
        {ImPlotCol_FrameBg, ImPlotCol_PlotBorder, ImPlotCol_AxisTick, ImPlotCol_AxisBgHovered, ImPlotCol_AxisBgActive},
        0);
    set(colours, {ImPlotCol_PlotBg}, colour::well);
}

}  // namespace

ImU32 dimmed(ImU32 to, float share) {
    const ImVec4 from = ImGui::ColorConvertU32ToFloat4(colour::panel);
    const ImVec4 end = ImGui::ColorConvertU32ToFloat4(to);
    return ImGui::ColorConvertFloat4ToU32(
        {std::lerp(from.x, end.x, share), std::lerp(from.y, end.y, share), std::lerp(from.z, end.z, share), 1});
}

ImU32 contrast_to(ImU32 other) {
    const ImVec4 parts = ImGui::ColorConvertU32ToFloat4(other);
    const bool is_warm = parts.x > parts.z;
    return is_warm ? colour::accent : colour::amber;
}

ImU32 legible(ImU32 ink) {
    constexpr float brightest = 0.4F;
    const ImVec4 parts = ImGui::ColorConvertU32ToFloat4(ink);
    const float brightness = 0.3F * parts.x + 0.59F * parts.y + 0.11F * parts.z;
    if (!is_light || ink == colour::white || ink == colour::faint || brightness <= brightest) return ink;
    const float share = brightest / brightness;
    return ImGui::ColorConvertFloat4ToU32({parts.x * share, parts.y * share, parts.z * share, parts.w});
}

void use_theme(bool light) {
    const auto choose = [&](u32 on_dark, u32 on_light) { return rgb(light ? on_light : on_dark); };
    is_light = light;
    colour::ground = light ? palette::light : palette::dark;
    colour::panel = rgb(colour::ground.panel);
    colour::empty = rgb(colour::ground.empty);
    colour::window = choose(0x13151A, 0xE6E9EE);
    colour::well = choose(0x14161B, 0xF3F5F8);
    colour::line = choose(0x39404E, 0xC3C9D4);
    heading.colour = body.colour = colour::text = choose(0xE9ECF1, 0x1A1E26);
    note.colour = caption.colour = colour::muted = choose(0x9DA5B6, 0x565F70);
    colour::faint = choose(0x6E7688, 0x7C8596);
    // A page takes these colours also where there is no OpenGL, and so no ImGui.
    if (ImGui::GetCurrentContext() != nullptr) set_colours();
}

void load_theme() {
    const std::filesystem::path korean = platform::font_path("NotoSansCJKkr-VF.ttf");
    for (const auto& [face, file] : {std::pair{Face::regular, "OpenSans-Regular.ttf"},
                                     {Face::strong, "OpenSans-SemiBold.ttf"},
                                     {Face::mono, "SourceCodePro-Medium.ttf"}}) {
        fonts[face] = load_font(file);
        if (!korean.empty())
            merge_variable_font(fonts[face], korean, face == Face::strong ? 600 : 400, 1 / line_share(face));
    }
    use_theme(is_light);
}

void scale_theme(float wanted, bool presents) {
    is_slide = presents;
    // In steps, so that resizing does not rasterise the fonts at every size on the way.
    scale = std::max(0.5F, std::floor(wanted * 20 + 0.4F) / 20);
    ImGuiStyle& style = ImGui::GetStyle();
    style.FontSizeBase = line_height(Face::regular, px(14));
    style.WindowPadding = style.ItemSpacing = {0, 0};
    style.WindowBorderSize = style.ChildBorderSize = 0;
    style.FrameBorderSize = style.PopupBorderSize = 1;
    style.FrameRounding = style.PopupRounding = style.ScrollbarRounding = px(6);
    style.ScrollbarSize = px(11);
    ImPlot::GetStyle().PlotPadding = ImPlot::GetStyle().LabelPadding = ImPlot::GetStyle().PlotMinSize = {0, 0};
}

bool is_presenting() {
    return is_slide;
}

float desk_or_hall(float desk, float hall) {
    return is_slide ? hall : desk;
}

Style value_style(float size, ImU32 ink) {
    return mono(is_slide ? std::max(size, presented_size) : size, ink);
}

float px(float size) {
    return size * scale;
}

ImFont* font_of(Face face) {
    return fonts.at(face);
}

float line_height(Face face, float em_pixels) {
    return std::round(em_pixels * line_share(face));
}

}  // namespace warplens::ui
