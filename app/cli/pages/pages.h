#pragma once

#include "cli/options.h"
#include "program/sources/program_source.h"
#include "ui/shell/app.h"

/// The pages to hand in and to hand out, as HTML.
namespace warplens::cli {

/// What a program has printed, on both streams. Of much, only the start and the end are kept.
class KeptOutput {
public:
    void add(std::string_view text);
    [[nodiscard]] std::string text() const;

private:
    std::string start_;
    std::string end_;
    u64 left_out_ = 0;
};

/// The chart of calls, and the first launch of each kernel. Where a picture cannot be drawn, a sentence says why.
struct ProgramPictures {
    struct Picture {
        Message title;
        std::optional<Image> image;
        Message note;
    };
    Picture chart;
    std::vector<Picture> kernels;
};

/// The trace must have kept its launches.
ProgramPictures draw_program(const Options& options, Pipeline& pipeline, const ProgramSource& source,
                             const ProgramTrace& trace);

std::string program_page(const ProgramSource& source, const ProgramTrace& trace, const KeptOutput& printed,
                         const ProgramPictures& pictures);

/// For a program that could not be run, such as one that does not compile.
std::string failure_page(const ProgramSource& source, const Message& cause);

/// The steps of the lesson that is open, each answer behind a click. Throws InputError.
std::string lesson_page(ui::App& app);

}  // namespace warplens::cli
