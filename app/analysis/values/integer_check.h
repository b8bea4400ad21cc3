#pragma once

#include "analysis/checks/kernel_checks.h"
#include "core/finding.h"

namespace warplens {

/// Reports integer divisions by zero, and products of ints that wrap before they are widened.
class IntegerCheck final : public KernelCheck {
public:
    explicit IntegerCheck(const BoundLaunch& bound) : bound_(bound) {}

    [[nodiscard]] bool watches(const Region& /*region*/) const override { return false; }

    void miscomputed(const WarpAt& at, IntegerFault fault, i64 left, i64 right) override {
        note({fault, at.line}, {at.first_thread(), left, right, lane_count(at.lanes)});
    }

    void merge(KernelCheck& other) override {
        for (const auto& [cause, example] : dynamic_cast<IntegerCheck&>(other).examples_) note(cause, example);
    }

    void add_to(CheckReport& report) override {
        for (const auto& [cause, example] : examples_) {
            const auto [fault, line] = cause;
            const Message who = capitalised(thread_name(bound_.launch(), example.thread));
            Finding finding{.count = example.count, .culprits = {{example.thread, line}}};
            if (fault == IntegerFault::division_by_zero) {
                finding.kind = FindingKind::division_by_zero;
                finding.message =
                    tr("{} divides the integer {} by zero on line {}. A GPU does not stop there: it goes on with a "
                       "meaningless number.",
                       who, example.left, line);
                finding.fix = tr("Test the divisor first.");
            } else {
                const i64 product = example.left * example.right;
                finding.kind = FindingKind::integer_overflow;
                finding.severity = Severity::warning;
                finding.message =
                    tr("{} computes {} * {} on line {}. That is {}, which wraps to {} in an int, before it is widened.",
                       who, example.left, example.right, line, product, sign_extend(static_cast<u64>(product), 4));
                finding.fix = tr("Widen a factor, and not the product: (long long)a * b.");
            }
            report.findings.push_back(std::move(finding));
        }
    }

private:
    using Cause = std::pair<IntegerFault, int>;

    /// The lowest thread's.
    struct Example {
        ThreadId thread = 0;
        i64 left = 0;
        i64 right = 0;
        u64 count = 0;
    };

    void note(Cause cause, Example more) {
        Example& known = examples_[cause];
        const u64 count = known.count + more.count;
        if (known.count == 0 || more.thread < known.thread) known = more;
        known.count = count;
    }

    const BoundLaunch& bound_;
    std::map<Cause, Example> examples_;
};

}  // namespace warplens
