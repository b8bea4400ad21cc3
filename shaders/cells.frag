// A long array as rows of cells, coloured by who touched each element.
uniform Map records;
uniform int kind;  // Writers, readers, threads.
uniform vec2 origin;
uniform vec2 pitch;
uniform int columns;
uniform int first;   // The index of the cell at the origin.
uniform int count;   // The elements of the array.
uniform ivec2 span;  // The first index that has a record, and the one past the last.
uniform bool holes_are_faults;
uniform bool dim_others;
uniform bool one_colour;

vec3 with_pattern(vec3 plain, vec3 patterned) { return clear_of_text(plain, patterned, (point - origin) / pitch, pitch); }
vec3 colour_of(uint thread, uint pass) { return one_colour ? palette[0] : owner_colour(thread, pass); }

// The fourth component is 0 where there is no cell.
vec4 element_look(int index) {
    uvec4 record = fetch(records, index + margin_before);
    uint thread = kind == 0 ? writer_of(record) : record.x - 1u;
    if (index < 0 || index >= count) return vec4(stray_look(point), has_run(thread) ? 1.0 : 0.0);
    // The marks are of the values that the launch leaves.
    uint mark = threads_shown == nobody || kind == 1 || has_run(thread) ? mark_of(index) : 0u;
    if (mark == mark_nan) return vec4(with_pattern(nan_colour, mix(nan_colour, vec3(0.1), dots(point))), 1.0);
    if (mark == mark_infinity) return vec4(with_pattern(infinity_colour, mix(infinity_colour, vec3(0.45), stripes(vec2(0.0, 2.0 * point.y)))), 1.0);
    if (thread == nobody && holes_are_faults) return vec4(missed_look(empty_colour, point), 1.0);
    if (mark == mark_wrong) return vec4(with_pattern(has_run(thread) && colour_by != 5 ? colour_of(thread, record.z) : fault_colour, wrong_look(point)), 1.0);
    if (mark >= mark_lowest_value) return vec4(value_colour(mark), 1.0);
    if (!has_run(thread)) return vec4(empty_colour, 1.0);
    if (kind == 1 && colour_by == 4) return vec4(reads_colour(record.y), 1.0);
    if (kind == 1) return vec4(mix(panel_colour, colour_by == 3 ? vec3(0.6) : colour_of(thread, 0u), 0.3), 1.0);
    vec3 colour = colour_of(thread, record.z);
    if (record.w > 1u) colour = with_pattern(colour, rewritten_look(colour, point));
    return vec4(dim_others && thread != focus_thread ? mix(panel_colour, colour, 0.5) : colour, 1.0);
}

vec4 thread_look(int index, float edge) {
    uint state = fetch(records, index).y;
    vec3 colour = colour_by == 3 && !one_colour ? block_colour(uint(index) / block_threads) : colour_of(uint(index), 0u);
    if ((state & thread_ran) == 0u || !has_run(uint(index))) return vec4(empty_colour, 1.0);
    if ((state & thread_strayed) != 0u) return vec4(with_pattern(fault_colour, stray_look(point)), 1.0);
    return vec4((state & thread_worked) != 0u ? colour : mix(panel_colour, colour, 0.13 + 0.4 * edge), 1.0);
}

void main() {
    vec2 place = (point - origin) / pitch;
    ivec2 cell = ivec2(floor(place));
    int index = first + cell.y * columns + cell.x;
    if (cell.x >= columns || index < span.x || index >= span.y) discard;

    float outside = outside_cell(place, pitch);

    fragment = kind == 2 ? thread_look(index, smoothstep(-2.0, -1.0, outside)) : element_look(index);
    fragment.a *= clamp(0.5 - outside, 0.0, 1.0);
}
