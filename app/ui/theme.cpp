#include "ui/theme.h"

#include <fmt/format.h>
#include <implot.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "platform/platform.h"

namespace warplens::ui {
namespace {

std::array<ImFont*, 3> fonts{};
float scale = 1;
bool has_korean = false;

ImFont* load_font(const char* file) {
    const std::filesystem::path path = platform::font_path(file);
    if (path.empty())
        throw SystemError(fmt::format(
            "the font {} is missing. Install Open Sans and Source Code Pro, or start warplens with ./run", file));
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
    set(colours, {ImPlotCol_AxisText}, colour::muted);
    set(colours, {ImPlotCol_AxisGrid}, colour::empty);
}

}  // namespace

ImU32 dimmed(ImU32 to, float share) {
    const ImVec4 from = ImGui::ColorConvertU32ToFloat4(colour::panel);
    const ImVec4 end = ImGui::ColorConvertU32ToFloat4(to);
    return ImGui::ColorConvertFloat4ToU32(
        {std::lerp(from.x, end.x, share), std::lerp(from.y, end.y, share), std::lerp(from.z, end.z, share), 1});
}

void load_theme() {
    fonts = {load_font("OpenSans-Regular.ttf"), load_font("OpenSans-SemiBold.ttf"),
             load_font("SourceCodePro-Medium.ttf")};
    set_colours();
}

void load_fonts_for(std::string_view text) {
    // In UTF-8, Hangul and the other scripts of that font start with these bytes.
    const bool needed = std::ranges::any_of(
        text, [](char byte) { return static_cast<u8>(byte) >= 0xE3 && static_cast<u8>(byte) <= 0xED; });
    if (!needed || std::exchange(has_korean, true)) return;
    std::filesystem::path path;
    for (const char* file : {"NanumGothic.ttf", "NotoSansCJK-Regular.ttc", "NotoSansCJKkr-VF.ttf"}) {
        if (path.empty()) path = platform::font_path(file);
    }
    for (ImFont* font : fonts) {
        ImFontConfig config;
        config.MergeMode = true;
        config.DstFont = font;
        // ImGui's rasteriser draws a variable font at its thinnest weight, and this darkens it.
        config.RasterizerMultiply = path.stem().string().ends_with("VF") ? 2.2F : 1;
        if (!path.empty()) ImGui::GetIO().Fonts->AddFontFromFileTTF(path.string().c_str(), 0, &config);
    }
}

void scale_theme(ImVec2 window_size) {
    // In steps, so that resizing does not rasterise the fonts at every size on the way.
    scale = std::max(0.7F, std::floor(std::min(window_size.x / 1920, window_size.y / 1080) * 20 + 0.4F) / 20);
    ImGuiStyle& style = ImGui::GetStyle();
    style.FontSizeBase = line_height(Face::regular, px(14));
    style.WindowPadding = style.ItemSpacing = {0, 0};
    style.WindowBorderSize = style.ChildBorderSize = 0;
    style.FrameBorderSize = style.PopupBorderSize = 1;
    style.FrameRounding = style.PopupRounding = style.ScrollbarRounding = px(6);
    style.ScrollbarSize = px(11);
    ImPlot::GetStyle().PlotPadding = ImPlot::GetStyle().LabelPadding = ImPlot::GetStyle().PlotMinSize = {0, 0};
}

float px(float size) {
    return size * scale;
}

ImFont* font_of(Face face) {
    return fonts.at(static_cast<size_t>(face));
}

float line_height(Face face, float em_pixels) {
    return std::round(em_pixels * (face == Face::mono ? 1.257F : 1.362F));
}

}  // namespace warplens::ui
