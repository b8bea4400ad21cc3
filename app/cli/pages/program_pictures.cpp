#include "cli/drawing/window_options.h"
#include "cli/pages/page_parts.h"
#include "cli/pages/pages.h"
#include "platform/child.h"
#include "ui/shell/chart_picture.h"
#include "ui/windows/offscreen_window.h"

namespace warplens::cli {
namespace {

using Picture = ProgramPictures::Picture;

constexpr double seconds_for_a_picture = 30;
constexpr size_t most_pictured_kernels = 24;

/// Of each of the program's own kernels: the first that ran and still has its data, or else the first that ran.
std::vector<u32> first_launches(const ProgramTrace& trace) {
    std::vector<u32> firsts;
    for (u32 index = 0; index < trace.launches.size(); ++index) {
        const ProgramLaunch& launch = trace.launches[index];
        if (launch.is_refused || launch.kernel_address == 0) continue;
        const auto known = std::ranges::find(firsts, launch.kernel_address,
                                             [&](u32 first) { return trace.launches[first].kernel_address; });
        if (known == firsts.end()) {
            firsts.push_back(index);
        } else if (!trace.launches[*known].recorded && launch.recorded) {
            *known = index;
        }
    }
    return firsts;
}

/// `open` gives the App, with a document open in it.
Picture draw_launch(const std::function<ui::App&(const Document&)>& open, Document document, const ProgramTrace& trace,
                    u32 index, bool is_wanted) {
    const ProgramLaunch& launch = trace.launches[index];
    Picture picture{.title = tr("Launch {}: {}", grouped(index + 1), launch.kernel + chevrons(launch.config))};
    try {
        if (!is_wanted) throw InputError(tr("a page has room for {}", counted(most_pictured_kernels, "picture")));
        if (!launch.recorded) throw InputError(tr("its data was not kept"));
        open_launch(document, trace, index);
        ui::App& app = open(document);
        const Clock::time_point start = Clock::now();
        const auto gives_up = [&] {
            const double seconds_left = app.session().launcher().progress().seconds_left().value_or(0);
            return platform::is_interrupted() || seconds_since(start) + seconds_left > seconds_for_a_picture;
        };
        if (!app.await_picture(gives_up) || !app.session().shown()->maps.has_owners)
            throw InputError(platform::is_interrupted() ? tr("it was cancelled")
                                                        : tr("the launch is too long or too large to draw here"));
        picture.image = app.picture(page_picture_size, ui::Arrangement::picture_only);
    } catch (const InputError& error) {
        picture.note = tr("There is no picture: {}.", error.message);
    }
    return picture;
}

}  // namespace

ProgramPictures draw_program(const Options& options, Pipeline& pipeline, const ProgramSource& source,
                             const ProgramTrace& trace) {
    ProgramPictures pictures;
    if (trace.arrays.empty() && trace.launches.empty()) return pictures;
    try {
        ui::OffscreenWindow window({64, 64}, pipeline.launcher().device());
        ui::ChartPicture chart = ui::draw_chart_picture(trace, page_picture_size.x);
        pictures.chart.note = chart.is_whole ? Message() : tr("The chart goes on. The window shows all of it.");
        pictures.chart.image = std::move(chart.image);

        const std::vector<u32> launches = first_launches(trace);
        const ProgramSource::File& file = source.files.front();
        Document document = open_code({.file_name = file.name, .text = file.text}, {}, pipeline.hardware(options.gpu));
        document.max_steps = options.max_steps;
        std::optional<ui::App> app;
        const auto open = [&](const Document& launch) -> ui::App& {
            if (app) {
                ui::open_document(app->workspace(), launch);
            } else {
                apply_look(options, app.emplace(window, pipeline, launch, false));
            }
            return *app;
        };
        for (const u32 launch : launches)
            pictures.kernels.push_back(
                draw_launch(open, document, trace, launch, pictures.kernels.size() < most_pictured_kernels));
    } catch (const SystemError& error) {
        // The words and the times are worth having without them.
        pictures.chart.note = tr("There is no picture: {}.", error.message);
    }
    return pictures;
}

}  // namespace warplens::cli
