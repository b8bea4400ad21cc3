#include "program/compile/link.h"

#include "base/files.h"
#include "program/compile/compiler_log.h"

namespace warplens {
namespace {

/// stand_in/host_code.cpp, clock.cpp and vectors.cpp have what stands in for the wrapped functions.
constexpr const char* link_flags =
    "-pthread -ldl -Wl,--wrap=free,--wrap=_ZdlPv,--wrap=_ZdlPvm,--wrap=_ZdaPv,--wrap=printf,--wrap=puts,--wrap=system,"
    "--wrap=_ZStlsISt11char_traitsIcEERSt13basic_ostreamIcT_ES5_PKc,--wrap=clock_gettime,--wrap=timespec_get,"
    "--wrap=gettimeofday,--wrap=clock,--wrap=time,--wrap=omp_get_wtime,--wrap=_ZNSt6chrono3_V212steady_clock3nowEv,"
    "--wrap=_ZNSt6chrono3_V212system_clock3nowEv,--wrap=pthread_cond_clockwait,--wrap=pthread_cond_timedwait,"
    "--wrap=fread,--wrap=fwrite,--wrap=read,--wrap=write,--wrap=_ZNSi4readEPcl,--wrap=_ZNSo5writeEPKcl,"
    "--wrap=pthread_mutex_timedlock,--wrap=pthread_mutex_clocklock,--wrap=sem_timedwait,--wrap=sem_clockwait,"
    "--wrap=_ZNSt28__atomic_futex_unsigned_base19_M_futex_wait_untilEPjjbNSt6chrono8durationIlSt5ratioILl1ELl1EEEENS2_"
    "IlS3_ILl1ELl1000000000EEEE,--wrap=_ZNSt28__atomic_futex_unsigned_base26_M_futex_wait_until_steadyEPjjbNSt6chrono8"
    "durationIlSt5ratioILl1ELl1EEEENS2_IlS3_ILl1ELl1000000000EEEE,"
    "--wrap=__sanitizer_annotate_contiguous_container,--wrap=_ZSt21__glibcxx_assert_failPKciS0_S0_";

/// Code for a function that nothing defines, if it is one of CUDA's.
std::string stub_for(const std::string& name) {
    // Under -rdc=true each file registers itself by a name of its own, which nvlink would define.
    if (name.starts_with("__cudaRegisterLinkedBinary"))
        return fmt::format(
            "void {}(void (*register_all)(void**), void* code) {{ "
            "register_all(__cudaRegisterFatBinary(code)); }}\n",
            name);
    // What warplens lacks is refused when it is called, with its line. A program may never get there.
    const std::string_view as_written = std::string_view(name).substr(0, name.rfind("_v2"));
    return fmt::format("void {}() {{ warplens_refuse(\"{}\"); }}\n", name, as_written);
}

}  // namespace

std::string_view common_link_flags() {
    return link_flags;
}

void link_program(const BuildFolder& folder, const ProgramSource& source, const std::vector<std::string>& words) {
    std::vector<std::string> command{folder.tools().compiler.string(), "-o", "program"};
    command.insert(command.end(), words.begin(), words.end());
    append_flags(command, link_flags);
    BuildFolder::Finished finished = folder.execute(command);
    if (finished.succeeded) return;

    const std::set<std::string> missing = missing_cuda_functions(finished.log);
    const auto calls = [&](const char* library) {
        return std::ranges::any_of(missing, [&](const std::string& name) { return name.starts_with(library); });
    };
    if (calls("cublas")) command.push_back(folder.stand_in_object("cublas"));
    if (calls("curand")) {
        command.push_back(folder.stand_in_object("curand"));
        const std::filesystem::path toolkit = std::filesystem::canonical(folder.tools().nvcc).parent_path() / "..";
        for (const char* name : {"lib", "lib64"})
            command.insert(command.end(), {"-L", toolkit / name, "-Xlinker", "-rpath", "-Xlinker", toolkit / name});
        // The stand-in may hide every function that the program calls, and still needs the library.
        append_flags(command, "-Wl,--no-as-needed -lcurand -Wl,--as-needed");
    }
    // Weak, so that those of the stand-ins count.
    std::string stubs = "void warplens_refuse(const char*);\nvoid** __cudaRegisterFatBinary(void*);\n";
    for (const std::string& name : missing) {
        if (!name.starts_with("curand")) stubs += "__attribute__((weak)) " + stub_for(name);
    }
    write_file(folder.path() / "stubs.cpp", "extern \"C\" {\n" + stubs + "}\n");
    command.emplace_back("stubs.cpp");
    command.insert(command.end(), source.libraries.begin(), source.libraries.end());
    finished = folder.execute(command);
    if (!finished.succeeded) throw_link_error(source, finished.log);
}

}  // namespace warplens
