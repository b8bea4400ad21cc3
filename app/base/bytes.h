#pragma once

#include <cstring>
#include <new>
#include <span>
#include <utility>

#include "base/errors.h"
#include "platform/process.h"

namespace warplens {

/// Zeroed memory. Pages that nobody touches cost nothing: most per-element maps stay empty.
class Bytes {
public:
    Bytes() = default;
    explicit Bytes(u64 size, bool is_sparse = false)
        : data_(static_cast<u8*>(platform::allocate_zeroed(size + 1, is_sparse)), {size}) {
        if (!data_) throw std::bad_alloc();
    }
    explicit Bytes(std::span<const u8> contents) : Bytes(contents.size()) {
        if (!contents.empty()) std::memcpy(data(), contents.data(), contents.size());
    }

    /// The same memory as `source`, in place of a copy. Nothing may be written to it.
    static Bytes sharing(const std::shared_ptr<const Bytes>& source) {
        Bytes shared;
        shared.data_ = {const_cast<u8*>(source->data()), {source->size(), source}};
        return shared;
    }

    [[nodiscard]] u8* data() { return data_.get(); }
    [[nodiscard]] const u8* data() const { return data_.get(); }
    [[nodiscard]] u64 size() const { return data_ ? data_.get_deleter().size : 0; }

    template <class T>
    [[nodiscard]] std::span<T> as() {
        return {reinterpret_cast<T*>(data()), size() / sizeof(T)};
    }
    template <class T>
    [[nodiscard]] std::span<const T> as() const {
        return {reinterpret_cast<const T*>(data()), size() / sizeof(T)};
    }

private:
    struct Free {
        u64 size;
        std::shared_ptr<const Bytes> owner;
        void operator()(u8* data) const {
            if (!owner) platform::release(data, size + 1);
        }
    };
    std::unique_ptr<u8, Free> data_{nullptr, {0}};
};

using SharedBytes = std::shared_ptr<const Bytes>;

/// Up to eight little-endian bytes as a number.
inline u64 load_bits(const u8* from, u64 size) {
    u64 bits = 0;
    if (size == 4) {
        std::memcpy(&bits, from, 4);  // A constant size compiles to one move; this is the emulator's hottest path.
    } else if (size == 1) {
        bits = *from;
    } else {
        std::memcpy(&bits, from, size);
    }
    return bits;
}

inline void store_bits(u8* to, u64 bits, u64 size) {
    if (size == 4) {
        std::memcpy(to, &bits, 4);
    } else if (size == 1) {
        *to = static_cast<u8>(bits);
    } else {
        std::memcpy(to, &bits, size);
    }
}

}  // namespace warplens
