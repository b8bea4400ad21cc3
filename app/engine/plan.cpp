#include "engine/plan.h"

#include <fmt/format.h>

#include <algorithm>

#include "engine/evident.h"
#include "engine/guesses.h"
#include "model/language.h"
#include "model/limits.h"
#include "scene/specs.h"

namespace warplens {
namespace {

bool fits(const Parameter& parameter, const Argument& argument) {
    const auto* buffer = std::get_if<BufferSpec>(&argument);
    if (buffer == nullptr) return parameter.buffer == 0;
    return parameter.buffer != 0 && (!parameter.value || is_alike(parameter.value->type, buffer->shape.type));
}

class Planner {
public:
    Planner(const Setup& setup, Workshop& workshop)
        : setup_(setup), workshop_(workshop), plan_{.scene = scene_of(setup)}, scene_(plan_.scene) {}

    Plan run(Strictness strictness, const std::stop_token& stop) {
        reading_ = workshop_.read(scene_.code);
        choose_kernel(strictness);
        built_ = workshop_.build(scene_.code, Build::traced);
        plan_.dimensions = dimensions_used(kernel());
        plan_.notes.insert(plan_.notes.begin(), built_->notes.begin(), built_->notes.end());
        if (site_ != nullptr && !kernel().parameters.empty() &&
            site_->arguments.size() != kernel().parameters.back().position + 1)
            site_ = nullptr;
        take_given(strictness);

        for (const Parameter& parameter : kernel().parameters) take_from_program(parameter);
        choose_launch();
        for (const Parameter& parameter : kernel().parameters) {
            if (parameter.buffer == 0 && !scene_.arguments.contains(parameter.name))
                set(parameter.name, guess_number(parameter, scene_.launch, plan_.dimensions), Origin::guess);
        }
        for (const Parameter& parameter : kernel().parameters) {
            if (parameter.buffer != 0 && plan_.origins[parameter.name] != Origin::given) complete_buffer(parameter);
        }
        take_symbols();
        if (scene_.position.empty() && plan_.dimensions == 1) scene_.position = {guess_position(scene_.code, kernel())};
        refine_guesses(scene_, guessed_sizes_, guessed_fills_, workshop_, stop);
        note_origins();
        return std::move(plan_);
    }

private:
    [[nodiscard]] const ptx::Kernel& kernel() const { return *built_->kernel; }

    void set(const std::string& name, const Argument& argument, Origin origin) {
        scene_.arguments[name] = argument;
        plan_.origins[name] = origin;
    }

    void choose_kernel(Strictness strictness) {
        const std::vector<host::KernelName>& kernels = reading_->kernels;
        if (!reading_->has_device_code)
            throw InputError(tr("{} has no kernel: there is no __global__ function in it", scene_.code.file_name));
        for (const host::KernelName& kernel : kernels) plan_.kernels.push_back(kernel.name);
        const auto named = [&](const std::string& name) {
            const std::string bare = name.substr(0, name.find('<'));
            return std::ranges::find_if(
                kernels, [&](const host::KernelName& it) { return it.name == bare || it.name.ends_with("::" + bare); });
        };
        std::string& name = scene_.code.kernel;
        if (strictness == Strictness::lenient && named(name) == kernels.end()) name.clear();
        auto chosen = named(name);
        if (name.empty() && !kernels.empty()) {
            // The first launch, passing over empty warm-up kernels if there is one with data.
            const auto is_known = [&](const host::LaunchSite& site) { return named(site.kernel) != kernels.end(); };
            auto launched = std::ranges::find_if(reading_->launches, [&](const host::LaunchSite& site) {
                return is_known(site) && !site.arguments.empty();
            });
            if (launched == reading_->launches.end()) launched = std::ranges::find_if(reading_->launches, is_known);
            chosen = launched == reading_->launches.end() ? kernels.begin() : named(launched->kernel);
            if (kernels.size() > 1)
                plan_.notes.push_back(tr("Of the kernels {}, this is {}.", listed(plan_.kernels), chosen->name));
        }
        if (chosen == kernels.end()) return;
        name = chosen->name +
               (name.find('<') == std::string::npos ? chosen->guessed_arguments : name.substr(name.find('<')));
        const auto site = std::ranges::find(reading_->launches, chosen->name, &host::LaunchSite::kernel);
        if (site != reading_->launches.end()) site_ = &*site;
    }

    void take_given(Strictness strictness) {
        const std::vector<Parameter>& parameters = kernel().parameters;
        spread_struct_arguments();
        const size_t dropped = std::erase_if(scene_.arguments, [&](const auto& entry) {
            if (strictness == Strictness::strict && setup_.arguments.contains(entry.first)) return false;
            const auto parameter = std::ranges::find(parameters, entry.first, &Parameter::name);
            return parameter == parameters.end() ? std::ranges::count(kernel().regions, entry.first, &Region::name) == 0
                                                 : !fits(*parameter, entry.second);
        });
        for (const Parameter& parameter : parameters)
            plan_.origins[parameter.name] = scene_.arguments.contains(parameter.name) ? Origin::given : Origin::guess;
        // A lesson's reference and output describe its own signature only.
        if (dropped > 0 || scene_.arguments.size() != parameters.size()) scene_.reference.reset();
        if (!scene_.arguments.contains(scene_.output)) scene_.output.clear();
    }

