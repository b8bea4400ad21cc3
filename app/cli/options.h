#pragma once

#include "core/limits.h"
#include "formats/outputs.h"
#include "session/pipeline.h"

namespace warplens::cli {

/// The command line, as typed.
struct Options {
    std::string target;
    BackendChoice backend = BackendChoice::automatic;
    std::string grid;
    std::string block;
    std::string shared;
    std::string kernel;
    std::string reference;
    std::string variant;
    std::string step;
    std::string image;
    u32 image_side = 0;
    std::string order;
    std::optional<u32> seed;
    std::optional<u64> max_steps;
    std::vector<std::string> defines;
    std::vector<std::string> arguments;
    std::vector<std::string> dumps;
    std::vector<std::string> owners;
    bool json = false;
    bool samples = false;
    bool checks_all = false;
    bool large = false;
    bool csv = false;
    bool cold = false;
    bool first_picture_only = false;
    std::string sweep;
    std::string gpu;  ///< To estimate for.
    bool speed = false;
    std::vector<int> left_out;
    std::vector<int> reversed;
    std::vector<std::string> lesson_folders;
    std::string language;
    std::string theme;
    std::string view;
    bool asks = false;  ///< Open the step at its question.
    bool presents = false;
    bool frames = false;
    std::string step_by;
    std::string slider;
    std::string page;  ///< Of `exec --html`.
    bool in_browser = false;
    u16 port = 0;
    bool tests_opengl = false;
    bool verify = false;
    bool by_student = false;
    bool keeps = false;  ///< The times that the recording has already.
    size_t hints = 0;
    std::vector<std::string> files;
    std::vector<std::string> include_folders;
    std::vector<std::string> nvcc_options;
    std::vector<std::string> program_arguments;
    u32 time_limit = limits::program_seconds;
    std::string answer;
    std::string hand_out;
    std::string output;
    std::string size;
    std::string select;
    std::string transcript;
};

/// Throws InputError, before any work is done, for a file that the command may not write. `kind` is that of
/// Options::output, and absent when that is no file.
void check_outputs(const Options& options, std::optional<Output> kind);

/// NAME=VALUE, or NAME for NAME=1. Throws InputError.
std::pair<std::string, std::string> parse_define(const std::string& text);

/// Throws InputError, naming the option at fault.
Document document_of(const Options& options, const Hardware& hardware);

}  // namespace warplens::cli
