#include "base/text_file.h"
#include "cli/pages/page_parts.h"
#include "cli/pages/pages.h"
#include "cli/reports/program_report.h"
#include "core/finding.h"
#include "program/sources/project.h"
#include "program/speed_summary.h"
#include "program/verdict.h"

namespace warplens::cli {
namespace {

using html::element;
using html::Markup;

constexpr size_t kept_output_bytes = 1 << 16;

/// A header this long is a table or a library, and nobody reads it on a page.
constexpr u64 longest_listed_bytes = 256 << 10;

struct SourceFile {
    std::string name;
    std::optional<std::string> text;  ///< Absent where it is too long, or gone.
};
/// The trace's files in their order, and then the other headers of the program's own.
using Texts = std::vector<SourceFile>;

std::optional<std::string> text_to_list(const std::filesystem::path& file) try {
    return read_text(file, longest_listed_bytes);
} catch (const InputError&) {
    return std::nullopt;
}

Texts texts_of(const ProgramSource& source, const ProgramTrace& trace) {
    Texts texts;
    for (size_t file = 0; file < trace.files.size(); ++file) {
        const std::string& name = trace.files[file];
        const auto compiled = std::ranges::find(source.files, name, &ProgramSource::File::name);
        if (compiled != source.files.end()) {
            texts.push_back({name, compiled->text});
        } else {
            texts.push_back(
                {name, source.headers.contains(name) ? source.headers.at(name) : text_to_list(trace.paths.at(file))});
        }
    }
    for (const auto& [name, text] : source.headers) {
        if (std::ranges::count(trace.files, name) == 0) texts.push_back({name, text});
    }
    for (const std::filesystem::path& header : own_headers_of(source)) {
        std::error_code ignored;
        if (std::ranges::none_of(trace.paths, [&](const auto& path) { return equivalent(path, header, ignored); }))
            texts.push_back({decode_name(header.filename()), text_to_list(header)});
    }
    return texts;
}

/// As a terminal would leave it: without the codes for colours, and with a line that is written over in its last form.
std::string as_on_terminal(std::string_view text) {
    std::string shown;
    size_t line_start = 0;
    bool has_returned = false;
    for (size_t at = 0; at < text.size(); ++at) {
        const size_t code_end =
            text.substr(at).starts_with("\x1B[") ? text.find_first_not_of("0123456789;?", at + 2) : 0;
        if (code_end > 0 && code_end < text.size()) {
            at = code_end;
        } else if (text[at] == '\r') {
            has_returned = true;
        } else {
            if (std::exchange(has_returned, false) && text[at] != '\n') shown.resize(line_start);
            shown += text[at];
            if (text[at] == '\n') line_start = shown.size();
        }
    }
    return shown;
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
    const std::optional<std::string>& text = texts.at(card.line.file).text;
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

Markup sources_of(const Texts& texts, const std::vector<Card>& cards) {
    Markup sources;
    for (u32 file = 0; file < texts.size(); ++file) {
        Remarks remarks;
        for (const Card& card : cards) {
            if (card.line.file == file) remarks.insert({card.line.line, {card.kind, card.message}});
        }
        const auto& [name, text] = texts[file];
        sources += element(R"(details class="source" open)",
                           element("summary", tr("The source of {}", name)) +
                               (text ? listing(*text, remarks) : note(tr("It is too long to list here."))));
    }
    return sources;
}

}  // namespace

void KeptOutput::add(std::string_view text) {
    const size_t room = kept_output_bytes - start_.size();
    start_ += text.substr(0, room);
    if (text.size() > room) end_ += text.substr(room);
    if (end_.size() < 2 * kept_output_bytes) return;
    left_out_ += end_.size() - kept_output_bytes;
    end_.erase(0, end_.size() - kept_output_bytes);
}

std::string KeptOutput::text() const {
    if (left_out_ == 0) return start_ + end_;
    return fmt::format("{}\n[{}]\n{}", start_, tr("{} of output are left out here", format_bytes(left_out_)), end_);
}

std::string program_page(const ProgramSource& source, const ProgramTrace& trace, const KeptOutput& printed,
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
    if (const std::string output = as_on_terminal(printed.text()); !output.empty())
        body += part(tr("Output"), element(R"(pre class="output")", "\n" + output));
    body += part(tr("Calls and arrays"), picture_of(pictures.chart, tr("Calls and arrays")));
    for (const ProgramPictures::Picture& kernel : pictures.kernels)
        body += part(kernel.title, picture_of(kernel, kernel.title));

    Markup speed = times_of(trace);
    for (const auto& [advice, file, related] : advice_on(trace)) {
        cards.push_back({{file, advice.line}, "advice", tr("Advice"), advice.message, advice.fix});
        speed += card_of(cards.back(), trace, texts);
    }
    body += part(tr("Speed"), speed) + sources_of(texts, cards);
    return themed_page(source.files.front().name, body);
}

std::string failure_page(const ProgramSource& source, const Message& cause) {
    Texts texts;
    for (const ProgramSource::File& file : source.files) texts.push_back({file.name, file.text});
    return themed_page(source.files.front().name, element(R"(p class="lead")", tr("The program was not checked.")) +
                                                      element(R"(pre class="output")", cause) + sources_of(texts, {}));
}

}  // namespace warplens::cli
