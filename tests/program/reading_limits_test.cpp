// Host code that is too deep or too large to follow neither stops the reading nor gives a wrong value as certain.
#include "program/reading/launches.h"
#include "support/launches.h"

namespace warplens::testing {
namespace {

std::string repeated(std::string_view text, size_t count) {
    std::string all;
    for (size_t index = 0; index < count; ++index) all += text;
    return all;
}

/// What is known of `k<<<3, 32>>>(argument)` after the statements. Before them, n is 5.
host::LaunchSite launch_after(const std::string& statements, const std::string& argument = "n") {
    const std::string text =
        "__global__ void k(int n) {}\nstruct Node { Node* left; Node* right; };\n"
        "int main() { int n = 5, m = 0;\n" +
        statements + "\nk<<<3, 32>>>(" + argument + "); }";
    return host::read_program({.file_name = "own.cu", .text = text}).launches.at(0);
}

TEST(ReadingLimits, ListsAndTreesLeaveTheLaunchKnown) {
    for (const std::string links : {"node->left = last;", "node->left = last; node->right = last;",
                                    "node->left = last; last->right = node;", "Node both{last, last}; node = &both;"}) {
        const host::LaunchSite site =
            launch_after("Node* last = nullptr; for (int i = 0; i < 1000; ++i) { Node* node = new Node; " + links +
                             " last = node; }",
                         "n, last");
        EXPECT_EQ(site.grid.number, 3) << links;
        EXPECT_EQ(site.arguments.at(0).number, 5) << links;
        EXPECT_FALSE(site.arguments.at(0).is_guess) << links;
        EXPECT_LE(site.arguments.at(1).member_count(), 128U) << links;
    }
}

TEST(ReadingLimits, AStructOfManyMembersKeepsEach) {
    std::string statements = "Options options;";
    for (int index = 0; index < 200; ++index) statements += fmt::format("options.m{0} = {0};", index);
    EXPECT_EQ(launch_after(statements, "options.m199").arguments.at(0).number, 199);
}

TEST(ReadingLimits, WhatIsNestedTooDeepBecomesAGuess) {
    const auto statements = [](size_t depth) {
        return std::vector{repeated("(", depth) + "n = 7" + repeated(")", depth) + ";",
                           repeated("(m = 1, ", depth) + "n = 7" + repeated(")", depth) + ";",
                           repeated("m = ", depth) + "n = 7;", repeated("{", depth) + "n = 7;" + repeated("}", depth),
                           "{" + repeated("if (m == 1) m = 2; else ", depth) + "n = 7; }"};
    };
    for (const std::string& statement : statements(20))
        EXPECT_EQ(launch_after(statement).arguments.at(0).number, 7) << statement;
    for (const std::string& statement : statements(15'000)) {
        const host::LaunchSite site = launch_after(statement);
        EXPECT_EQ(site.grid.number, 3) << statement.substr(0, 30);
        EXPECT_TRUE(site.arguments.at(0).is_guess) << statement.substr(0, 30);
    }
}

TEST(ReadingLimits, ANameOfEndlessDotsIsNotFollowed) {
    EXPECT_EQ(launch_after("a" + repeated(".b", 90'000) + " = 7;").arguments.at(0).number, 5);
}

}  // namespace
}  // namespace warplens::testing
