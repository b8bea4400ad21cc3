#include "session/resolve/resolver.h"

#include "compiler/source/device_code.h"
#include "compiler/source/tokens.h"
#include "core/measure.h"
#include "session/resolve/guesses.h"
#include "session/resolve/known_values.h"
#include "session/resolve/photo_arguments.h"
#include "session/resolve/program_facts.h"
#include "session/resolve/refine_guesses.h"

namespace warplens {
namespace {

bool fits(const Parameter& parameter, const Argument& argument) {
    const auto* buffer = std::get_if<BufferSpec>(&argument);
    if (buffer == nullptr) return parameter.is_pointer == std::holds_alternative<PointerInto>(argument);
    return parameter.is_pointer && (!parameter.value || is_alike(parameter.value->type, buffer->shape.type));
}

class Resolver {
public:
    Resolver(const Document& document, Launcher& launcher)
        : document_(document), launcher_(launcher), resolved_{.spec = spec_of(document)}, spec_(resolved_.spec) {}

    ResolvedLaunch run(Strictness strictness, const host::GuessedInputs& inputs, const std::stop_token& stop) {
        facts_ = facts_of(spec_.code, inputs);
        choose_kernel(strictness);
        compiled_ = launcher_.kernels().get(spec_.code, Build::traced);
        resolved_.dimensions = kernel().dimensions_used();
        resolved_.notes.insert(resolved_.notes.begin(), compiled_->notes.begin(), compiled_->notes.end());
        if (site_ != nullptr && !kernel().parameters.empty() &&
            site_->arguments.size() != kernel().parameters.back().position + 1)
            site_ = nullptr;
        take_given(strictness);
        take_photo_size();
        take_shared_allocations();
        for (const Parameter& parameter : kernel().parameters) take_from_program(parameter);
        choose_launch();
        for (const Parameter& parameter : kernel().parameters) {
            if (!parameter.is_pointer && !spec_.arguments.contains(parameter.name))
                set(parameter.name, guess_number(parameter, spec_.launch, resolved_.dimensions, inputs != whole_inputs),
                    Origin::guess);
        }
        for (const Parameter& parameter : kernel().parameters) {
            const bool is_settled =
                resolved_.origins[parameter.name] == Origin::given || points_elsewhere(parameter.name);
            if (parameter.is_pointer && !is_settled) complete_buffer(parameter);
        }
        take_symbols();
        take_photo(stop);
        if (spec_.position.empty()) spec_.position = guess_position(spec_, kernel());
        refine_guesses(spec_, guessed_sizes_, guessed_fills_, launcher_, stop);
        note_origins();
        return std::move(resolved_);
    }

private:
    [[nodiscard]] const ptx::Kernel& kernel() const { return compiled_->flat; }

    void set(const std::string& name, const Argument& argument, Origin origin) {
        spec_.arguments[name] = argument;
        resolved_.origins[name] = origin;
    }

