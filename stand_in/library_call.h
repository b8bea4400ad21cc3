// A call of cuBLAS or cuRAND, as the program hands it to warplens. Each is one of a few routines on matrices.
#pragma once

#include <cstdint>

namespace warplens::protocol {

/// `bits32` and `bits64` are integers, which are only copied.
enum class Element : std::uint8_t { half, single, real64, bits32, bits64 };

enum class Layout : std::uint8_t {
    absent,
    matrix,  ///< Column by column, with `lead` elements from one column to the next.
    vector,  ///< One row, so `lead` is its increment. With a negative one, it runs backwards.
};

/// Where an operand's pointer leads.
enum class Holder : std::uint8_t {
    device,
    pointer_list,  ///< On the device, with a pointer for each matrix of a batch.
    host,          ///< A buffer of the stand-in's own, with no gaps.
};

struct Operand {
    Layout layout = Layout::absent;
    std::uint64_t start = 0;
    Element element = Element::single;
    std::uint8_t argument = 0;  ///< Its place among the call's arguments. The leading dimension soon follows.
    std::int64_t rows = 1;      ///< As it is stored.
    std::int64_t columns = 1;
    std::int64_t lead = 1;
    std::uint8_t is_transposed = 0;  ///< For the routine.
    std::int64_t stride = 0;         ///< From one matrix of a batch to the next.
    Holder holder = Holder::device;
};

/// alpha or beta.
struct Factor {
    double value = 1;
    Operand on_device;  ///< If present, it holds the value.
};

enum class Routine : std::uint8_t {
    product,       ///< c = alpha a b + beta c
    sum,           ///< c = alpha a + beta b
    copy,          ///< c = a
    swap,          ///< a and c
    norm,          ///< c = the Euclidean length of a
    absolute_sum,  ///< c = the sum of the magnitudes in a
    largest,       ///< c = the place of the largest magnitude in a, counted from 1
    smallest,
};

struct LibraryCall {
    Routine routine = Routine::copy;
    Operand a;
    Operand b;
    Operand c;
    Factor alpha;
    Factor beta;
    std::int64_t batches = 1;
    std::uint64_t stream = 0;
};

}  // namespace warplens::protocol
