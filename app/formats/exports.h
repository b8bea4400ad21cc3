#pragma once

#include "launch/bound_launch.h"

/// What warplens writes for other programs to read.
namespace warplens {

/// A standalone CUDA program that makes the launch's data, runs its kernel with error checks, and prints the results.
std::string export_program(const BoundLaunch& bound);

/// Whether `export_program` wrote this text, and it has not been changed since.
bool is_unedited_export(std::string_view text);

/// NumPy format 1.0, shaped (count) or (rows, columns), with a last axis for channels when there are several.
void save_npy(const std::filesystem::path& path, const Shape& shape, const Bytes& values);

}  // namespace warplens
