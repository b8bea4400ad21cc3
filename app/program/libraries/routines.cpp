// The arithmetic of cuBLAS's calls, on BLIS. Halves are widened to floats, and rounded once at the end.
#include "program/libraries/routines.h"

#include <blis.h>

#include "platform/cores.h"

namespace warplens {
namespace {

template <class To, class From>
Bytes converted(const Bytes& elements) {
    Bytes result(elements.as<From>().size() * sizeof(To));
    std::ranges::transform(elements.as<From>(), result.as<To>().begin(), [](From it) { return static_cast<To>(it); });
    return result;
}

/// Calls `use` with a value of that element's type.
template <class Use>
Bytes with_type(Element element, Use use) {
    switch (element) {
    case Element::half: return use(_Float16{});
    case Element::single: return use(float{});
    case Element::real64: return use(double{});
    case Element::bits32: return use(i32{});
    default: return use(i64{});
    }
}

/// Works one matrix of the batch in floats or doubles.
template <class Real>
class Arithmetic {
public:
    Arithmetic(const LibraryOperands& call, u64 batch, const std::stop_token& stop)
        : call_(call),
          batch_(batch),
          stop_(stop),
          alpha_(static_cast<Real>(call.alpha)),
          beta_(static_cast<Real>(call.beta)) {}

    void run() {
        Bytes result = call_.routine == Routine::product ? product() : call_.routine == Routine::sum ? sum() : reduce();
        if (call_.routine == Routine::largest || call_.routine == Routine::smallest) {
            result = with_type(call_.c.given.element, [&]<class To>(To) { return converted<To, i64>(result); });
        } else if (call_.c.given.element != own_element) {
            result = with_type(call_.c.given.element, [&]<class To>(To) { return converted<To, Real>(result); });
        }
        call_.scatter(call_.c, batch_, std::move(result));
    }

private:
    static constexpr bool is_single = std::is_same_v<Real, float>;
    static constexpr Element own_element = is_single ? Element::single : Element::real64;

    /// A gathered matrix, with the steps from row to row and from column to column that the routine sees.
    struct Dense {
        Bytes bytes;
        inc_t row_step = 1;
        inc_t column_step = 1;

        Real* data() { return bytes.as<Real>().data(); }
    };

    [[nodiscard]] Dense load(const PlacedOperand& operand) const {
        Dense dense{call_.gather(operand, batch_), 1, std::max<inc_t>(operand.given.rows, 1)};
        if (operand.given.element != own_element)
            dense.bytes =
                with_type(operand.given.element, [&]<class From>(From) { return converted<Real, From>(dense.bytes); });
        if (operand.given.is_transposed != 0) std::swap(dense.row_step, dense.column_step);
        return dense;
    }

    template <class Single, class Double>
    static constexpr auto in_precision(Single single, Double twice) {
        return std::get<is_single ? 0 : 1>(std::pair(single, twice));
    }

    Bytes product() {
        Dense c = load(call_.c);
        // With no depth there is nothing to read, however many rows and columns the other sides have.
        const bool multiplies = call_.a.is_read && call_.b.is_read;
        Dense a = multiplies ? load(call_.a) : Dense{};
        Dense b = multiplies ? load(call_.b) : Dense{};
        if (!multiplies) {
            for (Real& element : c.bytes.template as<Real>()) element *= beta_;
            return std::move(c.bytes);
        }
        // Some columns at a time, so that a time limit can end a long product.
        constexpr i64 fewest_columns = 256;
        const i64 at_once = std::max(fewest_columns, (i64{1} << 33) / static_cast<i64>(call_.a.count()));
        for (i64 first = 0; first < columns_of(call_.c.given); first += at_once) {
            if (stop_.stop_requested()) throw Cancelled();
            in_precision(bli_sgemm, bli_dgemm)(BLIS_NO_TRANSPOSE, BLIS_NO_TRANSPOSE, rows_of(call_.c.given),
                                               std::min(at_once, columns_of(call_.c.given) - first),
                                               columns_of(call_.a.given), &alpha_, a.data(), a.row_step, a.column_step,
                                               b.data() + first * b.column_step, b.row_step, b.column_step, &beta_,
                                               c.data() + first * c.column_step, c.row_step, c.column_step);
        }
        return std::move(c.bytes);
    }

