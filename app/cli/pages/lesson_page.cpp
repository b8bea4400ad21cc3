#include "cli/drawing/window_options.h"
#include "cli/pages/page_parts.h"
#include "cli/pages/pages.h"
#include "ui/panels/steps.h"

namespace warplens::cli {
namespace {

/// A lesson's own words, in which a pair of backticks sets code.
html::Markup prose(const std::string& english) {
    const std::string text = translated(english);
    const std::vector<std::string_view> parts = split(text, '`');
    html::Markup words;
    for (size_t index = 0; index < parts.size(); ++index) {
        const std::string part(parts[index]);
        if (index % 2 == 0) {
            words += part;
        } else {
            words += index + 1 < parts.size() ? html::element("code", part) : html::Markup("`" + part);
        }
    }
    return words;
}

/// Encoding a picture takes as long as drawing the next, so the two overlap.
std::future<html::Markup> slide_of(ui::App& app, const Message& description) {
    settle(app);
    return std::async(std::launch::async, [image = app.picture(page_picture_size, ui::Arrangement::hand_out),
                                           description] { return figure(image, description); });
}

html::Markup code_as_text(const Variant& variant) {
    return element("details", html::element("summary", tr("The code, as text")) + listing(variant.code.text) +
                                  (variant.host ? listing(variant.host->text) : html::Markup()));
}

}  // namespace

std::string lesson_page(ui::App& app) {
    using html::element;
    ui::Workspace& workspace = app.workspace();
    const LessonPtr lesson = workspace.document.lesson();
    workspace.shell.presents = true;
    struct Slides {
        std::future<html::Markup> question;
        std::future<html::Markup> answer;
        const Variant* variant = nullptr;
    };
    std::vector<Slides> slides(lesson->steps.size());
    for (size_t index = 0; index < slides.size(); ++index) {
        ui::ask_question(workspace, index);
        slides[index].question = slide_of(app, tr("The launch, before it runs"));
        ui::reveal_answer(workspace, index);
        slides[index].answer = slide_of(app, tr("The launch, after it has run"));
        slides[index].variant = workspace.document.variant();
    }

    html::Markup body = element(R"(p class="lead")", translated(lesson->about));
    for (size_t index = 0; index < slides.size(); ++index) {
        const LessonStep& step = lesson->steps[index];
        html::Markup choices;
        for (const std::string& choice : step.choices) choices += element("li", prose(choice));
        body += element("h2", fmt::format("{}. {}", index + 1, ui::title_of(step.role)));
        body += element(R"(p class="lead")", prose(step.question));
        if (!choices.empty()) body += element("ul", choices);
        body += slides[index].question.get();
        body += element(R"(details class="answer")",
                        element("summary", tr("Show me")) + element(R"(p class="lead")", prose(step.answer)) +
                            slides[index].answer.get() + code_as_text(*slides[index].variant));
    }
    return themed_page(translated(lesson->title), body);
}

}  // namespace warplens::cli
