// Explains a copy or a memset that goes wrong.
#include "base/text.h"
#include "core/finding.h"
#include "program/checks/check.h"

namespace warplens {
namespace {

const char* name_of(CopyKind kind) {
    if (kind == CopyKind::host_to_device) return "cudaMemcpyHostToDevice";
    if (kind == CopyKind::device_to_host) return "cudaMemcpyDeviceToHost";
    return kind == CopyKind::host_to_host ? "cudaMemcpyHostToHost" : "cudaMemcpyDeviceToDevice";
}

Message refused_copy() {
    return " " + tr("It fails with cudaErrorInvalidValue, and does nothing.");
}

class CopyCheck final : public Check {
public:
    using Check::Check;

    void copy_faulted(const CopyCall& copy, const CopyEnd& end, CopyFault fault) override {
        const CallSite& site = copy.site;
        const Message call = tr("{} on {}", site.function, log_.name_of(site.line));
        const CopyEnd& other = &end == &copy.to && copy.from ? *copy.from : copy.to;
        switch (fault) {
        case CopyFault::not_on_device: report_wrong_kind(copy, end, other); break;
        case CopyFault::null:
            log_.add_null_use({.kind = FindingKind::bad_pointer,
                               .line = site.line,
                               .message = tr("{} uses {}, which is a null pointer.", call, end.name)});
            break;
        case CopyFault::no_memory:
            log_.add(
                {.kind = FindingKind::bad_pointer,
                 .line = site.line,
                 .message = tr("{} is given {}, which points to no memory that it can use.", call, end.name),
                 .fix =
                     tr("Check that the pointer has been allocated and not freed, and that it is passed without &.")});
            break;
        case CopyFault::freed: log_.add_use_after_free(site.function, site.line, end.allocation.value()); break;
        case CopyFault::before_start:
        case CopyFault::past_end: {
            const AllocationId id = end.allocation.value();
            ProgramFinding finding = overrun(site, end, memory_[id].name, memory_.record(id).bytes);
            if (fault == CopyFault::before_start)
                finding.message = tr("{} starts before the first byte of {}.", call, memory_[id].name);
            finding.message += refused_copy();
            finding.related = {memory_.record(id).allocated_at};
            if (!log_.is_explained(id) && !context_.flow.explain_overrun(id, end.runs.back().second, finding,
                                                                         other.allocation ? 0 : other.place.address))
                log_.add(finding, id);
            break;
        }
        case CopyFault::past_host_array: report_host_overrun(site, end); return;
        }
        for (const CopyEnd* side : {&end, &other}) {
            if (side->allocation) log_.explain(*side->allocation);
        }
    }

    void copied(const CopyCall& copy) override {
        if (!copy.from) return;
        for (const CopyEnd* end : {&copy.to, &*copy.from}) check_vector(copy.site, *end);
        if (!copy.to.allocation) return;
        // What comes of a faulty source needs no finding of its own.
        const CopyEnd& from = *copy.from;
        if (from.allocation ? log_.is_explained(*from.allocation) : from.usable_bytes < from.runs.back().second)
            log_.explain(*copy.to.allocation);
    }

private:
    [[nodiscard]] ProgramFinding overrun(const CallSite& site, const CopyEnd& end, const std::string& name,
                                         u64 bytes) const {
        return {.kind = FindingKind::copy_overrun,
                .line = site.line,
                .message = tr("{} goes through {} of {}, which has {}.",
                              tr("{} on {}", site.function, log_.name_of(site.line)),
                              counted(end.runs.back().second, "byte"), name, grouped(bytes)),
                .fix = tr("Check the size, which is in bytes, against the size of both arrays.")};
    }

    void check_vector(const CallSite& site, const CopyEnd& end) {
        const u64 bytes = end.runs.back().second;
        if (!end.vector_bytes || end.usable_bytes < bytes) return;
        log_.add(
            {.kind = FindingKind::reserved_vector,
             .line = site.line,
             .message = tr("{} on {} goes through {} of {}, a std::vector whose size() covers only {}.", site.function,
                           log_.name_of(site.line), counted(bytes, "byte"), end.name, grouped(*end.vector_bytes)),
             .fix = tr("reserve() only sets room aside. Call resize(), which makes the elements.")});
    }

    /// 0 if it is too short to have one.
    [[nodiscard]] u64 first_word_of(const CopyEnd& end) const {
        u64 word = 0;
        if (end.usable_bytes >= sizeof word)
            context_.host.read(end.place.address, {reinterpret_cast<u8*>(&word), sizeof word});
        return word;
    }

    void report_host_overrun(const CallSite& site, const CopyEnd& end) {
        constexpr u64 lowest_pointer = u64{1} << 44;
        ProgramFinding finding = overrun(site, end, end.name, end.usable_bytes);
        const u64 first_word = first_word_of(end);
        if (first_word >= lowest_pointer && first_word < 8 * lowest_pointer &&
            context_.host.inspect(first_word, 1).usable_bytes > 0) {
            finding.fix =
                tr("That memory holds pointers, and the elements lie elsewhere. Pass a vector's data(), a pointer "
                   "without &, or rows that are one array.");
        }
        log_.add(std::move(finding));
    }

    /// The stand-in's cudaArray starts with the address of its texels.
    [[nodiscard]] bool is_array_handle(const CopyEnd& end) const {
        const std::optional<AllocationId> id = memory_.near(first_word_of(end));
        return id && memory_.record(*id).allocated_by == "cudaMallocArray";
    }

    void report_wrong_kind(const CopyCall& copy, const CopyEnd& wrong, const CopyEnd& other) {
        ProgramFinding finding{
            .kind = FindingKind::wrong_copy_kind,
            .line = copy.site.line,
            .message = tr("{} on {} is told {}, but {} is not the device's memory.", copy.site.function,
                          log_.name_of(copy.site.line), name_of(copy.kind), wrong.name) +
                       refused_copy(),
            .fix = tr("Pass the pointer that cudaMalloc has set, without &. A __device__ variable needs "
                      "cudaMemcpyToSymbol or cudaMemcpyFromSymbol.")};
        if (is_array_handle(wrong)) {
            finding.fix =
                tr("{} is a cudaArray, which is only a handle. Use cudaMemcpy2DToArray or cudaMemcpy2DFromArray.",
                   wrong.name);
        } else if (other.allocation) {
            finding.fix = tr("The destination comes first. To copy from {} to {}, use {}. Otherwise swap the two.",
                             copy.from.value().name, copy.to.name,
                             name_of(&wrong == &copy.to ? CopyKind::device_to_host : CopyKind::host_to_device));
        }
        log_.add(std::move(finding), other.allocation);
    }
};

}  // namespace

extern const CheckMaker copy_check = make_check<CopyCheck>;

}  // namespace warplens
