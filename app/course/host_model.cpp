#include <numeric>

#include "course/host_run.h"
#include "model/words.h"

namespace warplens {
namespace {

using Kind = HostCall::Kind;

// Round figures for a PCIe 5 data-centre GPU, in seconds and bytes a second. docs/lessons.md gives them.
constexpr double call_seconds = 5e-6;
constexpr double pageable_rate = 10e9;
constexpr double pinned_rate = 50e9;
constexpr double paging_rate = 5e9;
constexpr double device_rate = 3000e9;
constexpr const char* illegal_address = "cudaErrorIllegalAddress";

struct Contents {
    SharedBytes bytes;  ///< Null for garbage.
    int kernels = 0;
};

struct Array {
    HostMemory memory = HostMemory::pageable;
    int line = 0;
    bool is_freed = false;
    Contents now;                  ///< Once all that is queued has run.
    std::optional<Contents> seen;  ///< What the host finds until then.
    bool on_device = false;        ///< Where managed pages are.
};

class Model {
public:
    Model(Engine& engine, const Scene& scene, i64 kernel_microseconds, const std::stop_token& stop)
        : engine_(engine),
          scene_(scene),
          stop_(stop),
          kernel_seconds_(static_cast<double>(kernel_microseconds) * 1e-6) {
        scene_.reference.reset();
        const auto prepared = engine.workshop().prepare(scene_);
        const Job& job = prepared->job;
        if (job.parameters.empty() || job.buffers.size() != 1 || job.parameters[0].buffer == 0 ||
            job.buffer(0).shape.type != Scalar::i32)
            throw InputError(tr("the host program needs a kernel with one int* as its first parameter"));
        count_ = job.buffer(0).shape.count;
    }

    HostRun run(const std::vector<HostCall>& calls) {
        for (const HostCall& call : calls) {
            step_ = &run_.steps.emplace_back(HostStep{call});
            const double start = host_;
            if (is_timed(call)) host_ += call_seconds;
            perform(call);
            if (is_timed(call)) step_->on_host = {start, host_};
            note_error(call);
            take_snapshot();
            if (ended_) return std::move(run_);
        }
        for (const auto& [name, array] : arrays_) {
            if (!array.is_freed)
                report(
                    HostProblemKind::leak, array.line,
                    tr("{} is never freed. In a loop or a server, such leaks add up until an allocation fails.", name));
        }
        return std::move(run_);
    }

private:
    [[nodiscard]] double bytes() const { return 4 * static_cast<double>(count_); }

    void report(HostProblemKind kind, int line, std::string message) {
        if (std::ranges::count(run_.problems, kind, &HostProblem::kind) == 0)
            run_.problems.push_back({kind, line, std::move(message)});
    }

    Array* find(const std::string& name) {
        const auto entry = arrays_.find(name);
        return entry == arrays_.end() || entry->second.is_freed ? nullptr : &entry->second;
    }

    void take_snapshot() {
        for (const auto& [name, array] : arrays_) {
            const Contents& contents = array.now;
            HostArray& shown = step_->arrays.emplace_back(
                HostArray{name, array.memory, array.is_freed, !contents.bytes, contents.kernels});
            shown.values = first_values(contents);
        }
    }

    [[nodiscard]] std::vector<i32> first_values(const Contents& contents) const {
        if (!contents.bytes) return {};
        const auto first = contents.bytes->as<i32>().first(std::min<u64>(count_, values_shown));
        return {first.begin(), first.end()};
    }

    void note_error(const HostCall& call) {
        if (step_->error.empty()) return;
        if (call.kind != Kind::last_error) last_error_ = step_->error;
        step_->note = call.checked
                          ? tr("{} returns {}. CHECK prints it and ends the program.", call.function, step_->error)
                          : tr("{} returns {}, and nobody looks.", call.function, step_->error);
        report(HostProblemKind::cuda_error, call.line, tr("Line {}: {}", call.line, step_->note));
        if (call.checked) step_->output += fmt::format("line {}: {}\n", call.line, step_->error);
        ended_ = call.checked;
    }

