#include "ui/panels/panels.h"

namespace warplens::ui {

constexpr float four_columns_above = 860;
constexpr float column_gap = 20;

void device_tab(const Session& session, const Rect& rect) {
    const Launcher& launcher = session.launcher();
    const gpu::Device& device = device_to_describe(launcher, *session.shown()->document.hardware.gpu);
    Panel panel("device", rect, px(side_padding, 8));
    // On a slide it has the whole screen.
    const float scale = desk_or_hall(1, 1.35F);
    const auto sized = [&](const Style& style) { return Style{style.size * scale, style.colour, style.face}; };
    const Rect name = text(panel.row(heading_row * scale).left(), device.name, sized(heading));
    if (!launcher.has_gpu())
        text(name.right() + px(14, 0), tr("the one that times are estimated for: there is no GPU here"),
             sized({15, colour::amber}));
    const std::array<std::pair<std::string, std::string>, 8> limits{
        {{tr("Compute capability"), fmt::format("{}.{}", device.major, device.minor)},
         {tr("SMs"), grouped(device.multiprocessors)},
         {tr("Threads an SM"), grouped(device.threads_an_sm)},
         {tr("Blocks an SM"), grouped(device.blocks_an_sm)},
         {tr("Registers an SM"), grouped(device.registers_an_sm)},
         {tr("Shared memory an SM"), fmt::format("{} KiB", device.shared_an_sm >> 10)},
         {tr("L2 cache"), format_bytes(device.l2_bytes)},
         {tr("Global memory"), format_bytes(device.memory_bytes)}}};
    const size_t across = rect.width() > px(four_columns_above) && !is_presenting() ? 4 : 2;
    Rect row;
    for (size_t index = 0; index < limits.size(); ++index) {
        if (index % across == 0) row = panel.row(label_row * scale);
        Rect cell = row.cut_left(panel.rest().width_of_each(across));
        cell.cut_right(px(column_gap * desk_or_hall(1, 4)));
        take_right(cell, limits.at(index).second, sized(body), 6);
        text_in(cell, limits.at(index).first, sized(caption));
    }
    panel.gap(8);
    if (const auto& timed = session.timed(); timed && (timed->gpu() || timed->timing.estimate)) {
        const gpu::Occupancy& needs = timed->gpu() ? timed->gpu()->occupancy : timed->timing.estimate->occupancy;
        panel.paragraph(tr("This kernel takes {} a thread, and {} of shared memory a block.",
                           counted(needs.registers, "register"), format_bytes(needs.shared_bytes)),
                        sized(body));
    }
    panel.paragraph(tr("nvcc -arch=sm_{0}{1} makes machine code for this generation, and PTX that the driver can "
                       "compile for any later one. Older GPUs can run neither.",
                       device.major, device.minor),
                    sized(note));
    panel.gap(6);
    panel.paragraph(tr("A program uses device 0 until it calls cudaSetDevice. cudaGetDeviceCount says how many there "
                       "are, and CUDA_VISIBLE_DEVICES hides or reorders them, for warplens too."),
                    sized(note));
    static const std::vector<std::string> names = gpu::device_names();
    for (size_t index = 0; index < names.size(); ++index)
        panel.paragraph(tr("Device {}: {}", index, names[index]), sized(body));
}

}  // namespace warplens::ui
