// The data of a PTX module: variables and debug sections. parser.cpp reads the code.
#include "compiler/ptx/parser.h"

namespace warplens::ptx {
namespace {

void append(std::vector<u8>& bytes, u64 value, u32 size) {
    for (u32 byte = 0; byte < size; ++byte) bytes.push_back(static_cast<u8>(value >> (8 * byte)));
}

Relocation parse_address(Scanner& scanner, u64 at) {
    const bool generic = scanner.accept("generic");
    if (generic) scanner.expect("(");
    Relocation relocation{at, std::string(scanner.take())};
    if (generic) scanner.expect(")");
    relocation.addend = scanner.take_offset();
    return relocation;
}

void parse_initialiser(Scanner& scanner, Storage& storage, u32 size, u32 depth = 0) {
    scanner.check_depth(depth);
    if (scanner.accept("{")) {
        do {
            parse_initialiser(scanner, storage, size, depth + 1);
        } while (scanner.accept(","));
        scanner.expect("}");
        return;
    }
    if (!scanner.at_number()) {
        storage.relocations.push_back(parse_address(scanner, storage.initial.size()));
        append(storage.initial, 0, size);
        return;
    }
    const u64 value = scanner.take_number();
    if (scanner.accept("(")) {
        // In a byte array an address comes a byte at a time, as 0xFF(name), 0xFF00(name) and so on.
        const Relocation relocation = parse_address(scanner, storage.initial.size());
        if (value == 0xFF) storage.relocations.push_back(relocation);
        scanner.expect(")");
    }
    append(storage.initial, value, size);
}

}  // namespace

Storage parse_storage(Scanner& scanner, Space space) {
    Storage storage{.space = space};
    u32 size = 1;
    while (scanner.peek().starts_with('.')) {
        const std::string_view word = scanner.take().substr(1);
        if (word == "align") storage.alignment = static_cast<u32>(std::clamp<u64>(scanner.take_number(), 1, 4096));
        if (word == "attribute") scanner.skip_past(")");
        if (const auto type = type_named(word)) size = size_of(*type);
    }
    storage.alignment = std::max(storage.alignment, size);
    storage.name = scanner.take();
    storage.bytes = size;
    while (scanner.accept("[")) {
        const u64 count = scanner.peek() == "]" ? 0 : scanner.take_number();
        if (count > limits::buffer_bytes || storage.bytes * count > limits::buffer_bytes) {
            throw InputError(tr("the variable {} is larger than the limit of 1 GiB", storage.name));
        }
        storage.bytes *= count;
        scanner.expect("]");
    }
    if (scanner.accept("=")) parse_initialiser(scanner, storage, size);
    storage.bytes = std::max<u64>(storage.bytes, storage.initial.size());
    return storage;
}

Section parse_section(Scanner& scanner) {
    Section section;
    scanner.expect("{");
    while (!scanner.accept("}")) {
        const std::string_view word = scanner.take();
        if (scanner.accept(":")) continue;
        const auto type = type_named(word.substr(1));
        if (!type) scanner.fail(tr("'{}' has no place in a section", word));
        do {
            u64 value = 0;
            if (scanner.at_number()) {
                value = scanner.take_number();
            } else {
                section.symbols[section.bytes.size()] = scanner.take();
                if (scanner.accept("-")) scanner.take();
                value = static_cast<u64>(scanner.take_offset());
            }
            append(section.bytes, value, size_of(*type));
        } while (scanner.accept(","));
    }
    return section;
}

}  // namespace warplens::ptx