    void crash(const HostCall& call) {
        step_->note = tr("{} is no memory that the host can use this way: the program crashes.", call.array);
        report(HostProblemKind::crash, call.line, tr("Line {}: {}", call.line, step_->note));
        run_.unsafe = tr("the real ones would crash warplens");
        ended_ = true;
    }

    void queue(double seconds) {
        const double start = std::max(host_, device_);
        device_ = start + seconds;
        step_->on_device = {start, device_};
    }

    void wait() {
        host_ = std::max(host_, device_);
        for (auto& [name, array] : arrays_) array.seen.reset();
        step_->output += std::exchange(device_output_, "");
        is_lost_ = has_faulted_;
        if (is_lost_) step_->error = illegal_address;
    }

    void perform(const HostCall& call) {
        if (is_lost_ && call.function.starts_with("cuda")) {
            step_->error = illegal_address;
            return;
        }
        switch (call.kind) {
        case Kind::allocate:
            arrays_[call.array] = {call.memory, call.line};
            step_->note = call.memory == HostMemory::device
                              ? tr("{} points into the device's memory, which holds whatever was there.", call.array)
                              : tr("{} is allocated, and holds whatever was there.", call.array);
            break;
        case Kind::release: release(call); break;
        case Kind::fill:
        case Kind::print: touch(call); break;
        case Kind::copy: copy(call); break;
        case Kind::launch: launch(call); break;
        case Kind::synchronise:
            step_->note = tr("The host waits until the device has done all that is queued.");
            wait();
            break;
        case Kind::last_error:
            step_->note = tr("No error so far. That covers the launch itself, not what the kernel will do.");
            step_->error = std::exchange(last_error_, "");
            break;
        case Kind::work:
            step_->note = tr("The host does work of its own.");
            host_ += static_cast<double>(call.microseconds) * 1e-6;
            break;
        }
    }

    void release(const HostCall& call) {
        Array* array = find(call.array);
        if (call.memory != HostMemory::pageable) wait();
        step_->note =
            array == nullptr ? tr("Freeing a null pointer does nothing.") : tr("{} is given back.", call.array);
        if (array == nullptr && !arrays_.contains(call.array)) return;
        if (array == nullptr ||
            (array->memory == HostMemory::managed ? HostMemory::device : array->memory) != call.memory) {
            crash(call);
        } else {
            array->is_freed = true;
        }
    }

    void touch(const HostCall& call) {
        Array* array = find(call.array);
        if (array == nullptr || array->memory == HostMemory::device) {
            crash(call);
            return;
        }
        if (std::exchange(array->on_device, false)) host_ += bytes() / paging_rate;
        if (call.kind == Kind::fill) {
            Bytes values(4 * count_);
            std::iota(values.as<i32>().begin(), values.as<i32>().end(), 1);
            array->now = {std::make_shared<Bytes>(std::move(values))};
            step_->note = tr("The host writes 1, 2, 3 and so on into {}.", call.array);
            return;
        }
        const Contents& contents = array->seen ? *array->seen : array->now;
        step_->output += printed_values(first_values(contents), count_);
        step_->note = tr("The host prints {}.", call.array);
        if (!contents.bytes) {
            report(HostProblemKind::garbage, call.line,
                   tr("The program prints garbage: no sound data ever reached {}.", call.array));
        } else if (array->seen && contents.kernels < launches_) {
            report(HostProblemKind::stale, call.line,
                   tr("The host reads {} too soon: the device has not finished with it.", call.array));
        } else if (contents.kernels < launches_) {
            report(HostProblemKind::stale, call.line,
                   tr("The program prints old values: the kernel's results never reached {}.", call.array));
        }
    }