    void choose_kernel(Strictness strictness) {
        const std::vector<host::KernelName>& kernels = facts_->kernels;
        if (!facts_->has_device_code)
            throw NoKernel(
                tr("{} has no kernel: there is no __global__ function in it. Run the whole program, with `warplens "
                   "exec` or Run program",
                   spec_.code.file_name));
        for (const host::KernelName& kernel : kernels) resolved_.kernels.push_back(kernel.name);
        const auto named = [&](const std::string& name) {
            const std::string bare = name.substr(0, name.find('<'));
            return std::ranges::find_if(
                kernels, [&](const host::KernelName& it) { return it.name == bare || it.name.ends_with("::" + bare); });
        };
        std::string& name = spec_.code.kernel;
        if (strictness == Strictness::lenient && named(name) == kernels.end()) name.clear();
        auto chosen = named(name);
        if (name.empty() && kernels.size() > 1 && !document_.is_users()) {
            // An edited lesson or exercise may have gained further kernels.
            const auto original_facts = facts_of(document_.original());
            for (const host::KernelName& original : original_facts->kernels) {
                if (named(original.name) != kernels.end()) chosen = named(name = original.name);
            }
        }
        if (name.empty() && !kernels.empty()) {
            // The first launch, passing over empty warm-up kernels if there is one with data.
            const auto is_known = [&](const host::LaunchSite& site) { return named(site.kernel) != kernels.end(); };
            auto launched = std::ranges::find_if(facts_->launches, [&](const host::LaunchSite& site) {
                return is_known(site) && !site.arguments.empty();
            });
            if (launched == facts_->launches.end()) launched = std::ranges::find_if(facts_->launches, is_known);
            chosen = launched == facts_->launches.end() ? kernels.begin() : named(launched->kernel);
            if (kernels.size() > 1)
                resolved_.notes.push_back(
                    tr("Of the kernels {}, this is {}.", listed(resolved_.kernels), chosen->name));
        }
        if (chosen == kernels.end()) return;
        resolved_.has_guessed_template = chosen->is_guess && name.find('<') == std::string::npos;
        resolved_.is_in_program =
            document_.project() != nullptr || (!facts_->launches.empty() && has_main(spec_.code.text));
        for (const host::LaunchSite& site : facts_->launches) {
            if (site.kernel != chosen->name || site.is_repeated) resolved_.other_launches.push_back(site.kernel);
        }
        name = chosen->name +
               (name.find('<') == std::string::npos ? chosen->guessed_arguments : name.substr(name.find('<')));
        const auto site = std::ranges::find(facts_->launches, chosen->name, &host::LaunchSite::kernel);
        if (site != facts_->launches.end()) site_ = &*site;
    }

    void take_given(Strictness strictness) {
        const std::vector<Parameter>& parameters = kernel().parameters;
        spread_struct_arguments();
        const size_t dropped = std::erase_if(spec_.arguments, [&](const auto& entry) {
            if (strictness == Strictness::strict && document_.arguments.contains(entry.first)) return false;
            const auto parameter = std::ranges::find(parameters, entry.first, &Parameter::name);
            return parameter == parameters.end() ? std::ranges::count(kernel().regions, entry.first, &Region::name) == 0
                                                 : !fits(*parameter, entry.second);
        });
        for (const Parameter& parameter : parameters)
            resolved_.origins[parameter.name] =
                spec_.arguments.contains(parameter.name) ? Origin::given : Origin::guess;
        // A lesson's reference and output describe its own signature only.
        if (dropped > 0 || spec_.arguments.size() != parameters.size()) {
            spec_.reference.reset();
            spec_.expected.reset();
        }
        if (!spec_.arguments.contains(spec_.output)) spec_.output.clear();
    }

    /// `p=1,2,3` for a struct gives its members in order.
    void spread_struct_arguments() {
        for (const auto& [name, argument] : document_.arguments) {
            std::vector<std::string> members;
            for (const Parameter& parameter : kernel().parameters) {
                if (parameter.name.starts_with(name + ".")) members.push_back(parameter.name);
            }
            const auto* text = std::get_if<std::string>(&argument);
            if (text == nullptr || members.empty() || split(*text, ',').size() != members.size()) continue;
            for (size_t index = 0; index < members.size(); ++index)
                spec_.arguments[members[index]] = std::string(trimmed(split(*text, ',')[index]));
            spec_.arguments.erase(name);
        }
    }

    /// A photo takes the place of the program's own picture, and of its size.
    void take_photo_size() {
        if (!document_.picture || !document_.is_users()) return;
        const std::map<std::string, std::string> numbers = numbers_of_photo(kernel().parameters, *document_.picture);
        if (numbers.empty()) return;
        photo_arrays_ = arrays_for_photo(kernel().parameters);
        for (const auto& [name, number] : numbers) {
            if (!photo_arrays_.empty() && !spec_.arguments.contains(name)) set(name, number, Origin::photo);
            // The learner wants another size, to which the photo is scaled.
            if (resolved_.origins.at(name) == Origin::given && spec_.arguments.at(name) != Argument(number) &&
                measure_named(name) != Measure::channels)
                photo_arrays_.clear();
        }
        std::erase_if(photo_arrays_, [&](const std::string& name) { return spec_.arguments.contains(name); });
    }