    Bytes sum() {
        Dense c = load(call_.c);
        for (const auto& [operand, factor] : {std::pair(&call_.b, &beta_), std::pair(&call_.a, &alpha_)}) {
            if (!operand->is_read) continue;
            Dense term = load(*operand);
            in_precision(bli_saxpym, bli_daxpym)(0, BLIS_NONUNIT_DIAG, BLIS_DENSE, BLIS_NO_TRANSPOSE,
                                                 rows_of(call_.c.given), columns_of(call_.c.given), factor, term.data(),
                                                 term.row_step, term.column_step, c.data(), c.row_step, c.column_step);
        }
        return std::move(c.bytes);
    }

    /// Sums are kept in doubles. A GPU adds in a tree, which loses far less than a loop of floats would.
    Bytes reduce() {
        const Dense x = load(call_.a);
        const std::span<const Real> elements = x.bytes.template as<Real>();
        const auto magnitude = [](Real it) { return std::abs(static_cast<double>(it)); };
        if (call_.routine == Routine::largest || call_.routine == Routine::smallest) {
            const auto found = call_.routine == Routine::largest ? std::ranges::max_element(elements, {}, magnitude)
                                                                 : std::ranges::min_element(elements, {}, magnitude);
            Bytes place(sizeof(i64));
            place.as<i64>()[0] = elements.empty() ? 0 : found - elements.begin() + 1;
            return place;
        }
        Bytes wide = converted<double, Real>(x.bytes);
        Bytes total(sizeof(double));
        (call_.routine == Routine::norm ? bli_dnormfv : bli_dasumv)(std::ssize(elements), wide.as<double>().data(), 1,
                                                                    total.as<double>().data());
        return converted<Real, double>(total);
    }

    const LibraryOperands& call_;
    u64 batch_;
    const std::stop_token& stop_;
    Real alpha_;
    Real beta_;
};

}  // namespace

double number_in(const Bytes& elements, Element element) {
    return with_type(element, [&]<class From>(From) { return converted<double, From>(elements); }).as<double>()[0];
}

void compute(const LibraryOperands& call, const std::stop_token& stop) {
    constexpr double worth_threads = 1e7;
    if (!call.c.is_written) return;
    const bool is_large = operations_in(call) > worth_threads * static_cast<double>(call.batches);
    bli_thread_set_num_threads(is_large ? static_cast<dim_t>(platform::usable_cores()) : 1);
    for (u64 batch = 0; batch < call.batches; ++batch) {
        if (stop.stop_requested()) throw Cancelled();
        if (call.routine == Routine::copy || call.routine == Routine::swap) {
            Bytes from_a = call.gather(call.a, batch);
            if (call.routine == Routine::swap) call.scatter(call.a, batch, call.gather(call.c, batch));
            call.scatter(call.c, batch, std::move(from_a));
        } else if (call.a.given.element == Element::real64) {
            Arithmetic<double>(call, batch, stop).run();
        } else {
            Arithmetic<float>(call, batch, stop).run();
        }
    }
}

double operations_in(const LibraryOperands& call) {
    const i64 uses = call.routine == Routine::product ? columns_of(call.b.given) : 1;
    return 2 * static_cast<double>(call.a.count()) * static_cast<double>(uses) * static_cast<double>(call.batches);
}

double seconds_for(const LibraryOperands& call, u64 bytes, const model::Gpu& gpu) {
    // docs/programs.md has the measurements behind these two.
    constexpr double share_of_peak = 0.75;
    constexpr double tensor_core_gain = 15;
    const double in_floats = gpu.peak_flops(model::Unit::fp32);
    const double in_doubles = gpu.peak_flops(model::Unit::fp64);
    double rate = share_of_peak * in_floats;
    if (call.a.given.element == Element::half) rate *= tensor_core_gain;
    // A GPU that is quick at doubles has tensor cores for them too.
    if (call.a.given.element == Element::real64 && 4 * in_doubles < in_floats) rate = in_doubles;
    return gpu.launch_seconds + std::max(operations_in(call) / rate, static_cast<double>(bytes) / gpu.copy_bytes());
}

}  // namespace warplens
