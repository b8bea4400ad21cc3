// libFuzzer's entry point. $WARPLENS_FUZZ names the parser. Any input may be refused, and nothing else may happen.
#include <unistd.h>

#include "base/files.h"
#include "base/text_file.h"
#include "compiler/ptx/kernel.h"
#include "compiler/ptx/parser.h"
#include "compiler/references/references.h"
#include "compiler/source/conditions.h"
#include "compiler/source/device_code.h"
#include "compiler/source/shared_probes.h"
#include "core/inputs/notation.h"
#include "formats/lessons/lesson_file.h"
#include "formats/scene_file.h"
#include "platform/paths.h"
#include "program/reading/launches.h"
#include "session/document_files.h"
#include "support/noisy_program.h"
#include "support/noisy_tab.h"

namespace warplens {
namespace {

template <class Parse>
void may_refuse(Parse parse) {
    try {
        parse();
    } catch (const InputError&) {
        return;
    }
}

void fuzz_ptx(const std::string& text) {
    const ptx::Module module = ptx::parse(text);
    const ptx::DebugInfo debug = ptx::read_debug_info(module);
    ptx::flatten(module, debug, ptx::find_kernel(module, debug, ""),
                 module.files.empty() ? "" : module.files.begin()->second);
}

void fuzz_source(const std::string& bytes) {
    const Code code{.file_name = "k.cu", .text = decode_text(bytes)};
    may_refuse([&] { add_shared_probes(extract_device_code(code).code.text, "probe"); });
    conditions_in(code.text);
    for (const host::KernelName& kernel : host::read_program(code).kernels) {
        Code with_kernel = code;
        with_kernel.kernel = kernel.name;
        for (const std::string& name : fitting_references(with_kernel))
            may_refuse([&] { reference_code(with_kernel, name); });
    }
}

void fuzz_arguments(const std::string& text) {
    may_refuse([&] { parse_dimensions(text); });
    may_refuse([&] { parse_assignment(text); });
    may_refuse([&] { parse_element(text); });
    may_refuse([&] { evaluate(text, {{"n", 21}, {"block.x", 8}}); });
    const std::string written = format_argument(parse_argument(text));
    std::string again;
    may_refuse([&] { again = format_argument(parse_argument(written)); });
    if (again != written) throw std::logic_error("'" + written + "' does not read back");
}

void fuzz_requests(const std::string& bytes) {
    static Launcher launcher(BackendChoice::emulator);
    testing::serve_noise(bytes, launcher);
}

void fuzz_tab(const std::string& bytes) {
    static testing::NoisyTab tab;
    tab.send(bytes);
}

void fuzz_scene(const std::string& text) {
    static const std::filesystem::path file =
        std::filesystem::temp_directory_path() / ("warplens-fuzz-" + std::to_string(getpid()) + ".toml");
    write_file(file, text);
    may_refuse([&] { spec_of(open_target(file)); });
    may_refuse([&] {
        const auto lesson = std::make_shared<Lesson>(load_lesson(file, platform::data_path("kernels")));
        spec_of(open_variant(lesson, lesson->variants.size() - 1));
        for (const LessonStep& step : lesson->steps) spec_of(open_step(lesson, step));
    });
    std::filesystem::remove(file);
}

}  // namespace
}  // namespace warplens

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer chooses the name.
extern "C" int LLVMFuzzerTestOneInput(const char* data, size_t size) {
    using namespace warplens;
    static const auto parse =
        std::map<std::string, void (*)(const std::string&)>{
            {"ptx", fuzz_ptx},     {"source", fuzz_source}, {"arguments", fuzz_arguments},
            {"scene", fuzz_scene}, {"tab", fuzz_tab},       {"requests", fuzz_requests}}
            .at(platform::environment("WARPLENS_FUZZ").value_or(""));
    may_refuse([&] { parse({data, size}); });
    return 0;
}
