// List scheduling: of the steps whose inputs have been issued, take the one that can start first, and of those the one
// with the longest chain after it.
#include "model/code/schedule.h"

#include <list>
#include <numeric>

namespace warplens::model {
namespace {

/// How far a step may move, which keeps the work linear in a passage's length.
constexpr size_t reach = 192;

double expected_latency(const Task& task, const Gpu& gpu) {
    const Unit unit = task.step.unit;
    if (unit < Unit::add) return gpu.pipe(unit).latency;
    if (unit == Unit::add) return gpu.pipe(Unit::integer).latency;
    if (unit == Unit::lookup) return gpu.shared_latency;
    if (unit == Unit::shuffle) return gpu.shuffle.latency;
    if (unit != Unit::load && unit != Unit::atomic) return 0;
    return task.access->space == Space::global || task.access->space == Space::nowhere ? gpu.l2_latencies.back()
                                                                                       : gpu.shared_latency;
}

/// Whether two steps must keep their order, although neither uses the other's result.
bool must_follow(const Task& later, const Task& earlier) {
    // A branch here is that of a division to its slow path. Nothing moves across it.
    if (later.is_last || later.step.unit == Unit::branch || earlier.step.unit == Unit::branch) return true;
    const auto touches_memory = [](const Task& task) {
        return task.step.unit == Unit::barrier || task.step.unit == Unit::fence || task.access != nullptr;
    };
    if (!touches_memory(later) || !touches_memory(earlier)) return false;
    if (later.access == nullptr || earlier.access == nullptr) return true;
    const ptx::Instruction& one = *later.access;
    const ptx::Instruction& other = *earlier.access;
    if ((one.opcode == "ld" && other.opcode == "ld") || one.is_read_only || other.is_read_only) return false;
    if (one.space != other.space && one.space != Space::nowhere && other.space != Space::nowhere) return false;
    return later.pointer == 0 || later.pointer != earlier.pointer ||
           (&one != &other && one.address().offset == other.address().offset);
}

class Scheduler {
public:
    Scheduler(const std::vector<Task>& tasks, u32 first_slot, const Gpu& gpu) : tasks_(tasks), nodes_(tasks.size()) {
        for (size_t index = 0; index < tasks.size(); ++index) {
            Node& node = nodes_[index];
            node.latency = expected_latency(tasks[index], gpu);
            if (tasks[index].step.unit == Unit::load)
                node.registers = static_cast<int>(divide_up(tasks[index].access->access_bytes(), 4));
            for (const u32 slot : tasks[index].step.in) {
                if (slot < first_slot) continue;
                link(slot - first_slot, index, true);
                if (tasks[index].step.unit == Unit::branch) nodes_[slot - first_slot].latency += gpu.test_cycles;
            }
            for (size_t earlier = index - std::min(index, reach); earlier < index; ++earlier) {
                if (must_follow(tasks[index], tasks[earlier])) link(earlier, index, false);
            }
        }
        for (size_t index = nodes_.size(); index-- > 0;) {
            Node& node = nodes_[index];
            for (const auto& [later, uses_result] : node.followers)
                node.chain = std::max(node.chain, nodes_[later].chain + (uses_result ? node.latency : 0));
        }
    }

    std::vector<Step> run(int spare_registers) {
        std::list<size_t> left(tasks_.size());
        std::iota(left.begin(), left.end(), 0);
        std::vector<Step> steps;
        while (!left.empty()) {
            // The oldest step can always go.
            auto best = left.begin();
            for (auto next = best; next != left.end() && *next < left.front() + reach; ++next) {
                if (nodes_[*next].waits_for > 0 || rank(*next) >= rank(*best)) continue;
                const int growth = growth_by(*next);
                if (growth <= 0 || in_use_ + growth <= spare_registers) best = next;
            }
            issue(*best);
            steps.push_back(tasks_[*best].step);
            left.erase(best);
        }
        return steps;
    }

private:
    struct Node {
        std::vector<std::pair<size_t, bool>> followers;  ///< Each with whether it uses the result.
        u32 waits_for = 0;
        double latency = 0;
        double chain = 0;
        double earliest = 0;
        std::vector<size_t> inputs;
        int users = 0;  ///< Of its result, that have not been issued.
        int registers = 1;

        /// The parts of a wide value are given up one by one.
        [[nodiscard]] int held(int users_left) const { return std::min(registers, users_left); }
    };

    void link(size_t earlier, size_t later, bool uses_result) {
        nodes_[earlier].followers.emplace_back(later, uses_result);
        ++nodes_[later].waits_for;
        if (!uses_result) return;
        ++nodes_[earlier].users;
        nodes_[later].inputs.push_back(earlier);
    }

    [[nodiscard]] std::pair<double, double> rank(size_t index) const {
        if (tasks_[index].step.unit == Unit::none) return {-1, 0};
        return {std::max(nodes_[index].earliest, now_), -nodes_[index].chain};
    }

    /// How many more registers are in use after that step.
    [[nodiscard]] int growth_by(size_t index) const {
        int growth = nodes_[index].held(nodes_[index].users);
        for (const size_t input : nodes_[index].inputs) {
            const Node& value = nodes_[input];
            growth -= value.held(value.users) - value.held(value.users - 1);
        }
        return growth;
    }

    void issue(size_t index) {
        Node& node = nodes_[index];
        const Unit unit = tasks_[index].step.unit;
        double start = node.earliest;
        if (unit != Unit::none) {
            start = std::max(start, now_);
            now_ = start + 1;
        }
        in_use_ += growth_by(index);
        for (const size_t input : node.inputs) --nodes_[input].users;
        for (const auto& [later, uses_result] : node.followers) {
            --nodes_[later].waits_for;
            if (!uses_result) continue;
            nodes_[later].earliest = std::max(nodes_[later].earliest, start + node.latency);
        }
    }

    const std::vector<Task>& tasks_;
    std::vector<Node> nodes_;
    double now_ = 0;
    int in_use_ = 0;  ///< The registers of results that a later step needs.
};

}  // namespace

std::vector<Step> schedule(const std::vector<Task>& tasks, u32 first_slot, int spare_registers, const Gpu& gpu) {
    return Scheduler(tasks, first_slot, gpu).run(spare_registers);
}

}  // namespace warplens::model
