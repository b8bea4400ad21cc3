#pragma once

#include "protocol.h"

namespace warplens::stand_in {

/// Notes whether these bytes start in a std::vector's storage, and go past its size.
void inspect_vectors(std::uint64_t address, std::uint64_t bytes, protocol::Inspection& found);

}  // namespace warplens::stand_in
