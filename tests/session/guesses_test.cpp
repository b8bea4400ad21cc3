// What `warplens run` says when it can only read the host code.
#include <nlohmann/json.hpp>

#include "base/files.h"
#include "core/inputs/notation.h"
#include "support/launches.h"
#include "support/programs.h"

namespace warplens::testing {
namespace {

using Json = nlohmann::json;

ResolvedLaunch resolve(const std::string& text) {
    return resolve_launch(open_code({.file_name = "own.cu", .text = text}), emulator_launcher(), Strictness::strict);
}

Finished run_program(const std::string& text, const Words& options = {}) {
    const Scratch scratch;
    Words words{"run", scratch.write("own.cu", text), "--backend", "emulator"};
    words.insert(words.end(), options.begin(), options.end());
    return run_warplens(words);
}

TEST(Reading, KnowsTheTrueValueOrCallsItAGuess) {
    // After each, n is 20.
    for (const std::string statements :
         {"int n = 5; while (n < 20) n *= 2;",
          "int n = 5; do n += 5; while (n < 20);",
          "int n = 5; switch (2) { case 1: n = 7; break; case 2: n = 20; break; default: n = 9; }",
          "int n = 20; { int n = 9; }",
          "int n = 20; for (int n = 0; n < 3; n++) {}",
          "int n = (unsigned char)276;",
          "short s = 65556; int n = s;",
          "int n = 20.9;",
          "int n = 5; int& r = n; r = 20;",
          "int n = 5; int* p = &n; *p = 20;",
          "int n = 5; std::cin >> n;",
          "int n = 5; scanf(\"%d\", &n);",
          "int n = 5; set(n);",
          "int n = 5; if (rand()) n = 20;",
          "int n = 19; int m = n++;",
          "int n = 5; [&] { n = 20; }();",
          "int n = 5, m = 20; std::swap(n, m);",
          "int n = 20; goto on; n = 5; on:;",
          "int n = 5; again: n += 5; if (n < 20) goto again;",
          "int n = 5; for (int i = 0; i < 99; i++) { n++; if (i == 14) break; }",
          "int n = 0; for (int v : {5, 15}) n += v;",
          "int n = 5; try { n = 20; } catch (...) { n = 9; }",
          "unsigned u = -1; int n = u > 5 ? 20 : 5;",
          "unsigned u = 5; int n = u - 6 > 0 ? 20 : 5;",
          "int n = 20; try { throw 1; n = 5; } catch (...) {}",
          "int* h = new int[9]; int n = sizeof(h) + 12;",
          "int h[5]; int n = sizeof(h);",
          "int* h; int n = sizeof(h) + 12;",
          "int n = small::size * 2;",
          "next(); int n = next();"}) {
        const ResolvedLaunch resolved = resolve(
            "namespace small { const int size = 10; } namespace large { const int size = 99; }\n"
            "int next() { static int calls = 0; calls += 10; return calls; }\n"
            "void set(int& v) { v = 20; }\n__global__ void k(int n) {}\nint main() { " +
            statements + " k<<<1, 1>>>(n); }");
        EXPECT_TRUE(resolved.origins.at("n") == Origin::guess ||
                    format_argument(resolved.spec.arguments.at("n")) == "20")
            << statements << " gives " << format_argument(resolved.spec.arguments.at("n"));
    }
}

TEST(Reading, TakesSizeofWithoutBrackets) {
    for (const std::string size : {"sizeof h", "sizeof h[0] * 5", "5 * sizeof *h", "sizeof m * 5"}) {
        const ResolvedLaunch resolved =
            resolve("__global__ void k(int n) {}\nint main() { int h[5], m = 1; k<<<1, 1>>>(" + size + "); }");
        EXPECT_EQ(resolved.origins.at("n"), Origin::program) << size;
        EXPECT_EQ(format_argument(resolved.spec.arguments.at("n")), "20") << size;
    }
}

TEST(Guesses, GiveAnArrayItsNamedSizeWhenTheGridIsRoundedDown) {
    const ResolvedLaunch resolved = resolve(R"(__global__ void k(float* out, int w, int h) {
  int x = blockIdx.x * 16 + threadIdx.x, y = blockIdx.y * 16 + threadIdx.y;
  if (x < w && y < h) out[y * w + x] = 1; }
int main() { k<<<dim3(70 / 16, 50 / 16), dim3(16, 16)>>>(from_elsewhere(), 70, 50); })");
    EXPECT_EQ(std::get<BufferSpec>(resolved.spec.arguments.at("out")).shape.count, 3500U);
}

TEST(Guesses, NeverPutTheirWarningsBeforeARealError) {
    const Json findings = Json::parse(run_program(R"(__global__ void k(int* in, int* out) { __shared__ int s;
  s = threadIdx.x;
  out[threadIdx.x] = in[threadIdx.x + 1]; }
int main() { k<<<1, 32>>>(from_elsewhere(), from_elsewhere()); })",
                                                  {"--json"})
                                          .out)["findings"];
    ASSERT_EQ(findings.size(), 2U);
    EXPECT_EQ((Json{findings[0]["kind"], findings[1]["severity"]}), (Json{"race", "warning"}));
}