    /// `p=1,2,3` for a struct gives its members in order.
    void spread_struct_arguments() {
        for (const auto& [name, argument] : setup_.arguments) {
            std::vector<std::string> members;
            for (const Parameter& parameter : kernel().parameters) {
                if (parameter.name.starts_with(name + ".")) members.push_back(parameter.name);
            }
            const auto* text = std::get_if<std::string>(&argument);
            if (text == nullptr || members.empty() || split(*text, ',').size() != members.size()) continue;
            for (size_t index = 0; index < members.size(); ++index)
                scene_.arguments[members[index]] = std::string(trimmed(split(*text, ',')[index]));
            scene_.arguments.erase(name);
        }
    }

    [[nodiscard]] host::Value passed(const Parameter& parameter) const {
        if (site_ == nullptr) return {};
        const host::Value& argument = site_->arguments.at(parameter.position);
        const size_t dot = parameter.name.find('.');
        return dot == std::string::npos ? argument : argument.member_or_nothing(parameter.name.substr(dot + 1));
    }

    /// Bytes stay bytes, but the channels of a uchar4 make one pixel.
    static Shape element_of(const Parameter& parameter) {
        const Shape element = parameter.value.value_or(Shape{.type = Scalar::u32});
        return {.type = element.type, .channels = element.type == Scalar::u8 ? element.channels : 1};
    }

    void take_from_program(const Parameter& parameter) {
        if (scene_.arguments.contains(parameter.name)) return;
        const host::Value value = passed(parameter);
        if (parameter.buffer == 0) {
            if (const auto number = evident_number(value, parameter.value.value_or(Shape{}).type))
                set(parameter.name, *number, Origin::program);
        } else if (value.memory && value.memory->bytes >= 1 && value.offset >= 0) {
            BufferSpec buffer{.shape = element_of(parameter)};
            set_extent(
                buffer.shape, 0,
                static_cast<i64>(std::min(value.memory->bytes.value_or(0), 1e15)) / buffer.shape.element_bytes());
            buffer.skip =
                static_cast<u64>(value.offset) * parameter.value.value_or(Shape{}).channels / buffer.shape.channels;
            set(parameter.name, buffer, Origin::program);
        }
    }

    void choose_launch() {
        Launch& launch = scene_.launch;
        const auto evident = [&](host::Value host::LaunchSite::* part) {
            return site_ == nullptr ? std::nullopt : evident_dimensions(site_->*part);
        };
        const auto choose = [&](bool given, const std::optional<Dim3>& from_program, Dim3& size, const auto& guess) {
            if (given) return;
            size = from_program ? *from_program : guess();
            plan_.launch_origin = std::max(plan_.launch_origin, from_program ? Origin::program : Origin::guess);
        };
        choose(!setup_.open_block, evident(&host::LaunchSite::block), launch.block,
               [&] { return guess_block(kernel()); });
        // The program's grid goes with the program's block.
        const bool own_block = evident(&host::LaunchSite::block).value_or(launch.block) == launch.block;
        choose(!setup_.open_grid, own_block ? evident(&host::LaunchSite::grid) : std::nullopt, launch.grid,
               [&] { return guess_grid(scene_, plan_.dimensions); });

        const auto dynamic = std::ranges::find_if(kernel().regions, &Region::is_dynamic);
        const bool whole_launch_given = !setup_.open_block && !setup_.open_grid && site_ == nullptr;
        if (setup_.shared_bytes || launch.shared_bytes > 0 || dynamic == kernel().regions.end() ||
            (whole_launch_given && setup_.lesson->id.empty() && !setup_.source))
            return;
        Dim3 bytes;
        choose(false, own_block ? evident(&host::LaunchSite::shared_bytes) : std::nullopt, bytes, [&] {
            return Dim3{static_cast<u32>(
                std::min<u64>(2 * std::min<u64>(launch.block.count(), 1024) * dynamic->shape.element_bytes(), 32768))};
        });
        launch.shared_bytes = bytes.x;
    }

    [[nodiscard]] u64 guessed_count(const Parameter& parameter) const {
        constexpr u64 largest = u64{1} << 22;
        u64 count = std::min(scene_.launch.grid.count(), largest) * std::min(scene_.launch.block.count(), largest);
        // A size that was given, such as n, is a better guide than the threads, which are rounded up from it.
        Scene numbers = scene_;
        std::erase_if(numbers.arguments,
                      [](const auto& entry) { return std::holds_alternative<BufferSpec>(entry.second); });
        numbers.launch.block = {};
        if (!numbers.arguments.empty())
            count = std::min(count, guess_grid(numbers, plan_.dimensions).count() > 27
                                        ? guess_grid(numbers, plan_.dimensions).count()
                                        : count);
        const Shape element = element_of(parameter);
        return std::clamp<u64>(count, 1, largest) * parameter.value.value_or(element).channels / element.channels;
    }

