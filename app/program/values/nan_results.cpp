// Names the launch at which a NaN began, once the NaN reaches the host.

#include "analysis/values/non_finite_check.h"
#include "backends/emulator/emulator_backend.h"
#include "core/finding.h"
#include "program/checks/check.h"

namespace warplens {
namespace {

/// A launch that wrote a kind of value which nothing that it read had got from a launch. Whether the launch computed it
/// is looked into only if it comes to matter.
struct Suspect {
    LaunchPtr launch;
    u64 number = 0;  ///< Counted from 1.
    SourceLine line;
    u32 kernel_file = 0;
    std::optional<size_t> step;
};

/// By NonFinite: the launches that an array's NaNs and infinities go back to.
using Suspects = std::array<std::shared_ptr<const Suspect>, all_non_finite.size()>;

class NanResults final : public Check {
public:
    using Check::Check;

    void kernel_ran(const KernelRun& run) override {
        Suspects inherited;
        for (const SharedFootprint& footprint : run.footprints) {
            const auto known = suspects_.find(footprint->allocation);
            if (known == suspects_.end() || footprint->read.empty()) continue;
            for (size_t kind = 0; kind < inherited.size(); ++kind) keep_earlier(inherited[kind], known->second[kind]);
        }
        const BoundLaunch& bound = run.result.bound();
        for (size_t buffer = 0; buffer < bound.buffers.size(); ++buffer) {
            const NonFiniteSet written = non_finite_written(run.result, buffer);
            if (written.empty() && suspects_.empty()) continue;
            const AllocationId id = memory_.near(bound.buffer(buffer).address).value();
            if (run.result.maps.totals[buffer].written * bound.buffer(buffer).shape.element_bytes() ==
                memory_[id].shape.bytes())
                suspects_.erase(id);
            if (written.empty()) continue;
            Suspects& suspects = suspects_[id];
            for (const NonFinite kind : all_non_finite) {
                const auto index = static_cast<size_t>(kind);
                keep_earlier(suspects[index], inherited[index]);
                if (suspects[index] || !written.contains(kind) || run.kernel.in_library) continue;
                suspects[index] = std::make_shared<Suspect>(run.result.launch, context_.trace.launch_count + 1,
                                                            run.site.line, run.kernel.file, log_.step());
            }
            // The host reads such memory with no copy.
            if (written.contains(NonFinite::nan) &&
                (memory_.record(id).is_shared() || memory_.record(id).is_registered()))
                report(id, {});
        }
    }

    void copied(const CopyCall& copy) override {
        const std::optional<AllocationId> from = copy.from ? copy.from->allocation : std::nullopt;
        const bool carries_nan = from && suspects_.contains(*from) && has_nan(memory_[*from], copy.from->runs);
        if (carries_nan && copy.to.is_on_host) return report(*from, copy.site.line);
        if (!copy.to.allocation) return;
        if (from && suspects_.contains(*from)) {
            suspects_[*copy.to.allocation] = suspects_.at(*from);
        } else if (bytes_in(copy.to.runs) == memory_[*copy.to.allocation].shape.bytes()) {
            suspects_.erase(*copy.to.allocation);
        }
    }

private:
    static void keep_earlier(std::shared_ptr<const Suspect>& known, const std::shared_ptr<const Suspect>& other) {
        if (other && (!known || other->number < known->number)) known = other;
    }

    static bool has_nan(const Allocation& array, const Runs& runs) {
        return array.contents && std::ranges::any_of(runs, [&](const auto& run) {
                   const std::span<const u8> values =
                       array.contents->as<u8>().subspan(run.first, run.second - run.first);
                   return non_finite_in(array.shape.type, values).contains(NonFinite::nan);
               });
    }

    /// The earliest launch, up to `last`, that computed one of the array's infinities.
    std::optional<std::pair<const Suspect*, NonFiniteOrigin>> find_overflow(const Suspects& suspects, u64 last) const {
        std::optional<std::pair<const Suspect*, NonFiniteOrigin>> found;
        for (const NonFinite kind : {NonFinite::infinity, NonFinite::minus_infinity}) {
            const Suspect* suspect = suspects[static_cast<size_t>(kind)].get();
            if (suspect == nullptr || suspect->number > last || (found && found->first->number <= suspect->number))
                continue;
            if (const auto origin = emulator::find_origin(*suspect->launch, kind, context_.stop))
                found = {suspect, *origin};
        }
        return found;
    }

    void report(AllocationId id, SourceLine fetched_at) {
        const Suspects suspects = suspects_.at(id);
        const Suspect* suspect = suspects[static_cast<size_t>(NonFinite::nan)].get();
        if (suspect == nullptr || log_.is_explained(id) || !examined_.insert(suspect->line).second) return;
        const std::optional<NonFiniteOrigin> origin =
            emulator::find_origin(*suspect->launch, NonFinite::nan, context_.stop);
        if (!origin) return;
        const auto in_launch = [](const Suspect& it, const NonFiniteStep& step) {
            return tr("In launch {}, of {}, {}.", grouped(it.number), it.launch->kernel_name,
                      describe(step, it.launch->launch()));
        };
        ProgramFinding finding{.kind = FindingKind::not_a_number,
                               .severity = Severity::warning,
                               .line = {suspect->kernel_file, origin->step.at.line},
                               .message = in_launch(*suspect, origin->step),
                               .fix = fix_for(*origin),
                               .array = memory_.array_of(id),
                               .step = suspect->step};
        finding.related = {finding.line, suspect->line};
        auto overflow = origin->cause || origin->is_from_given_infinity ? find_overflow(suspects, suspect->number - 1)
                                                                        : std::nullopt;
        if (!overflow && origin->cause) overflow = {suspect, {.step = *origin->cause}};
        if (overflow) {
            const auto& [first, start] = *overflow;
            const Message sequel =
                first == suspect ? tr("Then {}.", describe(origin->step, suspect->launch->launch())) : finding.message;
            finding.message = in_launch(*first, start.step) + " " + sequel;
            finding.line = {first->kernel_file, start.step.at.line};
            finding.fix = fix_for(start);
            finding.step = first->step;
        }
        finding.message += " " + (fetched_at.line > 0 ? tr("The copy on {} brings a NaN (not a number) to the host.",
                                                           log_.name_of(fetched_at))
                                                      : tr("That NaN (not a number) reaches the results."));
        log_.add(std::move(finding));
    }

    std::map<AllocationId, Suspects> suspects_;
    std::set<SourceLine> examined_;  ///< Each line of a launch is looked into once.
};

}  // namespace

extern const CheckMaker nan_results_check = make_check<NanResults>;

}  // namespace warplens