TEST(Reading, CallsAFillThatItHasNotSeenWholeAGuess) {
    const ResolvedLaunch resolved = resolve(R"(__global__ void k(float* a) { a[threadIdx.x] += 1; }
int main() { int n = 1 << 20; float* d; cudaMallocManaged(&d, n * 4);
  for (int i = 0; i < n; i++) d[i] = i > 700000 && i < 700100 ? 5 : 0;
  k<<<1, 8>>>(d); })");
    EXPECT_EQ(resolved.origins.at("a"), Origin::guessed_fill);
}

TEST(Reading, FollowsParenthesesAndAUsageCheck) {
    const ResolvedLaunch resolved = resolve(R"(#define TRY(call) (call)
template <class E> __global__ void k(E* v) { extern __shared__ int s[]; v[threadIdx.x] = s[0] = 1; }
void drive() { double* v; TRY(cudaMalloc(&v, 40 * sizeof(double))); k<double><<<1, 40, 128>>>(v); }
int main(int argc, char**) { if (argc != 2) return 1; drive(); })");
    EXPECT_EQ(format_argument(resolved.spec.arguments.at("v")), "f64[40]=zeros");
    EXPECT_EQ(resolved.spec.launch, (LaunchConfig{{1}, {40}, 128}));
    EXPECT_EQ(resolved.launch_origin, Origin::program);
}

TEST(Reading, CallsWhatATemplateOrAnAlgorithmGivesAGuess) {
    const ResolvedLaunch templated =
        resolve(R"(template <class E> __global__ void k(E* v, int n) { v[threadIdx.x] = n; }
template <class E, int N> void drive() { E* v; cudaMalloc(&v, 40 * sizeof(E)); k<E><<<1, 40>>>(v, N); }
int main() { drive<double, 7>(); })");
    EXPECT_TRUE(templated.has_guessed_template);
    EXPECT_EQ(templated.origins.at("v"), Origin::guess);
    EXPECT_EQ(templated.origins.at("n"), Origin::guess);

    const ResolvedLaunch filled = resolve(R"(__global__ void k(int* a) { a[threadIdx.x] += 1; }
int main() { int* d; std::vector<int> h(8); std::iota(h.begin(), h.end(), 3); cudaMalloc(&d, 32);
  cudaMemcpy(d, h.data(), 32, cudaMemcpyHostToDevice); k<<<1, 8>>>(d); })");
    EXPECT_EQ(filled.origins.at("a"), Origin::guessed_fill);
}

std::string kernel_with(const std::string& statement) {
    return "__global__ void k(const float* in, float* out, int n) { int i = blockIdx.x * blockDim.x + threadIdx.x;\n" +
           statement + " }\n";
}

std::string sized_by_argument(const std::string& statement) {
    return kernel_with(statement) +
           "int main(int, char** argv) { int n = atoi(argv[1]); float *a, *b; cudaMalloc(&a, n * 4); cudaMalloc(&b, n "
           "* 4); cudaMemset(a, 0, n * 4); k<<<(n + 63) / 64, 64>>>(a, b, n); }";
}

TEST(Guesses, HideNoOverrunAndMakeItAWarningThatNamesThem) {
    for (const std::string& source :
         {sized_by_argument("out[i] = 1;"), sized_by_argument("if (i < n) out[i] = in[i + 1];"),
          kernel_with("out[i] = in[i];"), kernel_with("if (i < n) out[i] = in[i + 1];")}) {
        const Finished done = run_program(source, {"--json"});
        const Json finding = Json::parse(done.out)["findings"].at(0);
        EXPECT_EQ(done.status, 0) << source;
        EXPECT_EQ((Json{finding["kind"], finding["severity"], finding["rests_on_guess"]}),
                  (Json{"out-of-bounds", "warning", true}))
            << source;
        EXPECT_MENTIONS(finding.value("message", ""), "This rests on a guess: ");
    }
}

