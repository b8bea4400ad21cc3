#pragma once

#include "cli/options.h"

/// Each command is in the file of its name, and returns the program's exit status, or throws.
namespace warplens::cli {

constexpr int exit_clean = 0;
constexpr int exit_finding = 1;
constexpr int exit_unusable = 2;

int run_command(const Options& options);
int exec_command(const Options& options);
int time_command(const Options& options);
int record_command(const Options& options);
int calibrate_command(const Options& options);
int export_command(const Options& options);
/// What `export` writes, by the name's ending. Absent for frames. Throws InputError.
std::optional<Output> exported_kind(const Options& options);
int window_command(const Options& options);
int shot_command(const Options& options);

int lessons_command(const Options& options);
int exercises_command(const Options& options);
int check_command(const Options& options);
int check_folder_command(const Options& options);
int doctor_command(const Options& options);

}  // namespace warplens::cli
