// Reads the records of kernels/support/records.h, and gives every view the same colours and patterns.
#ifdef TEXEL_BUFFERS
#define Map usamplerBuffer
uvec4 fetch(Map map, int index) { return texelFetch(map, index); }
#else
#define Map usampler2D
uvec4 fetch(Map map, int index) { return texelFetch(map, ivec2(index & ((1 << ROW_SHIFT) - 1), index >> ROW_SHIFT), 0); }
#endif

const int margin_before = 64;
const uint nobody = 0xFFFFFFFFu;
const uint thread_ran = 1u;
const uint thread_worked = 2u;
const uint thread_strayed = 4u;

uniform vec3 palette[8];
uniform vec3 panel_colour;
uniform vec3 empty_colour;
uniform vec3 fault_colour;
uniform float ui_scale;
uniform int colour_by;  // Block, warp, thread, pass, reads, value.
uniform uint block_threads;
uniform uvec2 grid_size;
uniform uint threads_shown;  // During playback, later blocks have not run yet.
uniform uint focus_thread;

in vec2 point;
out vec4 fragment;

uint writer_of(uvec4 record) { return record.y == 0u ? nobody : record.y - 1u + (record.x & 1023u); }

bool has_run(uint thread) { return thread < threads_shown; }

// Neighbours differ along every axis, however wide the grid is. app/render/palette.h has the same rule.
vec3 block_colour(uint block) {
    uint row = block / grid_size.x;
    return palette[(block % grid_size.x + 3u * (row % grid_size.y) + 5u * (row / grid_size.y)) % 8u];
}

vec3 owner_colour(uint thread, uint pass) {
    uint block = thread / block_threads;
    if (colour_by == 1) return palette[(block * ((block_threads + 31u) / 32u) + thread % block_threads / 32u) % 8u];
    if (colour_by == 2) return palette[thread % 8u];
    if (colour_by == 4) return vec3(0.6);
    return colour_by == 3 ? palette[pass % 8u] : block_colour(block);
}

// From one read to 1,024, with a colour for each power of four. app/render/palette.h has the same colours.
vec3 reads_colour(uint count) {
    const int stops[6] = int[6](5, 0, 2, 4, 1, 3);
    float place = min(log2(float(count)) / 2.0, 4.999);
    return mix(palette[stops[int(place)]], palette[stops[int(place) + 1]], fract(place));
}

// Each pattern gives 1 on its marks and 0 between them.
float stripes(vec2 at) { return smoothstep(0.3, 0.42, abs(fract((at.x + at.y) / (11.0 * ui_scale)) - 0.5)); }

float crosshatch(vec2 at) { return max(stripes(at), stripes(vec2(-at.x, at.y))); }

float dots(vec2 at) { return 1.0 - smoothstep(0.15, 0.27, length(fract(at / (7.0 * ui_scale)) - 0.5)); }

vec3 stray_look(vec2 at) { return mix(fault_colour, fault_colour * 0.72, crosshatch(at)); }

vec3 missed_look(vec3 under, vec2 at) { return mix(under, fault_colour, 0.1 + 0.6 * dots(at)); }

vec3 rewritten_look(vec3 under, vec2 at) { return mix(under, vec3(1.0), 0.6 * stripes(at)); }
vec3 wrong_look(vec2 at) { return mix(fault_colour, vec3(0.07, 0.08, 0.1), stripes(vec2(-at.x, at.y))); }

// What an element's value makes of its look. app/render/marks.h has the same numbers.
const uint mark_wrong = 1u;
const uint mark_nan = 2u;
const uint mark_infinity = 3u;
const uint mark_lowest_value = 4u;
uniform vec3 value_colours[5];
uniform vec3 nan_colour;
uniform vec3 infinity_colour;

#ifdef MARKS_WIDTH
uniform usampler2D marks;
uint mark_of(int index) { return texelFetch(marks, ivec2(index % MARKS_WIDTH, index / MARKS_WIDTH), 0).x; }
#else
uint mark_of(int index) { return 0u; }
#endif

vec3 value_colour(uint mark) {
    float place = min(float(mark - mark_lowest_value) / float(255u - mark_lowest_value), 0.9999) * 4.0;
    return mix(value_colours[int(place)], value_colours[int(place) + 1], fract(place));
}

// How far the point lies outside its cell, which is a rounded box. `place` counts in cells.
// Gaps close as the cells shrink, and small cells become a solid map.
float outside_cell(vec2 place, vec2 pitch) {
    float least = min(pitch.x, pitch.y);
    float gap = least < 5.0 ? 0.0 : min(least * 0.06, 1.5 * ui_scale);
    float radius = min(least * 0.12, 4.0 * ui_scale);
    vec2 corner = abs(fract(place) - 0.5) * pitch - (0.5 * pitch - gap - radius);
    return gap == 0.0 ? -9.0 : length(max(corner, 0.0)) + min(max(corner.x, corner.y), 0.0) - radius;
}

// Close up, a pattern keeps to the top and bottom of its cell, and leaves the middle to the number.
vec3 clear_of_text(vec3 plain, vec3 patterned, vec2 place, vec2 pitch) {
    float from_middle = abs(fract(place.y) - 0.5);
    return min(pitch.x, pitch.y) < 13.0 ? patterned : mix(plain, patterned, smoothstep(0.22, 0.26, from_middle));
}