TEST(Guesses, LeaveAnErrorThatDoesNotRestOnThem) {
    const Finished done = run_program(R"(__global__ void k(int* p, int v) { p[threadIdx.x] = v; }
int main() { int* d; cudaMalloc(&d, 16); k<<<1, 5>>>(d, rand()); })");
    EXPECT_EQ(done.status, 1);
    EXPECT_MENTIONS(done.out, "error: out-of-bounds");
}

TEST(Guesses, AHoleThatAnotherLaunchMayFillIsAWarning) {
    const Finished done = run_program(R"(__global__ void k(int* p, int from) { p[from + threadIdx.x] = 1; }
int main() { int h[8], *d; cudaMalloc(&d, 32); k<<<1, 4>>>(d, 0); k<<<1, 4>>>(d, 4);
  cudaMemcpy(h, d, 32, cudaMemcpyDeviceToHost); })");
    EXPECT_MENTIONS(done.out, "warning: unwritten-output");
}

TEST(Guesses, LeaveNoBlameForTheSpareEndOfAnOutput) {
    const std::string kernel = R"(__global__ void first(const int* in, int* out, int n) {
  if (threadIdx.x == 0) out[blockIdx.x] = in[blockIdx.x * blockDim.x];
})";
    EXPECT_MENTIONS(run_program(kernel).out, "of the array out: the first 3 are written");
    const std::string host =
        "int main() { int *a, *b; cudaMalloc(&a, 96); cudaMalloc(&b, 20); first<<<3, 8>>>(a, b, 24); }";
    EXPECT_MENTIONS(run_program(kernel + host).out, "2 elements are never written");
}

TEST(Guesses, LeaveNoBlameInAnEditedLessonEither) {
    const Scratch scratch;
    ASSERT_EQ(run_warplens({"export", "grid-stride", "-o", scratch / "lesson.toml"}).status, 0);
    std::string scene = read_file(scratch / "lesson.toml");
    const auto edit = [&](const std::string& was, const char* now) { scene.replace(scene.find(was), was.size(), now); };
    edit("int* c,", "int* sums,");
    edit("c[i] =", "if (i < 3) sums[i] =");
    EXPECT_MENTIONS(run_warplens({"run", scratch.write("edited.toml", scene), "--backend", "emulator"}).out,
                    "of the array sums: the first 3 are written");
}

TEST(Guesses, AndUncheckedLaunchesStandInACleanResult) {
    const Finished guessed = run_program(sized_by_argument("if (i < n) out[i] = in[i];"));
    EXPECT_MENTIONS(guessed.out, "Guessed here: the launch <<<4, 64>>>");
    const Finished partial = run_program(R"(__global__ void one(int* v) { v[threadIdx.x] = 1; }
__global__ void two(int* v) { v[threadIdx.x + 32] = 2; }
int main() { int* v; cudaMalloc(&v, 128); one<<<1, 32>>>(v); two<<<1, 32>>>(v); })");
    EXPECT_MENTIONS(partial.out, "Not checked: the program's other launches, of two.");
    for (const Finished& done : {guessed, partial}) {
        EXPECT_EQ(done.status, 0);
        EXPECT_MENTIONS(done.out, "`warplens exec`");
        EXPECT_EQ(done.out.find("No problems found"), std::string::npos);
    }
}

TEST(Reading, RefusesWhatCannotRunByName) {
    for (const auto& [source, name] : std::vector<std::pair<std::string, std::string>>{
             {"__global__ void a() {}\n__global__ void b() { a<<<1, 1>>>(); }",
              "line 2: warplens does not support launches from the device"},
             {"texture<float> table;\n__global__ void k(float* v) { *v = tex1Dfetch(table, 0); }",
              "texture references"},
             {"#include <cooperative_groups.h>\n__global__ void k() { cooperative_groups::this_grid().sync(); }",
              "grid-wide synchronisation"}}) {
        EXPECT_MENTIONS(refusal_of([&] { emulator_launcher().run(resolve(source).spec); }), name);
    }
}

TEST(RunCommand, FillsABufferWithMinusInfinity) {
    const Finished done = run_program(R"(__global__ void k(const float* a) { printf("got %f", a[1]); })",
                                      {"--grid", "1", "--block", "1", "--arg", "a=f32[2]=-inf"});
    EXPECT_MENTIONS(done.out, "got -inf");
}

TEST(RunCommand, GivesItsVerdictInTheChosenLanguage) {
    const std::string report = run_warplens({"run", "vector-add", "--backend", "emulator", "--lang", "ko"}).out;
    EXPECT_MENTIONS(report, "메모리(작성한 코드 그대로):");
    EXPECT_EQ(report.find("No problems"), std::string::npos);
}

}  // namespace
}  // namespace warplens::testing