    void take_photo(const std::stop_token& stop) {
        std::erase_if(photo_arrays_, [&](const std::string& name) { return points_elsewhere(name); });
        if (photo_arrays_.empty()) return;
        const Image& photo = *document_.picture;
        for (const auto& [name, channels] : learn_channels(spec_, photo_arrays_, photo, launcher_, stop)) {
            const Parameter& parameter = *std::ranges::find(kernel().parameters, name, &Parameter::name);
            Shape shape{element_of(parameter).type, channels, u64{photo.width} * photo.height, photo.width};
            // A kernel that turns the photo writes rows as long as it is high.
            BufferSpec indexed{.shape = {shape.type, channels, shape.count}};
            guess_shape(name, indexed, spec_, kernel());
            if (!may_be_read(parameter) && indexed.shape.columns == photo.height) shape.columns = photo.height;
            set(name,
                may_be_read(parameter) ? BufferSpec{.shape = shape, .fill = Fill::picture, .picture = document_.picture}
                                       : BufferSpec{shape, Fill::sequence},
                Origin::photo);
            guessed_sizes_.erase(name);
            guessed_fills_.erase(name);
        }
    }

    [[nodiscard]] host::Value passed(const Parameter& parameter) const {
        if (photo_arrays_.contains(parameter.name)) return {};
        if (site_ == nullptr) return {};
        host::Value value = value_passed(*site_, parameter);
        value.is_guess = site_->arguments.at(parameter.position).is_guess;
        return value;
    }

    static Origin origin_of(const host::Value& value) { return value.is_guess ? Origin::guess : Origin::program; }

    /// Whether that argument is a pointer into another's buffer.
    [[nodiscard]] bool points_elsewhere(const std::string& name) const {
        return spec_.arguments.contains(name) && std::holds_alternative<PointerInto>(spec_.arguments.at(name));
    }

    void take_shared_allocations() {
        if (site_ == nullptr) return;
        for (const auto& [name, pointer] : shared_allocations(*site_, kernel().parameters, spec_.arguments))
            set(name, pointer, Origin::program);
    }

    /// Whether the kernel may read this parameter's buffer, through any pointer into it.
    [[nodiscard]] bool may_be_read(const Parameter& owner) const {
        return std::ranges::any_of(kernel().parameters, [&](const Parameter& it) {
            const bool shares = points_elsewhere(it.name) &&
                                std::get<PointerInto>(spec_.arguments.at(it.name)).allocation == owner.name;
            return (shares || it.name == owner.name) && kernel().may_read(it);
        });
    }

    void take_from_program(const Parameter& parameter) {
        if (spec_.arguments.contains(parameter.name)) return;
        const host::Value value = passed(parameter);
        if (!parameter.is_pointer) {
            if (const auto number = known_number(value, parameter.value.value_or(Shape{}).type))
                set(parameter.name, *number, origin_of(value));
        } else if (value.memory && value.memory->bytes >= 1 && value.offset >= 0) {
            BufferSpec buffer{.shape = element_of(parameter)};
            set_extent(
                buffer.shape, 0,
                static_cast<i64>(std::min(value.memory->bytes.value_or(0), 1e15)) / buffer.shape.element_bytes());
            buffer.skip = bytes_into(value, parameter) / buffer.shape.element_bytes();
            set(parameter.name, buffer, origin_of(value));
        }
    }

    /// The program's value if it has one, and otherwise the guess.
    Dim3 choose(LaunchRefusal::Part part, const host::Value& written, Dim3 guess) {
        const std::optional<Dim3> from_program = known_dimensions(written);
        const Origin origin = from_program ? origin_of(written) : Origin::guess;
        resolved_.launch_origin = std::max(resolved_.launch_origin, origin);
        if (origin == Origin::guess) resolved_.guessed_parts.insert(part);
        return from_program.value_or(guess);
    }