    void copy(const HostCall& call) {
        Array* to = find(call.array);
        const Array* from = find(call.source);
        if (to == nullptr || from == nullptr) {
            step_->error = "cudaErrorInvalidValue";
            if (arrays_.contains(to == nullptr ? call.array : call.source))
                run_.unsafe = tr("the real ones would crash warplens");
            return;
        }
        if (((call.to_device ? to : from)->memory != HostMemory::device) ||
            (call.to_device ? from : to)->memory == HostMemory::device)
            throw InputError(tr("line {} of the host program names the wrong direction for its copy", call.line));
        const bool pinned = (call.to_device ? from : to)->memory == HostMemory::pinned;
        const bool waits = !call.is_async || !pinned;
        queue(bytes() / (pinned ? pinned_rate : pageable_rate));
        if (waits) wait();
        if (is_lost_) return;
        if (!waits && !call.to_device) to->seen = to->now;
        to->now = from->now;
        step_->note = tr("{} is copied into {}, and the host waits for that.", call.source, call.array);
        if (call.is_async)
            step_->note = pinned ? tr("The copy is queued, and the host goes on.")
                                 : tr("The memory is pageable, so even this asynchronous copy holds the host up.");
    }

    void launch(const HostCall& call) {
        ++launches_;
        if (is_lost_) return;
        scene_.launch = call.launch;
        Prepared prepared = *engine_.workshop().prepare(scene_);
        if (prepared.job.refusal) {
            last_error_ = refused_launch_error;
            step_->note = tr("CUDA refuses the launch: {}. A launch returns nothing, so the program cannot tell yet.",
                             prepared.job.refusal->reason);
            return;
        }
        step_->note = tr("The kernel is queued, and the host goes on at once.");
        Array* array = find(call.array);
        const bool pages_in =
            array != nullptr && array->memory == HostMemory::managed && !std::exchange(array->on_device, true);
        queue(2e-6 + kernel_seconds_ + 2 * bytes() / device_rate + (pages_in ? bytes() / paging_rate : 0));
        if (array == nullptr || array->memory == HostMemory::pageable) {
            has_faulted_ = true;
            step_->note =
                tr("The launch succeeds, though {} is no device memory. The kernel faults later, on the device.",
                   call.array);
            run_.unsafe = tr("the real ones would cost warplens its CUDA context");
            return;
        }
        prepared.job.regions[prepared.job.buffers[0]].contents =
            array->now.bytes ? array->now.bytes : std::make_shared<Bytes>(4 * count_);
        Checked checked = check(engine_.workshop(), prepared, {stop_});
        const auto is_harmful = [](const Finding& finding) {
            return finding.severity == Severity::error && finding.kind != FindingKind::unwritten_output;
        };
        if (std::ranges::any_of(checked.verdict.findings, is_harmful))
            run_.unsafe = tr("the kernel has a finding to mend first");
        for (const PrintedText& printed : checked.verdict.output) device_output_ += printed.text;
        if (array->memory != HostMemory::device && !array->seen) array->seen = array->now;
        array->now = {array->now.bytes ? std::make_shared<Bytes>(std::move(checked.picture.planes[0])) : nullptr,
                      array->now.kernels + 1};
    }

    Engine& engine_;
    Scene scene_;
    const std::stop_token& stop_;
    double kernel_seconds_;
    u64 count_ = 0;
    HostRun run_;
    HostStep* step_ = nullptr;
    std::map<std::string, Array> arrays_;
    double host_ = 0;
    double device_ = 0;
    int launches_ = 0;
    std::string last_error_;
    std::string device_output_;
    bool has_faulted_ = false;
    bool is_lost_ = false;  ///< The host has learnt of the fault.
    bool ended_ = false;
};

}  // namespace

HostRun model_calls(Engine& engine, const std::vector<HostCall>& calls, const Scene& scene, i64 kernel_microseconds,
                    const std::stop_token& stop) {
    return Model(engine, scene, kernel_microseconds, stop).run(calls);
}

}  // namespace warplens
