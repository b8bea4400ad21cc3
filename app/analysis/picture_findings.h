#pragma once

#include "model/result.h"

namespace warplens {

/// The findings that follow from a picture alone, whichever back end made it.
std::vector<Finding> findings_of(const Job& job, const Picture& picture);

/// Compares the elements that the launch wrote in the scene's output with those of the reference.
std::optional<Finding> compare_with_reference(const Job& job, const Picture& picture, const Bytes& expected);

}  // namespace warplens
