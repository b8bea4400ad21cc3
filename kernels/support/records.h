// What a launch records for each element and thread. The host, the GPU guards and shaders/common.glsl share this
// layout.
#pragma once

namespace warplens {

/// Read as one 64-bit number, `block_start` and `order` rank the writes to an element: by block, then by the barriers
/// passed, then by thread. The GPU keeps the highest, which makes "the last writer" the same on every run.
struct alignas(16) WriteRecord {
    unsigned order;        ///< The low ten bits are the writer's index in its block.
    unsigned block_start;  ///< The id of the first thread in the writer's block, plus 1. 0 for no writer.
    unsigned pass;         ///< How many stores to this buffer the writer had made before.
    unsigned count;
};

constexpr unsigned rank_mask = 1023;

struct alignas(8) ReadRecord {
    unsigned reader;  ///< The highest thread id that read the element, plus 1.
    unsigned count;
};

struct alignas(8) ThreadRecord {
    unsigned label;  ///< The thread's position variable; in a map laid out by position, its id.
    unsigned state;
};

constexpr unsigned thread_ran = 1;
constexpr unsigned thread_worked = 2;   ///< It touched global or shared memory.
constexpr unsigned thread_strayed = 4;  ///< It made an access out of bounds.
constexpr unsigned thread_has_x = 8;
constexpr unsigned thread_has_y = 16;

/// Maps start this many elements before their buffer, so that in[-3] has a record too.
constexpr unsigned margin_before = 64;

struct BufferTotals {
    unsigned long long written;    ///< Elements with a writer.
    unsigned long long rewritten;  ///< Elements written more than once.
    unsigned long long reads;
    unsigned long long writes;
    unsigned long long passes;           ///< The most stores that one thread made.
    unsigned long long from_first_hole;  ///< The elements from the first one with no writer to the end.
    unsigned long long strays_before;    ///< How far before the start the maps recorded an access, in elements.
    unsigned long long strays_after;
};

#ifdef __CUDACC__
#define WARPLENS_ANYWHERE __device__ inline
#else
#define WARPLENS_ANYWHERE inline
#endif

/// Where an element takes several stores, this makes a record count whole elements.
WARPLENS_ANYWHERE void count_whole_elements(WriteRecord& write, unsigned stores_an_element) {
    write.count = (write.count + stores_an_element - 1) / stores_an_element;
    write.pass /= stores_an_element;
}

/// Adds the records at `index` of the maps of a buffer with `count` elements.
WARPLENS_ANYWHERE void add_record(BufferTotals& totals, WriteRecord write, ReadRecord read, unsigned long long index,
                                  unsigned long long count) {
    const auto raise = [](unsigned long long& highest, unsigned long long value) {
        highest = value > highest ? value : highest;
    };
    const unsigned long long element = index - margin_before;
    if (element < count) {
        totals.reads += read.count;
        totals.writes += write.count;
        totals.written += write.count > 0 ? 1 : 0;
        totals.rewritten += write.count > 1 ? 1 : 0;
        write.count > 0 ? raise(totals.passes, write.pass + 1) : raise(totals.from_first_hole, count - element);
    } else if (write.count > 0 || read.count > 0) {
        index < margin_before ? raise(totals.strays_before, margin_before - index)
                              : raise(totals.strays_after, element - count + 1);
    }
}

}  // namespace warplens
