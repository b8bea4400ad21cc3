#include "program/checks/data_flow.h"

#include "base/text.h"
#include "core/finding.h"

namespace warplens {
namespace {

/// A size that the program has worked out from a type, or has cut down on purpose, is no count of elements.
bool may_count_elements(const std::string& size_text) {
    return !size_text.empty() && size_text.find("sizeof") == std::string::npos &&
           size_text.find('/') == std::string::npos;
}

Message multiply_by_size(const std::string& size_text) {
    return tr("Sizes are in bytes: multiply {} by the size of an element, with sizeof.", size_text);
}

Message advice_on_short_fill(const DataFlow::Transfer& fill, const AllocationRecord& record) {
    if (record.pitch > 0 && fill.function.find("2D") == std::string::npos)
        return tr("Its rows are padded, so use cudaMemcpy2D or cudaMemset2D, with the pitch.");
    if (fill.end - fill.first == sizeof(void*) && fill.size_text.starts_with("sizeof"))
        return tr("The sizeof of a pointer is 8, whatever it points at: multiply the count by the size of an element.");
    return tr("Check the size that is copied, which is in bytes, and the kernel's guard.");
}

void keep_widest(std::optional<DataFlow::Transfer>& widest, const DataFlow::Transfer& transfer) {
    if (!widest || transfer.end >= widest->end) widest = transfer;
}

}  // namespace

void DataFlow::note_read(History& history) {
    for (const SourceLine line : std::exchange(history.unread_from, {})) launches_[line].is_wanted = true;
}

void DataFlow::copied(const CopyCall& copy) {
    const auto transfer_of = [&](const CopyEnd& end, const CopyEnd& other) {
        return Transfer{copy.site.line,
                        copy.site.function,
                        copy.to.place.pitch == 0 ? copy.site.argument(2) : "",
                        other.is_on_host ? other.name : "",
                        end.runs.front().first,
                        end.runs.back().second,
                        log_.step(),
                        other.is_on_host ? other.place.address : 0};
    };
    if (copy.from && copy.from->allocation) {
        const AllocationId id = *copy.from->allocation;
        const Transfer fetch = transfer_of(*copy.from, copy.to);
        note_read(histories_[id]);
        keep_widest(histories_[id].widest_fetch, fetch);
        if (copy.to.is_on_host && !memory_[id].is_all_set() && !log_.is_explained(id) && !memory_.record(id).in_library)
            report_holes(id, fetch, copy);
    }
    if (!copy.to.allocation) return;
    History& history = histories_[*copy.to.allocation];
    const CopyEnd no_source;
    Transfer fill = transfer_of(copy.to, copy.from ? *copy.from : no_source);
    fill.brings_unset = fill.host_address != 0 && !host_.set_in(fill.host_address, copy.size.width).empty();
    keep_widest(history.widest_fill, fill);
    if (!fill.host_name.empty() && !history.unread_from.empty()) history.overwritten_by = fill;
}

void DataFlow::launched(const CallSite& site, const std::vector<SharedFootprint>& footprints,
                        const ProgramKernel* printer) {
    const SourceLine line = site.line;
    Launches& launches = launches_[line];
    launches.is_wanted |= printer != nullptr || site.in_library;
    if (launches.count++ == 0) launches.step = log_.step();
    Launches* const previous = previous_launch_ && previous_launch_ != line ? &launches_[*previous_launch_] : nullptr;
    previous_launch_ = line;

    for (const SharedFootprint& footprint : footprints) {
        const AllocationId id = footprint->allocation;
        History& history = histories_[id];
        history.element_bytes = memory_[id].shape.element_bytes();
        if (!footprint->read.empty()) {
            note_read(history);
            if (launches.count == 1) launches.inputs.insert(id);
            if (previous != nullptr && previous->inputs.contains(id)) previous->rereader = {line, id};
        }
        if (footprint->written.empty()) continue;
        // The host's reads of pinned and managed memory are not seen, and a library knows its own business.
        launches.is_wanted |= memory_.record(id).is_shared() || memory_.record(id).in_library || log_.is_explained(id);
        launches.output = id;
        launches.elements = bytes_in(footprint->written) / history.element_bytes;
        history.unread_from.insert(line);
        history.overwritten_by.reset();
        history.last_writer = line;
        history.written_end = std::max(history.written_end, footprint->written.back().second);
    }
}

SourceLine DataFlow::last_filled_at(AllocationId id) const {
    const auto history = histories_.find(id);
    return history != histories_.end() && history->second.widest_fill ? history->second.widest_fill->line
                                                                      : SourceLine{};
}

u64 DataFlow::fetched_end(AllocationId id) const {
    const auto history = histories_.find(id);
    return history != histories_.end() && history->second.widest_fetch ? history->second.widest_fetch->end : 0;
}

bool DataFlow::report_size_in_elements(AllocationId id, const std::optional<Transfer>& transfer,
                                       std::vector<SourceLine> related) {
    const u64 size = histories_[id].element_bytes;
    const AllocationRecord& record = memory_.record(id);
    if (!transfer || !may_count_elements(transfer->size_text) || transfer->first != 0 || size < 2 ||
        transfer->end * size != record.bytes)
        return false;
    const std::string& text = transfer->size_text;
    const std::string given = text == std::to_string(transfer->end) ? text : text + " = " + grouped(transfer->end);
    related.push_back(record.allocated_at);
    log_.add({.kind = FindingKind::size_in_elements,
              .line = transfer->line,
              .related = std::move(related),
              .message = tr("{} on {} is given {}. That is the number of elements in {}, whose size is {}.",
                            transfer->function, log_.name_of(transfer->line), given, memory_[id].name,
                            counted(record.bytes, "byte")),
              .fix = multiply_by_size(transfer->size_text),
              .step = transfer->step},
             id);
    return true;
}

void DataFlow::report_unset_read(AllocationId id, u64 offset, ProgramFinding read) {
    History& history = histories_[id];
    history.element_bytes = memory_[id].shape.element_bytes();
    std::vector<SourceLine> related = read.related;
    related.push_back(read.line);
    if (report_size_in_elements(id, history.widest_fill, related)) return;

    const AllocationRecord& record = memory_.record(id);
    const std::optional<Transfer>& fill = history.widest_fill;
    if (record.unmarked_in) {
        read.severity = Severity::warning;
        read.related.push_back(record.allocated_at);
        read.fix =
            tr("cudaMallocManaged does not promise to clear memory, though a GPU often gives zeros. Set all of {} "
               "before the launch.",
               memory_[id].name);
    } else if (record.pitch > 0 && offset % record.pitch >= record.row_bytes) {
        read.related.push_back(record.allocated_at);
        read.message += " " + tr("That is the padding after a row of {}, whose rows are {} apart.", memory_[id].name,
                                 counted(record.pitch, "byte"));
        read.fix = tr("Step from row to row by the pitch that {} gave, which is in bytes, and not by the width.",
                      record.allocated_by);
    } else if (fill && fill->brings_unset) {
        read.message += " " + tr("{} on {} copies {} there, but the host has not filled that.", fill->function,
                                 log_.name_of(fill->line), fill->host_name);
    } else if (history.last_writer.line == 0 && !record.is_variable &&
               (!fill || offset + history.element_bytes > fill->end)) {
        const std::string& name = memory_[id].name;
        read.kind = FindingKind::input_not_copied;
        read.related.push_back(record.allocated_at);
        if (fill) {
            read.related.push_back(fill->line);
            read.message +=
                " " + tr("{} on {} fills only {} of the {} of {}.", fill->function, log_.name_of(fill->line),
                         grouped(fill->end - fill->first), counted(record.bytes, "byte"), name);
            read.fix = advice_on_short_fill(*fill, record);
        } else {
            read.message += " " + tr("No copy, memset or earlier launch has put anything in {}.", name);
            read.fix =
                tr("cudaMalloc does not clear memory: copy the input to {} with cudaMemcpy, or clear it with "
                   "cudaMemset, before the launch.",
                   name);
        }
    }
    unset_.add_read(std::move(read), id);
}

bool DataFlow::explain_overrun(AllocationId id, u64 wanted_bytes, const ProgramFinding& overrun, u64 host_address) {
    const AllocationRecord& record = memory_.record(id);
    const bool is_multiple =
        std::ranges::any_of(std::array{2, 4, 8, 12, 16}, [&](u64 size) { return record.bytes * size == wanted_bytes; });
    if (!is_multiple || !may_count_elements(record.size_text)) return false;
    // If the host's array is no larger, the size was meant as bytes, and the mistake lies where it is used.
    if (const std::optional<Transfer>& fill = histories_[id].widest_fill; host_address == 0 && fill)
        host_address = fill->host_address;
    if (host_address != 0 && host_.inspect(host_address, wanted_bytes).usable_bytes == record.bytes) return false;
    std::vector<SourceLine> related = overrun.related;
    related.push_back(overrun.line);
    log_.add({.kind = FindingKind::size_in_elements,
              .line = record.allocated_at,
              .related = std::move(related),
              .message = tr("{} is allocated on {} with {}, which gives it {}, but {} needs {}.", memory_[id].name,
                            log_.name_of(record.allocated_at), record.size_text, counted(record.bytes, "byte"),
                            log_.name_of(overrun.line), grouped(wanted_bytes)),
              .fix = multiply_by_size(record.size_text)},
             id);
    return true;
}

void DataFlow::report_holes(AllocationId id, const Transfer& transfer, const CopyCall& copy) {
    constexpr size_t most_watched = 1024;
    const Allocation& allocation = memory_[id];
    const AllocationRecord& record = memory_.record(id);
    const u64 size = allocation.shape.element_bytes();
    u64 holes = 0;
    u64 elements = 0;
    u64 first_hole = 0;
    u64 copied = 0;
    Runs on_host;
    for (const auto& [first, end] : copy.from.value().runs) {
        for (u64 at = first; at < end; at += size) {
            if (record.pitch > 0 && at % record.pitch >= record.row_bytes) continue;
            ++elements;
            if (allocation.is_set(at, 1)) continue;
            if (holes++ == 0) first_hole = at / size;
            const u64 before = copied + at - first;
            const u64 address =
                copy.to.place.address + before / copy.size.width * copy.to.place.pitch + before % copy.size.width;
            if (on_host.size() < most_watched) extend(on_host, address, address + std::min(size, end - at));
        }
        copied += end - first;
    }
    const History& history = histories_[id];
    if (holes == 0 || report_size_in_elements(id, history.widest_fill, {transfer.line})) return;

    const bool can_watch = trace_.has_sanitizer && copy.size.depth == 1 &&
                           (copy.to.allocation || copy.to.usable_bytes >= copy.to.runs.back().second);
    const bool has_writer = history.last_writer.line != 0;
    const SourceLine launch = has_writer ? history.last_writer : previous_launch_.value_or(SourceLine{});
    const Message copies =
        tr("{} copies {} back into {}", capitalised(log_.name_of(transfer.line)), allocation.name, transfer.host_name);
    ProgramFinding finding{
        .kind = FindingKind::unwritten_output,
        .severity = can_watch && !record.unmarked_in ? Severity::error : Severity::warning,
        .line = transfer.line,
        .related = {launch},
        .message = holes == elements
                       ? tr("{}, but nothing has been stored there.", copies)
                       : tr("{}, but nothing has been stored in {} of its {}, starting with {}[{}].", copies,
                            grouped(holes), counted(elements, "element"), allocation.name, first_hole),
        .fix = has_writer ? tr("Check that the grid of the launch on {} covers the whole array, in x and in y, "
                               "or copy only what it writes.",
                               log_.name_of(launch))
                          : tr("Check that a kernel is given {}, and that it assigns to it.", allocation.name)};
    if (can_watch) {
        unset_.add_holes(std::move(finding), id, std::move(on_host));
    } else {
        log_.add(std::move(finding), id);
    }
}

void DataFlow::report_unread(SourceLine line, const Launches& launches) {
    const AllocationId id = launches.output.value();
    const std::string& name = memory_[id].name;
    const std::optional<Transfer>& overwrite = histories_[id].overwritten_by;
    // Of launches that write one array, the last speaks for all. A program that times them may not want their results.
    if (histories_[id].last_writer != line || (!overwrite && (trace_.is_timed || launches.count > 1))) return;

    ProgramFinding finding{.kind = FindingKind::unread_result,
                           .severity = Severity::warning,
                           .line = line,
                           .related = {memory_.record(id).allocated_at},
                           .message = tr("{} writes {} of {}, and no kernel or copy reads them.",
                                         capitalised(log_.name_of(line)), counted(launches.elements, "element"), name),
                           .fix = tr("Copy {} back with cudaMemcpyDeviceToHost, or pass it to the next kernel.", name),
                           .step = launches.step};
    if (overwrite) {
        finding.related.push_back(overwrite->line);
        finding.fix = tr("{} copies {} over them. Was it meant to go the other way? The destination comes first.",
                         capitalised(log_.name_of(overwrite->line)), overwrite->host_name);
    } else if (launches.rereader && launches.rereader->second != id) {
        finding.related.push_back(launches.rereader->first);
        finding.fix = tr("The next launch, on {}, reads {} again. Was it meant to take {}?",
                         log_.name_of(launches.rereader->first), memory_[launches.rereader->second].name, name);
    }
    log_.add(std::move(finding), id);
}

void DataFlow::finished(std::optional<int> exit_status) {
    if (!exit_status || trace_.has_error()) return;
    for (const auto& [id, history] : histories_) {
        const bool has_more = history.widest_fetch && history.written_end > history.widest_fetch->end &&
                              !history.widest_fetch->host_name.empty();
        if (!log_.is_explained(id) && history.written_end == 0) report_size_in_elements(id, history.widest_fill);
        if (!log_.is_explained(id) && has_more)
            report_size_in_elements(id, history.widest_fetch, {history.last_writer});
    }
    for (const auto& [line, launches] : launches_) {
        if (launches.output && !launches.is_wanted && !log_.is_explained(*launches.output))
            report_unread(line, launches);
    }
}

}  // namespace warplens
