// Compares every instruction with answers recorded on a real GPU.
// To record them again there: WARPLENS_RECORD=tests/data/gpu_answers.txt build/warplens_tests
// --gtest_filter='*Instructions*gpu'
#include <fmt/format.h>

#include <cmath>
#include <sstream>

#include "base/files.h"
#include "platform/paths.h"
#include "support/assembly.h"
#include "support/instruction_forms.h"
#include "support/launches.h"

namespace warplens::testing {
namespace {

ON_EACH_BACKEND(Instructions);

int register_bits(const std::string& type) {
    return type == "count" ? 32 : std::max(16, std::stoi(type.substr(1)));
}

std::string as_statement(const Form& form, size_t index) {
    const auto declare = [](char name, const std::string& type) {
        return fmt::format(".reg .{} {}; ", type == "pred" ? type : fmt::format("b{}", register_bits(type)), name);
    };
    std::string code = declare('d', form.result);
    for (size_t input = 0; input < form.inputs.size(); ++input) {
        const std::string& type = form.inputs[input];
        const char name = std::string_view("abce")[input];
        code += declare(name, type);
        code += type == "pred" ? fmt::format("setp.ne.u64 {}, %{}, 0; ", name, input + 1)
                               : fmt::format("cvt.u{}.u64 {}, %{}; ", register_bits(type), name, input + 1);
    }
    code += form.code + (form.result == "pred" ? " selp.u64 %0, 1, 0, d;"
                                               : fmt::format(" cvt.u64.u{} %0, d;", register_bits(form.result)));
    return fmt::format(
        "p = in + 4 * ({0} + threadIdx.x); q = out + {0} + threadIdx.x;"
        R"( asm volatile("{{ {1} }}" : "=l"(r) : "l"(p[0]), "l"(p[1]), "l"(p[2]), "l"(p[3]), "l"(q) : "memory"); *q = r;)"
        "\n",
        index * trials_a_form, code);
}

LaunchSpec scene_of_forms(std::span<const Form> forms) {
    std::string source =
        "using u64 = unsigned long long;\n__global__ void k(const u64* in, u64* out) { const u64* p; u64* q; u64 r;\n";
    BufferSpec inputs{.shape = {.type = Scalar::u64, .count = 4 * forms.size() * trials_a_form}, .fill = Fill::list};
    for (size_t index = 0; index < forms.size(); ++index) {
        source += as_statement(forms[index], index);
        for (u32 trial = 0; trial < trials_a_form; ++trial) {
            for (size_t input = 0; input < 4; ++input)
                inputs.list.push_back(input < forms[index].inputs.size() ? trial_input(forms[index], input, trial) : 0);
        }
    }
    LaunchSpec spec = kernel_spec(source + "}", {1}, {trials_a_form},
                                  {{"out", fmt::format("u64[{}]", forms.size() * trials_a_form)}});
    spec.arguments["in"] = inputs;
    return spec;
}

/// A form with one input repeats itself after its 16 edge values, unless it depends on the lane.
u32 distinct_trials(const Form& form) {
    return form.inputs.size() == 1 ? warp_size : trials_a_form;
}

bool agree(const Form& form, u64 got, u64 wanted) {
    if (got == wanted || (form.result != "f32" && form.result != "f64")) return got == wanted;
    const Scalar type = form.result == "f32" ? Scalar::f32 : Scalar::f64;
    const double a = to_double(type, got);
    const double b = to_double(type, wanted);
    return (type == Scalar::f64 && std::isnan(a) && std::isnan(b)) ||
           (form.approximate && std::abs(a - b) <= 1e-6 + 1e-5 * std::abs(b) && std::isfinite(b));
}

std::map<std::string, std::vector<u64>> recorded_answers() {
    std::map<std::string, std::vector<u64>> answers;
    std::istringstream file(read_file(test_data("data/gpu_answers.txt")));
    for (std::string line; std::getline(file, line);) {
        std::istringstream fields(line);
        std::string name;
        fields >> name >> std::hex;
        for (u64 value = 0; name != "#" && fields >> value;) answers[name].push_back(value);
    }
    return answers;
}

TEST_P(Instructions, MatchARealGpuOnEdgeValues) {
    constexpr size_t batch = 64;
    const std::vector<Form> forms = instruction_forms();
    ASSERT_GT(forms.size(), 100);
    const auto record_to = on_gpu() ? platform::environment("WARPLENS_RECORD") : std::nullopt;
    auto recorded = record_to ? decltype(recorded_answers()){} : recorded_answers();
    std::string recording =
        fmt::format("# Recorded on an {} by tests/backends/instructions_test.cpp.\n", launcher().device().name);
    for (size_t first = 0; first < forms.size(); first += batch) {
        const auto some = std::span(forms).subspan(first, std::min(batch, forms.size() - first));
        const RunResult result = run(scene_of_forms(some));
        for (size_t index = 0; index < some.size(); ++index) {
            const Form& form = some[index];
            const auto got = result.maps.values(1).as<u64>().subspan(index * trials_a_form, distinct_trials(form));
            recording += form.name;
            for (const u64 value : got) recording += fmt::format(" {:x}", value);
            recording += "\n";
            if (record_to) continue;
            const std::vector<u64>& wanted = recorded[form.name];
            ASSERT_EQ(wanted.size(), got.size()) << form.name << " has not been recorded";
            for (u32 trial = 0; trial < got.size(); ++trial) {
                if (agree(form, got[trial], wanted[trial])) continue;
                std::string inputs;
                for (size_t input = 0; input < form.inputs.size(); ++input)
                    inputs += fmt::format(" {:x}", trial_input(form, input, trial));
                ADD_FAILURE() << fmt::format("{}{} gives {:x}, and the GPU gave {:x}", form.name, inputs, got[trial],
                                             wanted[trial]);
                break;
            }
        }
    }
    if (record_to) write_file(*record_to, recording);
}

TEST(GuardedPtx, OfEveryInstructionAssembles) {
    const std::vector<Form> forms = instruction_forms();
    EXPECT_EQ(assembly_errors(scene_of_forms(forms)), "");
}

}  // namespace
}  // namespace warplens::testing
