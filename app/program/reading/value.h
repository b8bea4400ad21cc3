#pragma once

#include "program/reading/words.h"

namespace warplens::host {

/// What is known of one allocation.
struct Memory {
    std::optional<double> bytes;
    double element_bytes = 0;  ///< 0 when unknown.
    std::string element_type;
    std::map<i64, double> values;  ///< The elements that the text gives.
    std::optional<double> rest;    ///< The value of all others.
    bool is_unknown = false;       ///< Something wrote values to it that the text does not give.
    bool is_guess = false;  ///< `values` and `rest` are likely, but something that was not followed may change them.
    bool is_managed = false;
    bool is_vector = false;
    std::optional<double> bytes_copied_back;
};

/// What is known of an expression: a number, a pointer into some memory, a struct's members, or nothing.
struct Value {
    std::optional<double> number;
    bool is_real = false;
    bool is_guess = false;  ///< The number, or the memory's size, is only a likely one.
    bool is_const = false;
    bool is_array = false;  ///< Declared as one, so that sizeof gives all of its bytes.
    std::shared_ptr<Memory> memory;
    bool is_unsure = false;  ///< It may as well point into another allocation like `memory`.
    i64 offset = 0;          ///< In the elements of `memory`.
    double step_bytes = 0;   ///< What adding 1 moves a pointer by, once it has been cast; otherwise 0.
    i64 columns = 0;         ///< Of a two-dimensional array.
    std::string type;        ///< As declared, without its stars.
    std::vector<std::string> member_names;
    std::vector<Value> members;

    static Value of(double number, bool is_real = false) { return {.number = number, .is_real = is_real}; }
    /// A member such as "x" or "size.width", which is made if it is missing.
    Value& member(const std::string& path);
    [[nodiscard]] bool holds_guess() const;
    /// How many members it has, counting theirs too.
    [[nodiscard]] size_t member_count() const;
    [[nodiscard]] Value member_or_nothing(const std::string& path) const;
};

/// Where an expression gets its names from.
class NameLookup {
public:
    virtual ~NameLookup() = default;
    virtual Value look_up(const std::string& name) = 0;
    virtual Value call(const std::string& name, const std::vector<WordSpan>& arguments) = 0;
    /// The bytes of a type; absent when the words name none.
    virtual std::optional<double> size_of_type(WordSpan type) = 0;
};

/// Whatever it cannot follow gives a Value that knows nothing.
Value evaluate(WordSpan expression, NameLookup& names);

/// The value after a conversion to the named type.
Value converted(Value value, std::string_view type);

}  // namespace warplens::host
