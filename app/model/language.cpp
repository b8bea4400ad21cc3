#include "model/language.h"

#include <atomic>

namespace warplens {
namespace {

std::atomic<const Catalogue*> current = nullptr;

}  // namespace

void use_catalogue(const Catalogue* catalogue) {
    current = catalogue;
}

std::string_view translated(std::string_view english) {
    const Catalogue* catalogue = current;
    if (catalogue == nullptr) return english;
    const auto entry = catalogue->find(english);
    return entry == catalogue->end() ? english : entry->second;
}

}  // namespace warplens
