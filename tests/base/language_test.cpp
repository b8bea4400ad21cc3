// Holds the Korean catalogue against every text in the source and the lessons, and against the fonts.
#include <ft2build.h>
#include FT_FREETYPE_H

#include "base/files.h"
#include "base/text.h"
#include "compiler/source/tokens.h"
#include "formats/catalogue.h"
#include "platform/paths.h"
#include "support/launches.h"
#include "support/programs.h"

namespace warplens::testing {
namespace {

using Texts = std::set<std::string>;

std::string unquoted(std::string_view literal) {
    std::string text;
    for (size_t at = 1; at + 1 < literal.size(); ++at) {
        const bool escaped = literal[at] == '\\';
        at += escaped ? 1 : 0;
        text += escaped && literal[at] == 'n' ? '\n' : literal[at];
    }
    return text;
}

/// The literals in one argument of the call whose bracket is at `open`. Neighbouring literals join, as in C++.
std::vector<std::string> literals_in(const std::vector<Token>& tokens, size_t open, int argument) {
    std::vector<std::string> found;
    int depth = 0;
    for (size_t index = open; index < tokens.size() && (index == open || depth > 0); ++index) {
        const std::string_view text = tokens[index].text;
        depth += (text == "(" || text == "{" ? 1 : 0) - (text == ")" || text == "}" ? 1 : 0);
        if (depth == 1 && text == ",") --argument;
        if (argument != 0 || !text.starts_with('"')) continue;
        if (!tokens[index - 1].text.starts_with('"')) found.emplace_back();
        found.back() += unquoted(text);
    }
    return found;
}

void add_source(const std::string& source, Texts& texts) {
    std::vector<Token> tokens = tokenize(source);
    std::erase_if(tokens, [](const Token& token) { return !token.is_code(); });
    for (size_t index = 0; index + 1 < tokens.size(); ++index) {
        const std::string_view name = tokens[index].text;
        if (tokens[index + 1].text != "(" ||
            (name != "tr" && name != "phrase" && name != "counted" && name != "tr_count"))
            continue;
        const int argument = name == "counted" ? 1 : (name == "tr_count" ? 2 : 0);
        for (const std::string& text : literals_in(tokens, index + 1, argument))
            texts.insert(name == "counted" ? "{} " + text + (text.ends_with('s') || text.ends_with("ch") ? "es" : "s")
                                           : text);
    }
}

Texts english_texts() {
    Texts texts;
    for (const auto& entry : std::filesystem::recursive_directory_iterator(test_data("../app"))) {
        if (entry.is_regular_file() && entry.path().filename() != "text.cpp")
            add_source(read_file(entry.path()), texts);
    }
    texts.insert({"{} and {}", "{} bytes"});
    for (const LessonPtr& lesson : all_lessons()) {
        texts.insert({lesson->title, lesson->about});
        for (const LessonNumber& number : lesson->numbers) {
            texts.insert(number.label);
            texts.insert(number.choices.begin(), number.choices.end());
        }
        for (const Variant& variant : lesson->variants) texts.insert(variant.label);
        for (const LessonStep& step : lesson->steps) {
            texts.insert({step.question, step.answer});
            texts.insert(step.choices.begin(), step.choices.end());
        }
        if (lesson->exercise) texts.insert(lesson->exercise->task);
        if (lesson->exercise) texts.insert(lesson->exercise->hints.begin(), lesson->exercise->hints.end());
    }
    return texts;
}

std::vector<u32> letters_of(std::string_view text) {
    std::vector<u32> letters;
    for (const char byte : text) {
        const int ones = std::countl_one(static_cast<u8>(byte));
        if (ones != 1) letters.push_back(0);
        letters.back() = (letters.back() << 6) | (static_cast<u8>(byte) & (0x7FU >> ones));
    }
    return letters;
}

TEST(Korean, HasEveryTextAndNoOther) {
    const Catalogue korean = load_catalogue("ko");
    const Texts english = english_texts();
    EXPECT_GT(english.size(), 500);
    std::string missing;
    for (const std::string& text : english) missing += korean.contains(text) ? "" : fmt::format("{:?} = \"\"\n", text);
    EXPECT_TRUE(missing.empty()) << "assets/text/ko.toml lacks:\n" << missing;
    for (const auto& [key, text] : korean) EXPECT_TRUE(english.contains(key)) << "nothing uses: " << key;
}

TEST(Korean, UsesOnlyTheValuesThatEachTextHas) {
    for (const auto& [english, korean] : load_catalogue("ko")) {
        EXPECT_NE(korean, "") << english;
        const auto fewest_values = [](const std::string& text) {
            const std::vector<fmt::basic_format_arg<fmt::format_context>> values(
                12, fmt::basic_format_arg<fmt::format_context>(1.5));
            for (int count = 0; std::cmp_less_equal(count, values.size()); ++count) {
                try {
                    std::ignore = fmt::vformat(text, fmt::format_args(values.data(), count));
                    return count;
                } catch (const fmt::format_error&) {
                    continue;
                }
            }
            return 99;
        };
        EXPECT_EQ(fewest_values(korean), fewest_values(english)) << english << " = " << korean;
    }
}

TEST(Korean, HasAGlyphForEveryLetter) {
    FT_Library library = nullptr;
    FT_Init_FreeType(&library);
    std::array<FT_Face, 2> faces{};
    ASSERT_EQ(FT_New_Face(library, platform::font_path("OpenSans-Regular.ttf").c_str(), 0, faces.data()), 0);
    ASSERT_EQ(FT_New_Face(library, platform::font_path("NotoSansCJKkr-VF.ttf").c_str(), 0, &faces[1]), 0);
    EXPECT_TRUE(FT_HAS_MULTIPLE_MASTERS(faces[1])) << "the weight is set through its axis";
    for (const auto& [english, korean] : load_catalogue("ko")) {
        for (const u32 letter : letters_of(english + korean))
            EXPECT_TRUE(letter == '\n' || FT_Get_Char_Index(faces[0], letter) + FT_Get_Char_Index(faces[1], letter) > 0)
                << letter << " in " << korean;
    }
    FT_Done_FreeType(library);
}

TEST(Korean, FollowsTheOptionThenTheSettingsThenTheLocale) {
    const Scratch scratch;
    const auto is_korean = [&](Words options, const std::string& locale) {
        options.insert(options.begin(), {"run", "vector-add", "--variant", "unguarded", "--backend", "emulator"});
        const std::string out = run_warplens(options, {"LC_ALL=" + locale, "XDG_CONFIG_HOME=" + scratch / ""}).out;
        EXPECT_MENTIONS(out, "out-of-bounds");
        return out.find("스레드") != std::string::npos;
    };
    EXPECT_FALSE(is_korean({}, "C"));
    EXPECT_TRUE(is_korean({}, "ko_KR.UTF-8"));
    EXPECT_FALSE(is_korean({"--json"}, "ko_KR.UTF-8"));
    EXPECT_TRUE(is_korean({"--json", "--lang", "ko"}, "C"));
    std::filesystem::create_directory(scratch / "warplens");
    scratch.write("warplens/settings.toml", "format = 1\nlanguage = 'ko'\n");
    EXPECT_TRUE(is_korean({}, "en_GB.UTF-8"));
    EXPECT_FALSE(is_korean({"--lang", "en"}, "ko_KR.UTF-8"));
}

TEST(Sentences, StartWithACapitalUnlessWithAFilesName) {
    const auto start = [](const std::string& text) { return std::string(capitalised(text)); };
    EXPECT_EQ(start("cannot read k.cu"), "Cannot read k.cu");
    EXPECT_EQ(start("cancelled. Try again"), "Cancelled. Try again");
    for (const std::string kept :
         {"", "guarded.cu has no kernel", "scene.toml, line 1: no value", "week1/k is missing"})
        EXPECT_EQ(start(kept), kept);
}

}  // namespace
}  // namespace warplens::testing
