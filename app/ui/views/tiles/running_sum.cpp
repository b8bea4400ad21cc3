#include "ui/views/tiles/tiles.h"

namespace warplens::ui {
namespace {

constexpr float reads_height = 122;
constexpr float term_height = 25;
/// The name, the earlier rounds, one term and the total.
constexpr float least_terms_height = label_row + 2 * term_height + heading_row;

/// This block's reads of global memory, beside those of the lesson's plain kernel, or else beside its shared reads.
void draw_reads(const Frame& frame, Rect rect) {
    const Lineage& lineage = frame.lineage();
    const std::vector<u64>& compared = frame.detail->replay->compared_reads;
    const bool compares = compared.size() == 2;
    const u64 other = compares ? compared[1] : lineage.shared_reads;
    text_in(rect.cut_top(px(label_row)), compares ? tr("This block's global reads") : tr("This block's reads"),
            {17, colour::text, Face::strong});
    const auto bar = [&](const Message& label, u64 count, ImU32 colour) {
        text_in(rect.cut_top(px(text_row)), label, {17, colour::muted});
        Rect row = rect.cut_top(px(text_row)).inset(0, px(4));
        const float share =
            static_cast<float>(count) / static_cast<float>(std::max({other, lineage.global_reads, u64{1}}));
        fill(row.cut_left(std::max(px(3), row.width() * share)), colour, 3);
    };
    const std::string own = grouped(lineage.global_reads);
    bar(compares ? tr("with tiles: {}", own) : tr("global memory: {}", own), lineage.global_reads, colour::good);
    bar(compares ? tr("without: {}", grouped(other)) : tr("shared memory: {}", grouped(other)), other, colour::muted);
}

/// A term is at fault if it takes a cell that another round has loaded.
bool mixes_rounds(const TileScene& scene, const Addition& term) {
    return std::ranges::any_of(term.cells, [&](ValueId cell) { return scene.tiling.round_of.at(cell) != term.round; });
}

void draw_terms(const TileScene& scene, Rect rect) {
    const Frame& frame = scene.frame;
    const Lineage& lineage = frame.lineage();
    const size_t round = scene.stage.round;
    const Addition* before = nullptr;
    const Addition* last = nullptr;
    std::vector<const Addition*> current;
    for (const Addition& term : scene.terms) {
        if (!scene.has_used(term.round) || !frame.has_reached(lineage[term.total])) continue;
        last = &term;
        if (term.round < round) before = &term;
        if (term.round == round && !term.factors.empty()) current.push_back(&term);
    }
    const Message name =
        element_name(frame.bound().regions[lineage[scene.output].region], lineage[scene.output].element);
    text_in(rect.cut_top(px(label_row)), tr("{} so far", name), {18, colour::good, Face::strong});
    const Style style = value_style(17);
    if (before != nullptr) {
        Rect row = rect.cut_top(px(term_height));
        take_right(row, lineage[before->total].text(), value_style(17, colour::muted), 8);
        text_in(row, round == 1 ? tr("round {}", 1) : tr("rounds 1 to {}", round), note);
    }
    const auto room = static_cast<size_t>(std::max(rect.height() / px(term_height) - 1.2F, 1.0F));
    for (size_t index = 0; index < std::min(current.size(), room); ++index) {
        const Rect row = rect.cut_top(px(term_height));
        if (index + 1 == room && current.size() > room) {
            text_in(row, tr("and {} more", grouped(current.size() - index)), note);
            break;
        }
        std::vector<std::string> factors;
        for (const ValueId factor : current[index]->factors) factors.push_back(lineage[factor].text());
        text_in(row, "+ " + joined(factors, " * "),
                {style.size, mixes_rounds(scene, *current[index]) ? colour::fault : colour::text, Face::mono});
    }
    if (last != nullptr)
        text_in(rect.cut_top(px(heading_row)), "= " + lineage[last->total].text(), mono(21, colour::good));
}

}  // namespace

void running_sum(const TileScene& scene, Rect rect, bool counts_reads) {
    const bool is_whole = !scene.frame.lineage().truncated;
    const bool has_room = rect.height() >= px(reads_height + least_terms_height);
    if (counts_reads && is_whole && has_room) draw_reads(scene.frame, rect.cut_bottom(px(reads_height)));
    if (!scene.terms.empty()) {
        draw_terms(scene, rect);
    } else if (is_whole && scene.output == no_value) {
        paragraph(rect.min, rect.width(), tr("Select an output to see its sum grow."), note);
    }
}

}  // namespace warplens::ui