    void complete_buffer(const Parameter& parameter) {
        const bool sized = scene_.arguments.contains(parameter.name);
        BufferSpec buffer = sized ? std::get<BufferSpec>(scene_.arguments.at(parameter.name))
                                  : BufferSpec{.shape = element_of(parameter)};
        if (!sized) {
            buffer.shape.count = guessed_count(parameter);
            guessed_sizes_.insert(parameter.name);
        }
        guess_shape(parameter.name, buffer, scene_, plan_.dimensions);
        const host::Value value = passed(parameter);
        const host::Memory memory = value.memory ? *value.memory : host::Memory{.obscure = true};
        const bool untouched = sized && !memory.obscure && memory.values.empty() && !memory.rest;
        // Memory that the host never fills is left uninitialised, unless only part of it is ever looked at.
        const bool uninitialised = untouched && (memory.is_managed || memory.bytes_copied_back >= memory.bytes ||
                                                 kernel().is_read(parameter.buffer));
        const bool evident = uninitialised || (sized && parameter.value && set_evident_fill(buffer, memory));
        if (!evident) guess_fill(parameter, buffer);
        set(parameter.name, buffer, evident ? Origin::program : (sized ? Origin::guessed_fill : Origin::guess));
    }

    void guess_fill(const Parameter& parameter, BufferSpec& buffer) {
        buffer.fill = Fill::sequence;
        if (!kernel().is_read(parameter.buffer)) return;
        guessed_fills_.insert(parameter.name);
        buffer.step = 1;
        buffer.period = buffer.shape.count > 100 ? 100 : 0;
        if (is_image(buffer.shape)) buffer = {.shape = buffer.shape, .fill = Fill::picture, .picture = setup_.picture};
    }

    void take_symbols() {
        for (const Region& region : kernel().regions) {
            if (site_ == nullptr || !region.is_buffer || region.symbol.empty() ||
                !site_->symbols.contains(region.name) || scene_.arguments.contains(region.name))
                continue;
            const host::Memory& memory = site_->symbols.at(region.name);
            BufferSpec buffer{.shape = region.shape};
            buffer.shape.columns = 0;
            buffer.shape.count = static_cast<u64>(std::clamp(memory.bytes.value_or(HUGE_VAL), 0.0,
                                                             static_cast<double>(region.shape.bytes()))) /
                                 buffer.shape.element_bytes();
            const bool evident = buffer.shape.type != Scalar::u8 && set_evident_fill(buffer, memory);
            if (!evident)
                buffer = {.shape = buffer.shape,
                          .fill = Fill::sequence,
                          .start = buffer.shape.type == Scalar::u8 ? 0.0 : 1.0};
            set(region.name, buffer, evident ? Origin::program : Origin::guessed_fill);
        }
    }

    void note_origins() {
        for (const auto& [name, argument] : scene_.arguments) plan_.origins.try_emplace(name, Origin::given);
        for (const std::string& name : setup_.guessed) {
            if (plan_.origins.contains(name)) plan_.origins[name] = Origin::guess;
        }
        for (const auto& [origin, opening] :
             {std::pair{Origin::program, phrase("From the program")},
              {Origin::guessed_fill, phrase("Sized by the program, with a guessed fill")},
              {Origin::guess, phrase("Guessed")}}) {
            std::vector<std::string> parts;
            if (plan_.launch_origin == origin) parts.emplace_back(tr("the launch"));
            for (const auto& [name, from] : plan_.origins) {
                if (from == origin) parts.push_back(name + "=" + abridged(format_argument(scene_.arguments.at(name))));
            }
            if (!parts.empty())
                plan_.origin_notes.push_back(fmt::format("{}: {}.", translated(opening), joined(parts, "; ")));
        }
    }

    const Setup& setup_;
    Workshop& workshop_;
    Plan plan_;
    Scene& scene_;
    std::shared_ptr<const host::Reading> reading_;
    std::shared_ptr<const BuiltKernel> built_;
    const host::LaunchSite* site_ = nullptr;

    std::set<std::string> guessed_sizes_;
    std::set<std::string> guessed_fills_;
};

}  // namespace

Plan make_plan(const Setup& setup, Workshop& workshop, Strictness strictness, const std::stop_token& stop) {
    if (!setup.lesson->id.empty() && !setup.source)
        return {.scene = scene_of(setup), .cpu_loop = setup.lesson->cpu_loop};
    return Planner(setup, workshop).run(strictness, stop);
}

Setup pinned(Setup setup, const Plan& plan) {
    std::erase_if(setup.arguments, [&](const auto& entry) { return !plan.scene.arguments.contains(entry.first); });
    for (const auto& [name, origin] : plan.origins) {
        if (origin != Origin::given || setup.lesson->id.empty()) setup.arguments[name] = plan.scene.arguments.at(name);
        if (origin >= Origin::guessed_fill) setup.guessed.insert(name);
    }
    if (!setup.lesson->id.empty()) return setup;
    set_grid(setup, plan.scene.launch.grid);
    set_block(setup, plan.scene.launch.block);
    setup.shared_bytes = plan.scene.launch.shared_bytes;
    setup.kernel = plan.scene.code.kernel;
    return setup;
}

}  // namespace warplens
