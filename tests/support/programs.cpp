#include "support/programs.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <thread>

#include "base/files.h"

namespace warplens::testing {
namespace {

std::filesystem::path build_folder() {
    return std::filesystem::read_symlink("/proc/self/exe").parent_path();
}

int status_of(int raw) {
    return WIFEXITED(raw) ? WEXITSTATUS(raw) : 128 + WTERMSIG(raw);
}

}  // namespace

Scratch::Scratch() {
    std::string pattern = (std::filesystem::temp_directory_path() / "warplens-XXXXXX").string();
    if (mkdtemp(pattern.data()) == nullptr) throw SystemError("cannot make a scratch folder");
    path_ = pattern;
}

Scratch::~Scratch() {
    std::error_code ignored;
    std::filesystem::remove_all(path_, ignored);
}

std::string Scratch::write(const std::string& name, const std::string& contents) const {
    std::filesystem::create_directories((path_ / name).parent_path());
    write_file(path_ / name, contents);
    return *this / name;
}

Process::Process(const Words& command, const Words& settings) {
    // The user's own language, settings and progress stay out of it.
    // The tests share one cache, so that the stand-in for CUDA's runtime is compiled once.
    Words words{"env", "LC_ALL=C", "XDG_CONFIG_HOME=" + scratch_ / "config", "XDG_STATE_HOME=" + scratch_ / "state",
                "XDG_CACHE_HOME=" + (build_folder() / "test-cache").string()};
    words.insert(words.end(), settings.begin(), settings.end());
    words.insert(words.end(), command.begin(), command.end());
    std::vector<char*> pointers;
    for (std::string& word : words) pointers.push_back(word.data());
    pointers.push_back(nullptr);
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, scratch_.write("out", "").c_str(), O_WRONLY, 0);
    posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, scratch_.write("err", "").c_str(), O_WRONLY, 0);
    const int error = posix_spawnp(&id_, "env", &actions, nullptr, pointers.data(), environ);
    posix_spawn_file_actions_destroy(&actions);
    if (error != 0) throw SystemError("cannot start " + command.front());
}

Process::~Process() {
    // Xvfb can miss a signal that comes just as its last client leaves, so it is sent until the program has ended.
    constexpr int polite_tries = 100;
    for (int tries = 0; is_running(); ++tries) {
        signal(tries < polite_tries ? SIGTERM : SIGKILL);
        std::this_thread::sleep_for(std::chrono::milliseconds(20));
    }
}

std::string Process::out() const {
    return read_file(scratch_ / "out");
}

std::string Process::err() const {
    return read_file(scratch_ / "err");
}

void Process::signal(int number) const {
    kill(id_, number);
}

bool Process::is_running() {
    int raw = 0;
    if (!status_ && waitpid(id_, &raw, WNOHANG) == id_) status_ = status_of(raw);
    return !status_;
}

Finished Process::wait() {
    int raw = 0;
    if (!status_ && waitpid(id_, &raw, 0) == id_) status_ = status_of(raw);
    return {status_.value_or(-1), out(), err()};
}

Words warplens_command(const Words& arguments) {
    Words command{(build_folder() / "warplens").string()};
    command.insert(command.end(), arguments.begin(), arguments.end());
    return command;
}

Finished run_warplens(const Words& arguments, const Words& settings) {
    return Process(warplens_command(arguments), settings).wait();
}

}  // namespace warplens::testing
