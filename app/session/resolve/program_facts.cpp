#include "session/resolve/program_facts.h"

#include "base/cache.h"
#include "compiler/references/references.h"
#include "compiler/source/device_code.h"
#include "session/resolve/known_values.h"

namespace warplens {

std::shared_ptr<const host::ProgramFacts> facts_of(const Code& code, const host::GuessedInputs& inputs) {
    static Cache<std::pair<Code, host::GuessedInputs>, host::ProgramFacts> known(16);
    return known.get({code, inputs}, 1, [&] {
        require_within_limits(code);
        return host::read_program(code, inputs);
    });
}

std::vector<std::string> references_in(const Code& code) {
    static Cache<Code, std::vector<std::string>> known(4);
    return *known.get(code, 1, [&] { return fitting_references(code); });
}

void set_own_reference(LaunchSpec& spec, const Code& code, const std::string& name) {
    static Cache<std::pair<Code, std::string>, ReferenceCode> known(4);
    const auto reference = known.get({code, name}, 1, [&] { return reference_code(code, name); });
    OwnReference own{name, reference->is_kernel, reference->returns_into, reference->unsure_numbers};
    const auto facts = facts_of(code);
    const auto site = std::ranges::find(facts->launches, name.substr(0, name.find('<')), &host::LaunchSite::kernel);
    if (const std::optional<Dim3> block = site == facts->launches.end() ? std::nullopt : known_dimensions(site->block))
        own.launch = {known_dimensions(site->grid).value_or(spec.launch.grid), *block,
                      known_dimensions(site->shared_bytes).value_or(Dim3{spec.launch.shared_bytes}).x};
    spec.reference = reference->code;
    spec.own_reference = own;
}

}  // namespace warplens
