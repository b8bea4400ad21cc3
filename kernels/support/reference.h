// What a function of the host's needs to run in the emulator as a reference. See app/compiler/references/references.h.

#define WARPLENS_NOTHING(...)

namespace std {

/// It either looks at a launch's array, or owns a block of the device's heap.
template <class T>
class vector {
public:
    vector() = default;
    __device__ explicit vector(size_t count, const T& value = T()) { resize(count, value); }
    __device__ vector(T* values, T* end) : values_(values), size_(end - values) {}
    __device__ vector(const vector& other) { *this = other; }
    __device__ ~vector() {
        if (room_ > 0) free(values_);
    }

    __device__ vector& operator=(const vector& other) {
        resize(other.size_);
        for (size_t index = 0; index < size_; ++index) values_[index] = other[index];
        return *this;
    }

    __device__ void resize(size_t count, const T& value = T()) {
        if (count > size_) reserve(count);
        for (size_t index = size_; index < count; ++index) values_[index] = value;
        size_ = count;
    }

    __device__ void assign(size_t count, const T& value) {
        resize(count);
        for (T& element : *this) element = value;
    }

    __device__ void reserve(size_t count) {
        if (count <= room_ || count <= size_) return;
        T* const moved = static_cast<T*>(malloc(2 * count * sizeof(T)));
        for (size_t index = 0; index < size_; ++index) moved[index] = values_[index];
        if (room_ > 0) free(values_);
        values_ = moved;
        room_ = 2 * count;
    }

    __device__ void push_back(const T& value) { resize(size_ + 1, value); }
    __device__ size_t size() const { return size_; }
    __device__ bool empty() const { return size_ == 0; }
    __device__ T* data() const { return values_; }
    __device__ T* begin() const { return values_; }
    __device__ T* end() const { return values_ + size_; }
    __device__ T& operator[](size_t index) const { return values_[index]; }
    __device__ T& at(size_t index) const { return values_[index]; }
    __device__ T& back() const { return values_[size_ - 1]; }

private:
    T* values_ = nullptr;
    size_t size_ = 0;
    size_t room_ = 0;  ///< 0 unless it owns its values.
};

template <class T>
__device__ void swap(T& one, T& other) {
    const T kept = one;
    one = other;
    other = kept;
}

template <class T>
__device__ T clamp(T value, T lowest, T highest) {
    return value < lowest ? lowest : (highest < value ? highest : value);
}

template <class T, class Value>
__device__ void fill(T* first, T* end, Value value) {
    for (; first != end; ++first) *first = value;
}

template <class From, class To>
__device__ To* copy(From* first, From* end, To* to) {
    while (first != end) *to++ = *first++;
    return to;
}

template <class T>
__device__ T* max_element(T* first, T* end) {
    T* best = first;
    for (; first != end; ++first) best = *best < *first ? first : best;
    return best;
}

template <class T>
__device__ T* min_element(T* first, T* end) {
    T* best = first;
    for (; first != end; ++first) best = *first < *best ? first : best;
    return best;
}

template <class T, class Sum>
__device__ Sum accumulate(T* first, T* end, Sum sum) {
    for (; first != end; ++first) sum = sum + *first;
    return sum;
}

}  // namespace std

namespace warplens_reference {

template <int Place, class Function>
struct Parameter;
template <int Place, class Result, class First, class... Rest>
struct Parameter<Place, Result(First, Rest...)> : Parameter<Place - 1, Result(Rest...)> {};
template <class Result, class First, class... Rest>
struct Parameter<0, Result(First, Rest...)> {
    using Type = First;
};

/// One of the kernel's arguments, as a parameter of that type takes it. `bytes` is the length of its array.
template <class Type>
struct Argument {
    template <class Given>
    __device__ Argument(Given given, size_t /*bytes*/) : value((Type)given) {}
    __device__ Type& get() { return value; }
    Type value;
};

template <class Type>
struct Argument<const Type&> : Argument<Type> {
    using Argument<Type>::Argument;
};

template <class Type>
struct Argument<Type&> {
    __device__ Argument(const void* given, size_t /*bytes*/) : place((Type*)given) {}
    __device__ Type& get() { return *place; }
    Type* place;
};

template <class T>
struct Argument<std::vector<T>> {
    __device__ Argument(const void* given, size_t bytes) : value((T*)given, (T*)given + bytes / sizeof(T)) {}
    __device__ std::vector<T>& get() { return value; }
    std::vector<T> value;
};

template <class T>
struct Argument<std::vector<T>&> : Argument<std::vector<T>> {
    using Argument<std::vector<T>>::Argument;
};

/// For a template, which deduces its types from the arguments.
template <class T>
__device__ T* without_const(const T* pointer) {
    return const_cast<T*>(pointer);
}

template <class T, class Value>
__device__ void store(T* results, const Value& value) {
    *results = value;
}

template <class T, class Value>
__device__ void store(T* results, const std::vector<Value>& values) {
    for (size_t index = 0; index < values.size(); ++index) results[index] = values[index];
}

}  // namespace warplens_reference