    void choose_launch() {
        using Part = LaunchRefusal::Part;
        LaunchConfig& launch = spec_.launch;
        host::LaunchSite written = site_ != nullptr ? *site_ : host::LaunchSite();
        if (written.block.is_guess && known_dimensions(written.block).value_or(Dim3{}).count() > max_block_threads)
            written = {};
        if (document_.open_block)
            launch.block =
                choose(Part::block, written.block, guess_block(spec_.code, kernel(), !photo_arrays_.empty()));

        // The program's grid and shared memory go with the program's block only.
        if (known_dimensions(written.block).value_or(launch.block) != launch.block) written = {};
        if (!photo_arrays_.empty()) written.grid = {};
        if (document_.open_grid) launch.grid = choose(Part::grid, written.grid, guess_grid(spec_, kernel()));

        const auto dynamic = std::ranges::find_if(kernel().regions, &Region::is_dynamic);
        if (dynamic == kernel().regions.end() || document_.shared_bytes || launch.shared_bytes > 0) return;
        // Whoever gives a bare kernel its grid and block and no shared memory means just that.
        const bool is_whole_launch = !document_.open_block && !document_.open_grid && site_ == nullptr;
        if (is_whole_launch && document_.is_users() && !document_.edited) return;
        const u64 two_each =
            2 * std::min<u64>(launch.block.count(), max_block_threads) * dynamic->shape.element_bytes();
        launch.shared_bytes =
            choose(Part::shared_memory, written.shared_bytes, {static_cast<u32>(std::min<u64>(two_each, 32768))}).x;
    }

    [[nodiscard]] u64 guessed_count(const Parameter& parameter) const {
        constexpr u64 largest = u64{1} << 22;
        u64 count = std::min(spec_.launch.grid.count(), largest) * std::min(spec_.launch.block.count(), largest);
        // A size such as n is a better guide than the threads, which are rounded up from it, or by mistake down.
        if (const u64 named = elements_named(spec_, resolved_.dimensions).value_or(count); named < 2 * count)
            count = named;
        const Shape element = element_of(parameter);
        return std::clamp<u64>(count, 1, largest) * parameter.value.value_or(element).channels / element.channels;
    }

    void complete_buffer(const Parameter& parameter) {
        const bool sized = spec_.arguments.contains(parameter.name);
        BufferSpec buffer = sized ? std::get<BufferSpec>(spec_.arguments.at(parameter.name))
                                  : BufferSpec{.shape = element_of(parameter)};
        if (!sized) {
            buffer.shape.count = guessed_count(parameter);
            guessed_sizes_.insert(parameter.name);
            // Bytes that the kernel takes three or four at a time are pixels.
            for (const u32 channels : {3, 4}) {
                BufferSpec pixels{.shape = {.type = buffer.shape.type, .count = buffer.shape.count * channels}};
                guess_shape(parameter.name, pixels, spec_, kernel());
                if (buffer.shape.channels == 1 && pixels.shape.channels == channels) buffer = pixels;
            }
        }
        guess_shape(parameter.name, buffer, spec_, kernel());
        const host::Value value = passed(parameter);
        const host::Memory memory = value.memory ? *value.memory : host::Memory{.is_unknown = true};
        const bool untouched = sized && !memory.is_unknown && memory.values.empty() && !memory.rest;
        // Memory that the host never fills is left uninitialised, unless only part of it is ever looked at.
        const bool uninitialised =
            untouched && (memory.is_managed || memory.bytes_copied_back >= memory.bytes || may_be_read(parameter));
        const bool known = uninitialised || (sized && parameter.value && set_known_fill(buffer, memory));
        if (!known) guess_fill(parameter, buffer);
        if (!may_be_read(parameter)) resolved_.only_written.insert(parameter.name);
        const Origin of_fill = known && !memory.is_guess ? Origin::program : Origin::guessed_fill;
        set(parameter.name, buffer, sized ? std::max(of_fill, origin_of(value)) : Origin::guess);
    }

