// The effect of a single host statement. walker.cpp has the control flow around it.
#include <algorithm>
#include <cmath>
#include <utility>

#include "base/text.h"
#include "core/limits.h"
#include "program/reading/library.h"
#include "program/reading/walker.h"

namespace warplens::host {
namespace {

/// How many words make up the type at the start of a declaration; 0 when the statement is none.
size_t type_length(WordSpan words) {
    size_t length = 0;
    for (int depth = 0; length + 1 < words.size(); ++length) {
        const std::string& word = words[length];
        const std::string& next = words[length + 1];
        depth += (word == "<" ? 1 : 0) - (word.starts_with('>') ? static_cast<int>(word.size()) : 0);
        if (depth > 0) continue;
        if (!is_name(word) && !word.starts_with('>')) break;
        if (!is_name(next) && next != "*" && next != "&" && next != "<") break;
    }
    return length;
}

std::string joined_words(WordSpan words) {
    return joined(Words(words.begin(), words.end()), " ");
}

/// The value with its memory frozen as it is now. Pointers into one allocation still share it: `frozen` maps each
/// allocation to its copy.
Value snapshot(Value value, std::map<std::shared_ptr<Memory>, std::shared_ptr<Memory>>& frozen) {
    for (Value& member : value.members) member = snapshot(member, frozen);
    if (!value.memory) return value;
    std::shared_ptr<Memory>& copy = frozen[value.memory];
    if (!copy) copy = std::make_shared<Memory>(*value.memory);
    value.memory = copy;
    return value;
}

}  // namespace

Value& Walker::variable(const std::string& name) {
    const std::string root = name.substr(0, name.find('.'));
    const auto declares = [&](const Frame& frame) { return mentions(frame.variables.member_names, root); };
    const bool is_global = !declares(frames_.back()) && declares(frames_.front());
    Frame& frame = is_global ? frames_.front() : frames_.back();
    return frame.variables.member(name);
}

Value Walker::look_up(const std::string& name) {
    if (name == "cudaSuccess") return Value::of(0);
    const std::string bare = name.substr(name.find_last_of(':') + 1);
    // A pointer to a struct holds a copy of it, so the nodes of a list or a tree would grow with each link.
    constexpr size_t most_members = 128;
    if (variable(bare).member_count() > most_members) return {};
    saw_guess_ |= variable(bare.substr(0, bare.find('.'))).is_guess || variable(bare).holds_guess();
    return variable(bare);
}

std::string Walker::resolved_type(WordSpan type) {
    const auto alias = type.empty() ? aliases_.end() : aliases_.find(type.back());
    const bool is_plain = alias != aliases_.end() && !mentions(alias->second, "*") &&
                          (alias->second.size() == 1 || size_of_built_in(alias->second));
    return type_name(is_plain ? alias->second : type);
}

/// A pointer's declared type tells how large the elements of its memory are.
void Walker::set_element_type(Value& pointer) {
    if (!pointer.memory || pointer.memory->element_bytes > 0) return;
    pointer.memory->element_type = pointer.type;
    pointer.memory->element_bytes = size_of_type(Words{pointer.type}).value_or(0);
}

Value Walker::value_of(WordSpan expression) {
    constexpr double largest_guess = 1 << 26;
    const bool saw_before = std::exchange(saw_guess_, false);
    Value value =
        !expression.empty() && expression[0] == "new" ? allocated_by_new(expression) : evaluate(expression, *this);
    value.is_guess = saw_guess_;
    value.is_const = value.is_array = false;
    if (value.is_guess && value.number > largest_guess) value.number.reset();
    saw_guess_ |= saw_before;
    return value;
}

Value Walker::allocated_by_new(WordSpan expression) {
    const size_t open = find_outside(expression, "[");
    const std::optional<double> bytes = size_of_type(expression.subspan(1, open - 1));
    const std::optional<double> count = evaluate(bracketed(expression, open), *this).number;
    Value array = allocate(product(bytes, count));
    if (expression.back() != "]") array.memory->rest = 0;
    return array;
}

Value Walker::call(const std::string& name, const std::vector<WordSpan>& arguments) {
    if (const size_t dot = name.rfind('.'); dot != std::string::npos) {
        Value object = look_up(name.substr(0, dot));
        const std::string method = name.substr(dot + 1);
        if (object.memory) {
            const Memory& memory = *object.memory;
            const bool sized = memory.bytes && memory.element_bytes > 0;
            const std::optional<double> count =
                sized ? std::optional(memory.bytes.value_or(0) / memory.element_bytes) : std::nullopt;
            if (method == "size") return {.number = count};
            if (method == "data" || method == "begin" || method == "end" || method == "get") return object;
            *object.memory = {.is_unknown = true};
            return {};
        }
    }
    if (const auto function = functions_.find(name.substr(name.find_last_of(":.") + 1)); function != functions_.end())
        return enter(function->second, arguments);

    static const std::set<std::string> parsers{"atoi",  "atol",   "atoll",  "stoi",    "stol",
                                               "stoul", "stoull", "strtol", "strtoul", "strtoull"};
    if (parsers.contains(name)) return guess_input();

    std::vector<Value> values;
    values.reserve(arguments.size());
    for (const WordSpan argument : arguments) values.push_back(value_of(argument));
    // The last name in `(void**)&a` or `reinterpret_cast<void**>(&a)`.
    const WordSpan first = arguments.empty() ? WordSpan{} : arguments[0];
    const auto last_name = std::find_if(first.rbegin(), first.rend(), is_name);
    const bool sets_pointer = last_name != first.rend() && name.starts_with("cuda") && first.back() != "]";
    if (name.starts_with("cudaMemcpyToSymbol") && sets_pointer && values.size() > 2) {
        values[0] = allocate(values[2].number);
        symbols_[*last_name] = values[0];
    }
    if (name == "cudaMallocPitch" && values.size() == 4 && values[2].number && values[3].number &&
        !arguments[1].empty()) {
        constexpr double row_alignment = limits::pitch_alignment;
        const double pitch = std::ceil(values[2].number.value_or(0) / row_alignment) * row_alignment;
        variable(arguments[1].back()).number = pitch;
        variable(arguments[1].back()).is_guess = values[2].is_guess;
        values[1] = Value::of(pitch * values[3].number.value_or(0));
        values[1].is_guess = values[2].is_guess || values[3].is_guess;
    }
    Value nothing;
    Value& target = sets_pointer ? variable(*last_name) : nothing;
    const std::shared_ptr<Memory> memory_before = target.memory;
    if (const std::optional<Value> result = call_library(name, values, target)) {
        set_element_type(target);
        const bool sets_elements = name.find("emcpy") != std::string::npos || name.find("emset") != std::string::npos;
        if (target.memory != memory_before) {
            target.is_guess = (values.size() > 1 && values[1].is_guess) || (uncertain_ > 0 && memory_before);
        } else if (sets_elements && !values.empty() && values[0].memory) {
            values[0].memory->is_guess |= uncertain_ > 0 || std::ranges::any_of(values, &Value::is_guess);
        } else if (name.starts_with("cuda")) {
            // Such a call answers through its pointers, as cudaOccupancyMaxPotentialBlockSize does.
            for (const WordSpan argument : arguments) {
                if (argument.size() == 2 && argument[0] == "&" && !name.starts_with("cudaMemcpy")) doubt(argument[1]);
            }
        }
        if (name.starts_with("cudaMemcpy") && first.size() == 2 && first[0] == "&") doubt(first[1]);
        return *result;
    }
    // An unknown function may change whatever it is given the address of.
    for (const Value& value : values) {
        if (value.memory) value.memory->is_unknown = true;
    }
    doubt_arguments(name, arguments);
    return {};
}

void Walker::read_launch(WordSpan words, size_t open) {
    const size_t close = find_outside(words, ">>>", open);
    if (open == 0 || close + 1 >= words.size()) return;
    // In `add<float><<<`, the template's bracket comes first. In `add<pair<int>><<<`, two do.
    const size_t angle = std::min(find_outside(words, "<"), open);
    LaunchSite site{.kernel = words[std::max<size_t>(angle, 1) - 1]};
    const WordSpan in_angles = angle + 1 < open ? words.subspan(angle + 1, open - angle - 2) : WordSpan{};
    for (const WordSpan argument : parts_of(in_angles)) {
        const Value given = size_of_type(argument) ? Value{} : value_of(argument);
        std::string text = argument.size() == 1 ? resolved_type(argument) : joined_words(argument);
        if (given.number) text = std::to_string(std::llround(*given.number));
        site.has_guessed_template |= text.empty();
        if (text.empty()) break;
        site.has_guessed_template |= given.is_guess;
        site.template_arguments += (site.template_arguments.empty() ? "" : ", ") + text;
    }
    const std::vector<WordSpan> shape = parts_of(words.subspan(open + 1, close - open - 1));
    if (shape.size() < 2) return;
    site.grid = value_of(shape[0]);
    site.block = value_of(shape[1]);
    site.shared_bytes = shape.size() > 2 ? value_of(shape[2]) : Value::of(0);
    std::vector<Value> arguments;
    for (const WordSpan argument : parts_of(bracketed(words, close + 1))) {
        arguments.push_back(value_of(argument));
        site.argument_texts.push_back(joined_words(argument));
    }
    if (const auto known = std::ranges::find(launches_, site.kernel, &LaunchSite::kernel); known != launches_.end()) {
        known->is_repeated = true;
    } else {
        std::map<std::shared_ptr<Memory>, std::shared_ptr<Memory>> frozen;
        for (const Value& argument : arguments) site.arguments.push_back(snapshot(argument, frozen));
        launched_memory_.insert(launched_memory_.end(), frozen.begin(), frozen.end());
        for (const auto& [name, symbol] : symbols_) site.symbols[name] = *symbol.memory;
        launches_.push_back(std::move(site));
    }
    // A later kernel cannot know what this one wrote.
    for (const auto& [now, then] : launched_memory_) {
        now->is_unknown = now->is_unknown || (now->values.empty() && !now->rest);
        now->is_guess = true;
    }
}

void Walker::declare_array(Value& array, WordSpan declarator, WordSpan initialiser) {
    std::optional<double> count = value_of(bracketed(declarator, 1)).number;
    const size_t second = closing_of(declarator, 1) + 1;
    const double columns = second < declarator.size() && declarator[second] == "["
                               ? value_of(bracketed(declarator, second)).number.value_or(0)
                               : 0;
    Words flat(initialiser.begin(), initialiser.end());
    std::erase_if(flat, [](const std::string& word) { return word == "{" || word == "}"; });
    if (flat.size() == 1 && flat[0].starts_with('"') && flat[0].find('\\') == std::string::npos) {
        // A string literal becomes the list of its character codes, with 0 for the closing quote.
        const std::string letters = flat[0];
        flat.clear();
        for (size_t at = 1; at < letters.size(); ++at)
            flat.insert(flat.end(), {std::to_string(at + 1 == letters.size() ? 0 : letters[at]), ","});
    }
    const std::vector<WordSpan> items = parts_of(flat);
    if (count && columns > 0) count = *count * columns;
    if (!count && !items.empty()) count = static_cast<double>(items.size());
    const std::optional<double> size = size_of_type(Words{array.type});
    array.memory = allocate(product(count, size)).memory;
    array.columns = static_cast<i64>(std::clamp(columns, 0.0, 1e9));
    if (!initialiser.empty() || frames_.size() == 1) array.memory->rest = 0;
    for (size_t index = 0; index < items.size(); ++index) {
        const Value item = value_of(items[index]);
        const std::optional<double> number = item.number;
        array.memory->is_guess |= item.is_guess;
        array.memory->values[static_cast<i64>(index)] = number.value_or(0);
        array.memory->is_unknown |= !number;
    }
}

void Walker::declare(WordSpan type, WordSpan declarator) {
    const bool is_pointer = !declarator.empty() && declarator[0] == "*";
    while (!declarator.empty() && (!is_name(declarator[0]) || declarator[0] == "const"))
        declarator = declarator.subspan(1);
    if (declarator.empty()) return;
    const size_t equals = find_outside(declarator, "=");
    const bool is_array = declarator.size() > 1 && declarator[1] == "[";
    const size_t after_name = is_array ? find_outside(declarator, "{") : 1;
    const WordSpan initialiser = declarator.subspan(equals < declarator.size() ? equals + 1 : after_name);
    const bool is_list =
        !initialiser.empty() && (initialiser[0] == "{" || (equals == declarator.size() && initialiser[0] == "("));
    const std::vector<WordSpan> items =
        is_list ? parts_of(bracketed(initialiser, 0)) : std::vector<WordSpan>{initialiser};
    const bool is_vector =
        type.size() > 3 && std::ranges::any_of(type, [](const std::string& word) { return word.ends_with("vector"); });

    saw_guess_ = false;
    Value value{.type = resolved_type(type.first(type.size() - (is_vector ? 1 : 0)))};
    if (is_array || (is_vector && is_list && initialiser[0] == "{")) {
        declare_array(value, is_array ? declarator : WordSpan(Words{"", "[", "]"}), initialiser);
    } else if (is_vector) {
        const Value size = items.empty() ? Value{} : value_of(items[0]);
        value.memory = size.memory
                           ? std::make_shared<Memory>(*size.memory)
                           : allocate(size.number.value_or(0) * size_of_type(Words{value.type}).value_or(0)).memory;
        value.memory->is_vector = true;
        if (value.memory->bytes == 0) value.memory->bytes.reset();
        if (!size.memory) value.memory->rest = items.size() > 1 ? value_of(items[1]).number : 0;
    } else if (value.type == "dim3") {
        value = call("dim3", initialiser.empty() ? std::vector<WordSpan>{} : items);
        value.type = "dim3";
    } else if (is_list && structs_.contains(value.type)) {
        const auto& members = structs_.at(value.type);
        for (size_t index = 0; index < std::min(items.size(), members.size()); ++index)
            value.member(members[index].first) = value_of(items[index]);
    } else if (items.size() == 1) {
        const std::string declared = value.type;
        value = is_pointer ? value_of(items[0]) : converted(value_of(items[0]), declared);
        if (declared != "auto") value.type = declared;
    }
    set_element_type(value);
    value.is_guess = saw_guess_;
    value.is_const = !is_pointer && (mentions(type, "const") || mentions(type, "constexpr"));
    if (value.memory && value.is_guess && is_vector) value.memory->is_guess = true;
    value.is_array = is_array;
    // A static variable keeps what an earlier call left, and two globals of one name lie in different namespaces.
    value.is_guess |=
        frames_.size() > 1 ? mentions(type, "static") && !value.is_const : variable(declarator[0]).number.has_value();
    Frame& frame = frames_.back();
    if (frames_.size() > 1) frame.hidden.emplace_back(declarator[0], variable(declarator[0]));
    frame.variables.member(declarator[0]) = value;
}

void Walker::assign(WordSpan target, const std::string& sign, WordSpan expression) {
    Words whole(expression.begin(), expression.end());
    if (sign != "=") {  // `a += b` is read as `a = a + (b)`.
        whole.insert(whole.begin(), {sign.substr(0, sign.size() - 1), "("});
        whole.insert(whole.begin(), target.begin(), target.end());
        whole.emplace_back(")");
    }
    const size_t chained = find_outside(expression, "=");
    if (chained < expression.size() && chained > 0) read_statement(expression);
    Value value = value_of(chained < expression.size() ? expression.first(chained) : WordSpan(whole));

    const bool through_star = target[0] == "*" && target.size() > 1;
    const std::string& name = target[through_star ? 1 : 0];
    Value before = variable(name);
    if (before.memory && target.size() > 1) {  // An element: `*p`, `a[i]` or `a[i][j]`.
        double index = 0;
        bool known = value.number && uncertain_ == 0 && (through_star ? target.size() == 2 : target.back() == "]");
        for (size_t open = 1; !through_star && open < target.size() && known; open = closing_of(target, open) + 1) {
            const Value subscript = value_of(bracketed(target, open));
            const std::optional<double> part = subscript.number;
            value.is_guess |= subscript.is_guess;
            known = part && std::abs(*part) < 1e12;
            index = index * static_cast<double>(before.columns) + part.value_or(0);
        }
        const std::optional<double> stored = converted(value, before.memory->element_type).number;
        if (known && stored) before.memory->values[before.offset + std::llround(index)] = *stored;
        before.memory->is_unknown |= !known || !stored;
        before.memory->is_guess |= value.is_guess;
        if (loops_ > 0) filled_in_loop_.insert(before.memory);
    } else if (target.size() != (through_star ? 2 : 1) || (uncertain_ > 0 && before.number)) {
        for (const std::string& word : target.first(find_outside(target, "["))) doubt(word);
    } else {
        const size_t dot = name.find('.');
        const bool in_dim3 = dot != std::string::npos && variable(name.substr(0, dot)).type == "dim3";
        value = converted(value, in_dim3 ? "int" : before.type);
        value.type = before.type;
        value.is_guess |= uncertain_ > 0 && (!value.memory || before.memory);
        // Assigning to a vector copies the elements, and not the address.
        value.is_unsure |= uncertain_ > 0 || (before.memory && before.memory->is_vector);
        set_element_type(value);
        variable(name) = value;
        if (loops_ > 0) assigned_in_loop_.insert(name);
    }
}

void Walker::read_statement(WordSpan words) {
    if (words.empty() || gives_up_on(words)) return;
    ++nesting_;
    apply_statement(words);
    --nesting_;
}

void Walker::apply_statement(WordSpan words) {
    if (words[0] == "(" && closing_of(words, 0) + 1 == words.size() && words.size() > 1) {
        read_statement(bracketed(words, 0));
        return;
    }
    const auto assignment = std::ranges::find_if(words, is_assignment);
    const size_t sign = assignment == words.end() ? words.size() : find_outside(words, *assignment);
    const size_t type = type_length(words);
    if (const size_t launch = find_outside(words, "<<<"); launch < words.size()) {
        read_launch(words, launch);
    } else if (words[0] == "return") {
        const Value result = value_of(words.subspan(1));
        if (uncertain_ == 0) frames_.back().returned = result;
        frames_.back().may_have_returned |= uncertain_ > 0;
    } else if (words.size() == 2 && (words[0] == "++" || words[1] == "++" || words[0] == "--" || words[1] == "--")) {
        const size_t name = is_name(words[0]) ? 0 : 1;
        assign(words.subspan(name, 1), words[1 - name].substr(1) + "=", Words{"1"});
        return;
    } else if (type > 0 && words[0] != "delete" && !functions_.contains(words[0])) {
        for (const WordSpan declarator : parts_of(words.subspan(type))) declare(words.first(type), declarator);
    } else if (words.size() > 2 && words[1] == "<" && functions_.contains(words[0])) {
        call(words[0], parts_of(bracketed(words, find_outside(words, "("))));
    } else if (find_outside(words, ",") < words.size()) {
        for (const WordSpan part : parts_of(words)) read_statement(part);
        return;
    } else if (sign > 0 && sign < words.size()) {
        assign(words.first(sign), words[sign], words.subspan(sign + 1));
    } else if (words.size() > 2 && words[1] == "(") {
        call(words[0], parts_of(bracketed(words, 1)));
    } else {
        value_of(words);
    }
    doubt_side_effects(words);
}

}  // namespace warplens::host
