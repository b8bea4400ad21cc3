#pragma once

#include "session/document.h"

namespace warplens {

/// The code has no kernel to launch. That is no mistake in a whole program.
struct NoKernel : InputError {
    using InputError::InputError;
};

/// Where an argument or the launch came from, surest first.
/// With `guessed_fill`, a buffer's size is the program's and only its contents are a guess.
enum class Origin : u8 { given, photo, program, guessed_fill, guess };

constexpr EnumNames<Origin, 5> origin_names{{{Origin::given, "given"},
                                             {Origin::photo, "photo"},
                                             {Origin::program, "program"},
                                             {Origin::guessed_fill, "guessed-fill"},
                                             {Origin::guess, "guess"}}};

/// A LaunchSpec with nothing missing, and where each part of it came from.
struct ResolvedLaunch {
    LaunchSpec spec;
    std::map<std::string, Origin> origins;  ///< Of the arguments.
    Origin launch_origin = Origin::given;   ///< That of its least sure part.
    std::set<LaunchRefusal::Part> guessed_parts;
    u32 dimensions = 1;                   ///< How many of threadIdx and blockIdx the kernel uses.
    std::vector<std::string> kernels;     ///< All that the file has.
    std::vector<std::string> references;  ///< The functions and kernels that it could be compared with.
    Message why_not_compared;             ///< With the one that was chosen. The picture comes all the same.
    std::vector<Message> notes;
    std::vector<std::string> other_launches;  ///< The kernels that the program launches besides, or again.
    std::set<std::string> only_written;       ///< The buffers whose contents cannot matter.
    bool has_guessed_template = false;
    bool is_in_program = false;  ///< It is of a project, or the file's host code launches some kernel.
    std::string cpu_loop;        ///< Empty once a lesson's code has been edited.
};

enum class Strictness : u8 {
    strict,   ///< An argument that does not fit the kernel is an error.
    lenient,  ///< It is dropped, since the kernel is being edited under it.
};

/// Fills in what the document leaves open from the program's own host code, and guesses the rest. Throws InputError.
ResolvedLaunch resolve_launch(const Document& document, Launcher& launcher, Strictness strictness,
                              const std::stop_token& stop = {});

/// The origins in words, a sentence for each kind but `given`.
std::vector<std::string> describe_origins(const ResolvedLaunch& resolved);

/// The document with everything that was filled in written out, so that it opens the same in any later release.
Document pinned(Document document, const ResolvedLaunch& resolved);

}  // namespace warplens
