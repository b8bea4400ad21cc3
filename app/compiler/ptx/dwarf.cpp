#include "compiler/ptx/dwarf.h"

namespace warplens::ptx::dwarf {
namespace {

class Reader {
public:
    Reader(const Section& section, u64 at) : section_(section), at_(at) {}

    [[nodiscard]] u64 at() const { return at_; }
    [[nodiscard]] bool at_end() const { return at_ >= section_.bytes.size(); }
    [[nodiscard]] std::string symbol() const {
        const auto found = section_.symbols.find(at_);
        return found == section_.symbols.end() ? "" : found->second;
    }
    void skip(u64 size) {
        if (at_end() || size > section_.bytes.size() - at_)
            throw InputError(tr("the kernel's debug information is damaged"));
        at_ += size;
    }
    u64 fixed(u64 size) {
        skip(size);
        return load_bits(&section_.bytes[at_ - size], size);
    }
    u64 leb128() {
        u64 value = 0;
        for (u32 shift = 0;; shift += 7) {
            const u64 byte = fixed(1);
            if (shift < 64) value |= (byte & 0x7F) << shift;
            if (byte < 0x80) return value;
        }
    }
    Value block(u64 size) {
        const u64 start = at_;
        skip(size);
        return {.number = start, .is_block = true, .block_size = size};
    }
    Value string() {
        Value value;
        for (u64 letter = fixed(1); letter != 0; letter = fixed(1)) value.text += static_cast<char>(letter);
        return value;
    }
    /// Reads a value in the encoding that a DW_FORM code names. Constants, flags and references are all numbers here.
    Value form(u64 code) {
        switch (code) {
        case 0x0b:
        case 0x0c:
        case 0x11: return {fixed(1)};
        case 0x05:
        case 0x12: return {fixed(2)};
        case 0x06:
        case 0x0e:
        case 0x13:
        case 0x17: return {fixed(4)};
        case 0x01:
        case 0x07:
        case 0x10:
        case 0x14: return {fixed(8)};
        case 0x0d:
        case 0x0f:
        case 0x15: return {leb128()};
        case 0x0a: return block(fixed(1));
        case 0x03: return block(fixed(2));
        case 0x04: return block(fixed(4));
        case 0x09:
        case 0x18: return block(leb128());
        case 0x08: return string();
        case 0x19: return {1};
        default: throw InputError(tr("the kernel's debug information uses the unknown form {:#x}", code));
        }
    }

private:
    const Section& section_;
    u64 at_;
};

/// The layout that entries of one kind share. Each entry starts with the code of its abbreviation.
struct Abbreviation {
    Tag tag{};
    bool has_children = false;
    std::vector<std::pair<Attribute, u64>> forms;
};

std::map<u64, Abbreviation> read_abbreviations(const Section& section) {
    std::map<u64, Abbreviation> table;
    Reader reader(section, 0);
    while (!reader.at_end()) {
        const u64 code = reader.leb128();
        if (code == 0) break;
        Abbreviation& abbreviation = table[code];
        abbreviation.tag = static_cast<Tag>(reader.leb128());
        abbreviation.has_children = reader.fixed(1) != 0;
        while (true) {
            const u64 attribute = reader.leb128();
            const u64 form = reader.leb128();
            if (attribute == 0) break;
            abbreviation.forms.emplace_back(static_cast<Attribute>(attribute), form);
        }
    }
    return table;
}

void read_expression(const Section& section, const Value& block, Location& location) {
    constexpr u64 op_address = 0x03;
    constexpr u64 op_plus = 0x23;
    constexpr u64 op_register = 0x90;
    Reader reader(section, block.number);
    while (reader.at() < block.number + block.block_size) {
        const u64 op = reader.fixed(1);
        if (op == op_address) {
            location.symbol = reader.symbol();
            reader.skip(8);
        } else if (op == op_plus) {
            location.offset += reader.leb128();
        } else if (op == op_register) {
            // A register's number is its name in ASCII.
            std::string name;
            for (u64 letters = reader.leb128(); letters != 0; letters >>= 8)
                name.insert(0, 1, static_cast<char>(letters));
            location.registers.push_back(name);
        } else {
            return;
        }
    }
}

const Section* section_named(const Module& module, const std::string& name) {
    const auto found = module.sections.find(name);
    return found == module.sections.end() || found->second.bytes.empty() ? nullptr : &found->second;
}

}  // namespace

Tree::Tree(const Module& module)
    : info_(section_named(module, ".debug_info")), locations_(section_named(module, ".debug_loc")) {
    const Section* abbreviations = section_named(module, ".debug_abbrev");
    if (info_ == nullptr || abbreviations == nullptr) return;
    std::map<u64, Abbreviation> table = read_abbreviations(*abbreviations);
    constexpr u64 header_bytes = 11;
    Reader reader(*info_, header_bytes);
    std::vector<Entry*> parents;
    while (!reader.at_end()) {
        const u64 offset = reader.at();
        const u64 code = reader.leb128();
        if (code == 0) {
            if (!parents.empty()) parents.pop_back();
            continue;
        }
        const Abbreviation& abbreviation = table[code];
        Entry& entry = entries_[offset];
        entry.tag = abbreviation.tag;
        for (const auto& [attribute, form] : abbreviation.forms) entry.attributes[attribute] = reader.form(form);
        if (!parents.empty()) parents.back()->children.push_back(offset);
        if (abbreviation.has_children) parents.push_back(&entry);
    }
}

const Value* Tree::find(const Entry& entry, Attribute attribute) const {
    const Entry* current = &entry;
    for (int hop = 0; hop < 3; ++hop) {
        const auto& attributes = current->attributes;
        if (const auto found = attributes.find(attribute); found != attributes.end()) return &found->second;
        auto origin = attributes.find(Attribute::abstract_origin);
        if (origin == attributes.end()) origin = attributes.find(Attribute::specification);
        if (origin == attributes.end() || !entries_.contains(origin->second.number)) break;
        current = &entries_.at(origin->second.number);
    }
    return nullptr;
}

u64 Tree::number(const Entry& entry, Attribute attribute) const {
    const Value* value = find(entry, attribute);
    return value == nullptr ? 0 : value->number;
}

std::string Tree::text(const Entry& entry, Attribute attribute) const {
    const Value* value = find(entry, attribute);
    return value == nullptr ? "" : value->text;
}

const Entry* Tree::type_of(const Entry& entry) const {
    const auto found = entries_.find(number(entry, Attribute::type));
    return found == entries_.end() ? nullptr : &found->second;
}

Location Tree::location(const Entry& entry, Attribute attribute) const {
    Location location;
    const Value* value = find(entry, attribute);
    if (value == nullptr) return location;
    if (value->is_block) {
        read_expression(*info_, *value, location);
    } else if (attribute == Attribute::location && locations_ != nullptr) {
        // The list's address ranges mislead after branches, so all of its registers count everywhere.
        Reader reader(*locations_, value->number);
        while (!reader.symbol().empty()) {
            reader.skip(16);
            read_expression(*locations_, reader.block(reader.fixed(2)), location);
        }
    }
    return location;
}

}  // namespace warplens::ptx::dwarf
