// An image, with the blocks and threads that the launch laid over it.
// Software OpenGL runs every branch and divides slowly, so the costly cases are chosen by macros.
uniform sampler2D before;
uniform sampler2D after;
uniform Map writes;
uniform Map threads;
uniform vec2 origin;
uniform float scale;
uniform ivec2 image_size;
uniform ivec2 map_size;  // With NO_POSITIONS there is no map, and the writers stand in.
uniform bool plain;      // The pixels alone.
uniform bool show_before;
uniform vec3 focus_colour;
uniform uint focus_block_start;
uniform bool holes_are_faults;
uniform bool has_rewrites;  // Without any, threads that work past the edge only help, as by loading a tile.
uniform float outline_strength;

ivec2 pixel_at(vec2 at) { return ivec2(floor((at - origin) / scale)); }

bool within(ivec2 pixel, ivec2 size) { return all(greaterThanEqual(pixel, ivec2(0))) && all(lessThan(pixel, size)); }

uvec4 write_record(ivec2 pixel) { return fetch(writes, pixel.y * image_size.x + pixel.x + margin_before); }

// The thread that stands at a pixel, and its state.
uvec2 thread_at(ivec2 pixel) {
    #ifdef NO_POSITIONS
    return uvec2(within(pixel, image_size) ? writer_of(write_record(pixel)) : nobody, thread_worked);
#else
    uvec2 record = within(pixel, map_size) ? fetch(threads, pixel.y * map_size.x + pixel.x).xy : uvec2(0u);
    return (record.y & thread_ran) != 0u ? record : uvec2(nobody, 0u);
#endif
}

bool outside_block(vec2 at, uint block_start) { return thread_at(pixel_at(at)).x - block_start >= block_threads; }

// From afar, neighbouring pixels blend; close up, each is a square.
vec3 sample_image(sampler2D image, ivec2 pixel) {
    #ifdef FAR
    return textureLod(image, (point - origin) / scale / vec2(image_size), 0.0).rgb;
#else
    return texelFetch(image, pixel, 0).rgb;
#endif
}

vec3 with_pattern(vec3 plain, vec3 patterned) { return clear_of_text(plain, patterned, (point - origin) / scale, vec2(scale)); }

vec3 pixel_look(ivec2 pixel) {
    vec3 original = sample_image(before, pixel);
#ifdef COMPLETE
    return show_before ? original : sample_image(after, pixel);
#else
    if (show_before) return original;
    uvec4 record = write_record(pixel);
    uint writer = writer_of(record);
    vec3 colour = has_run(writer) ? sample_image(after, pixel) : original;
    if (plain) return colour;
    if (writer == nobody && holes_are_faults) return missed_look(colour * 0.6, point);
    bool is_wrong = mark_of(pixel.y * image_size.x + pixel.x) == mark_wrong;
    if (!has_run(writer)) return is_wrong && writer == nobody ? with_pattern(colour, wrong_look(point)) : colour;
#if defined(TINT) && defined(CLOSE)
    colour = owner_colour(writer, record.z) * (0.68 + 0.32 * colour.g);
#elif defined(TINT)
    colour = mix(colour, owner_colour(writer, record.z), 0.45);
#endif
    if (is_wrong) return with_pattern(colour, wrong_look(point));
    return record.w > 1u ? with_pattern(colour, rewritten_look(colour, point)) : colour;
#endif
}

// Close up, these threads look as they do over an array: hollow when idle. `edge` is 1 on a cell's rim.
vec3 overhang_look(uvec2 thread, float edge) {
    if (!has_run(thread.x)) return empty_colour;
    if ((thread.y & thread_strayed) != 0u) return with_pattern(fault_colour, stray_look(point));
    bool worked = (thread.y & thread_worked) != 0u;
#ifdef CLOSE
    vec3 colour = owner_colour(thread.x, 0u);
    return worked && has_rewrites ? with_pattern(colour, rewritten_look(colour, point))
                                  : mix(panel_colour, colour, worked ? 0.45 : 0.08 + 0.55 * edge);
#else
    return worked && has_rewrites ? rewritten_look(vec3(0.42), point) : mix(empty_colour, vec3(0.6), worked ? 0.7 : 0.25);
#endif
}

// Lines between the blocks, and the focused block and warp in their colour.
vec3 with_blocks(vec3 colour, uvec2 thread) {
    uint block = thread.x - thread.x % block_threads;
    if (outline_strength > 0.0 && (outside_block(point - vec2(1.0, 0.0), block) || outside_block(point - vec2(0.0, 1.0), block))) {
        colour = mix(colour, vec3(1.0), outline_strength);
    }
    if (block != focus_block_start) return colour;
    vec2 reach = vec2(2.0 * ui_scale);
    bool on_edge = outside_block(point - reach, block) || outside_block(point + reach, block);
    bool in_warp = (thread.x - block) >> 5 == (focus_thread - block) >> 5 && (thread.y & thread_strayed) == 0u;
    return mix(colour, focus_colour, on_edge ? 1.0 : (in_warp ? (scale > 12.0 ? 0.3 : 0.9) : 0.0));
}

void main() {
    ivec2 pixel = pixel_at(point);
    uvec2 thread = plain ? uvec2(nobody, 0u) : thread_at(pixel);
    bool inside = within(pixel, image_size);
    if (!inside && thread.x == nobody) discard;

#ifdef CLOSE
    float outside = outside_cell((point - origin) / scale, vec2(scale));
    vec3 colour = inside ? pixel_look(pixel) : overhang_look(thread, smoothstep(-2.2, -1.2, outside));
    colour = mix(colour, panel_colour, clamp(0.5 + outside, 0.0, 1.0));
#else
    vec3 colour = inside ? pixel_look(pixel) : overhang_look(thread, 0.0);
#endif
#if !(defined(TINT) && defined(CLOSE))
    if (thread.x != nobody) colour = with_blocks(colour, thread);
#endif
    fragment = vec4(colour, 1.0);
}
