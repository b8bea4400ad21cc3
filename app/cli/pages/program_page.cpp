#include "base/text_file.h"
#include "cli/pages/page_parts.h"
#include "cli/pages/pages.h"
#include "cli/reports/program_report.h"
#include "core/finding.h"
#include "program/speed_summary.h"
#include "program/verdict.h"

namespace warplens::cli {
namespace {

using html::element;
using html::Markup;

constexpr size_t kept_output_bytes = 1 << 16;

/// The text of each of the trace's files, as it was compiled. Absent for one that is not the user's.
using Texts = std::vector<std::optional<std::string>>;

Texts texts_of(const ProgramSource& source, const ProgramTrace& trace) {
    Texts texts(trace.files.size());
    for (size_t file = 0; file < texts.size(); ++file) {
        const auto compiled = std::ranges::find(source.files, trace.files[file], &ProgramSource::File::name);
        if (compiled != source.files.end()) {
            texts[file] = compiled->text;
        } else if (source.headers.contains(trace.files[file])) {
            texts[file] = source.headers.at(trace.files[file]);
        } else if (std::error_code ignored; std::filesystem::is_regular_file(trace.paths.at(file), ignored)) {
            texts[file] = read_text(trace.paths[file], limits::source_bytes);
        }
    }
    return texts;
}

/// A finding, or a piece of advice.
struct Card {
    SourceLine line;
    std::string kind;
    Message title;
    Message message;
    Message fix;
};

Markup card_of(const Card& card, const ProgramTrace& trace, const Texts& texts) {
    const std::optional<std::string>& text = texts.at(card.line.file);
    return element(fmt::format(R"(section class="{}")", card.kind),
                   element("p", element("b", card.title) + (" · " + place_of(trace, card.line))) +
                       (text ? listing(*text, {}, card.line.line) : Markup()) + element("p", card.message) +
                       note(card.fix));
}

Markup part(const Message& title, const Markup& contents) {
    return contents.empty() ? contents : element("h2", title) + contents;
}

Markup times_of(const ProgramTrace& trace) {
    if (!trace.is_timed && trace.launch_count == 0) return {};
    Markup rows;
    for (const TimedWork& work : timed_work(trace)) {
        rows += element("tr", element("td", work.name) +
                                  element("td", fmt::format("{} × {}", grouped(work.count), work.time_text())) +
                                  element("td", work.detail));
    }
    return note(note_on_times(trace)) + element("table", element("tbody", rows));
}

Markup picture_of(const ProgramPictures::Picture& picture, const Message& description) {
    return (picture.image ? figure(*picture.image, description, picture.image->width > page_picture_size.x)
                          : Markup()) +
           note(picture.note);
}

Markup sources_of(const ProgramTrace& trace, const Texts& texts, const std::vector<Card>& cards) {
    Markup sources;
    for (u32 file = 0; file < texts.size(); ++file) {
        Remarks remarks;
        for (const Card& card : cards) {
            if (card.line.file == file) remarks.insert({card.line.line, {card.kind, card.message}});
        }
        if (texts[file])
            sources +=
                element(R"(details class="source" open)",
                        element("summary", tr("The source of {}", trace.files[file])) + listing(*texts[file], remarks));
    }
    return sources;
}

}  // namespace

void PrintedText::add(std::string_view text) {
    const size_t room = kept_output_bytes - start_.size();
    start_ += text.substr(0, room);
    if (text.size() > room) end_ += text.substr(room);
    if (end_.size() < 2 * kept_output_bytes) return;
    left_out_ += end_.size() - kept_output_bytes;
    end_.erase(0, end_.size() - kept_output_bytes);
}

std::string PrintedText::text() const {
    if (left_out_ == 0) return start_ + end_;
    return fmt::format("{}\n[{}]\n{}", start_, tr("{} of output are left out here", format_bytes(left_out_)), end_);
}

std::string program_page(const ProgramSource& source, const ProgramTrace& trace, const PrintedText& printed,
                         const ProgramPictures& pictures) {
    const Texts texts = texts_of(source, trace);
    Markup body = element(R"(p class="lead")", summarise_program(trace) + " " + verdict_on(trace));
    if (trace.launch_count > 0) body += note(tr("Kernels ran on the {}.", trace.origin));
    body += note(scope_of_check(trace));
    for (const Message& comparison : trace.comparisons) body += element("p", comparison);

    std::vector<Card> cards;
    for (const ProgramFinding& finding : trace.findings) {
        cards.push_back({finding.line, finding.severity == Severity::error ? "error" : "warning",
                         title_of(finding.kind), finding.message, finding.fix});
        body += card_of(cards.back(), trace, texts);
    }
    // The parser drops a line end that comes first in <pre>.
    if (const std::string output = printed.text(); !output.empty())
        body += part(tr("Output"), element(R"(pre class="output")", "\n" + output));
    body += part(tr("Calls and arrays"), picture_of(pictures.chart, tr("Calls and arrays")));
    for (const ProgramPictures::Picture& kernel : pictures.kernels)
        body += part(kernel.title, picture_of(kernel, kernel.title));

    Markup speed = times_of(trace);
    for (const auto& [advice, file, related] : advice_on(trace)) {
        cards.push_back({{file, advice.line}, "advice", tr("Advice"), advice.message, advice.fix});
        speed += card_of(cards.back(), trace, texts);
    }
    body += part(tr("Speed"), speed) + sources_of(trace, texts, cards);
    return themed_page(source.files.front().name, body);
}

}  // namespace warplens::cli