    void guess_fill(const Parameter& parameter, BufferSpec& buffer) {
        buffer.fill = Fill::sequence;
        // Bins and totals, which only atomics add to, start from 0.
        const bool is_counter = kernel().may_read(parameter) && !kernel().may_read(parameter, false);
        if (!may_be_read(parameter) || is_counter) return;
        guessed_fills_.insert(parameter.name);
        buffer.step = 1;
        // That of chars takes in every letter.
        const u64 period = buffer.shape.type == Scalar::i8 ? 128 : 100;
        buffer.period = buffer.shape.count > period ? period : 0;
        if (is_image(buffer.shape))
            buffer = {.shape = buffer.shape, .fill = Fill::picture, .picture = document_.picture};
    }

    void take_symbols() {
        for (const Region& region : kernel().regions) {
            if (!region.is_buffer || region.symbol.empty() || spec_.arguments.contains(region.name)) continue;
            // With a filter of zeros, or of ones, a wrong kernel could agree with its reference.
            const bool is_compared = !document_.reference.empty();
            const bool is_copied = site_ != nullptr && site_->symbols.contains(region.name);
            const bool is_empty_filter = region.space == Space::constant && region.is_array && region.contents &&
                                         std::ranges::all_of(region.contents->as<u8>(), std::logical_not());
            if (!is_copied && !(is_compared && is_empty_filter)) continue;
            const host::Memory memory = is_copied ? site_->symbols.at(region.name) : host::Memory{.is_unknown = true};
            BufferSpec buffer{.shape = region.shape};
            buffer.shape.columns = 0;
            buffer.shape.count = static_cast<u64>(std::clamp(memory.bytes.value_or(HUGE_VAL), 0.0,
                                                             static_cast<double>(region.shape.bytes()))) /
                                 buffer.shape.element_bytes();
            const bool known = buffer.shape.type != Scalar::u8 && set_known_fill(buffer, memory);
            if (!known)
                buffer = {.shape = buffer.shape,
                          .fill = Fill::sequence,
                          .start = buffer.shape.type == Scalar::u8 ? 0.0 : 1.0,
                          .step = is_compared && buffer.shape.type != Scalar::u8 ? 1.0 : 0.0};
            set(region.name, buffer, known && !memory.is_guess ? Origin::program : Origin::guessed_fill);
        }
    }

    void note_origins() {
        const auto holds_picture = [](const auto& entry) {
            return std::holds_alternative<BufferSpec>(entry.second) &&
                   std::get<BufferSpec>(entry.second).fill == Fill::picture;
        };
        if (document_.picture && std::ranges::none_of(spec_.arguments, holds_picture))
            resolved_.notes.push_back(
                tr("The photo is not used: no array that the kernel reads was found to be a picture."));
        for (const auto& [name, argument] : spec_.arguments) resolved_.origins.try_emplace(name, Origin::given);
        for (const std::string& name : document_.guessed) {
            if (resolved_.origins.contains(name)) resolved_.origins[name] = Origin::guess;
        }
        for (const auto& [name, argument] : spec_.arguments) {
            if (const auto* pointer = std::get_if<PointerInto>(&argument))
                resolved_.notes.push_back(
                    tr("{0} points into the same allocation as {1}, and is shown as {1}.", name, pointer->allocation));
        }
    }

    const Document& document_;
    Launcher& launcher_;
    ResolvedLaunch resolved_;
    LaunchSpec& spec_;
    std::shared_ptr<const host::ProgramFacts> facts_;
    std::shared_ptr<const CompiledKernel> compiled_;
    const host::LaunchSite* site_ = nullptr;

    std::set<std::string> photo_arrays_;
    std::set<std::string> guessed_sizes_;
    std::set<std::string> guessed_fills_;
};

}  // namespace

ResolvedLaunch resolve_with(const host::GuessedInputs& inputs, const Document& document, Launcher& launcher,
                            Strictness strictness, const std::stop_token& stop) {
    return Resolver(document, launcher).run(strictness, inputs, stop);
}

}  // namespace warplens
