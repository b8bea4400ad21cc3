#include "core/inputs/expression.h"

#include <cctype>

#include "base/text.h"
#include "core/limits.h"
#include "core/scalar.h"

namespace warplens {
namespace {

class Evaluator {
public:
    Evaluator(std::string_view expression, const Numbers& names)
        : whole_(expression), rest_(expression), names_(names) {}

    i64 run() {
        const i64 value = sum();
        if (!trimmed(rest_).empty()) fail(tr("'{}' is left over", rest_));
        return value;
    }

private:
    [[noreturn]] void fail(const Message& problem) const {
        throw InputError(tr("cannot work out '{}': {}", whole_, problem));
    }

    bool accept(char symbol) {
        rest_ = trimmed(rest_);
        if (!rest_.starts_with(symbol)) return false;
        rest_.remove_prefix(1);
        return true;
    }

    i64 sum() {
        i64 value = product();
        while (true) {
            const bool adds = accept('+');
            if (!adds && !accept('-')) return value;
            const i64 term = product();
            const bool overflows =
                adds ? __builtin_add_overflow(value, term, &value) : __builtin_sub_overflow(value, term, &value);
            if (overflows) fail(tr("it is too large"));
        }
    }

    i64 product() {
        i64 value = factor();
        while (true) {
            if (accept('*')) {
                if (__builtin_mul_overflow(value, factor(), &value)) fail(tr("it is too large"));
            } else if (accept('/')) {
                const i64 divisor = factor();
                if (divisor <= 0) fail(tr("it divides by a number that is not positive"));
                value /= divisor;
            } else {
                return value;
            }
        }
    }

    i64 factor() {
        if (accept('(')) {
            if (++depth_ > limits::bracket_depth)
                fail(tr("brackets are nested more than {} deep", limits::bracket_depth));
            const i64 value = sum();
            if (!accept(')')) fail(tr("a bracket is not closed"));
            --depth_;
            return value;
        }
        size_t length = 0;
        while (length < rest_.size() && (std::isalnum(static_cast<unsigned char>(rest_[length])) != 0 ||
                                         rest_[length] == '_' || rest_[length] == '.'))
            ++length;
        const std::string word(rest_.substr(0, length));
        rest_.remove_prefix(length);
        if (word.empty()) fail(tr("a number or a name is missing"));
        if (std::isdigit(static_cast<unsigned char>(word[0])) != 0)
            return static_cast<i64>(parse_value(Scalar::i64, word));
        if (!names_.contains(word)) fail(tr("'{}' is unknown", word));
        return names_.at(word);
    }

    std::string_view whole_;
    std::string_view rest_;
    const Numbers& names_;
    u32 depth_ = 0;
};

}  // namespace

i64 evaluate(std::string_view expression, const Numbers& names) {
    return Evaluator(expression, names).run();
}

std::optional<i64> try_evaluate(std::string_view expression, const Numbers& names) {
    try {
        return evaluate(expression, names);
    } catch (const InputError&) {
        return std::nullopt;
    }
}

}  // namespace warplens
