// An image, with the blocks and threads that the launch laid over it.
uniform sampler2D before;
uniform sampler2D after;
uniform Plane writes;
uniform Plane threads;
uniform vec2 origin;
uniform float scale;
uniform ivec2 image_size;
uniform ivec2 map_size;  // Zero when threads have no positions: the writers then stand in.
uniform bool plain;      // The pixels alone.
uniform bool show_before;
uniform bool tint;
uniform bool holes_are_faults;
uniform float outline_strength;

ivec2 pixel_at(vec2 at) { return ivec2(floor((at - origin) / scale)); }

bool within(ivec2 pixel, ivec2 size) { return all(greaterThanEqual(pixel, ivec2(0))) && all(lessThan(pixel, size)); }

uvec4 write_record(ivec2 pixel) { return fetch(writes, pixel.y * image_size.x + pixel.x + margin_before); }

// The thread that stands at a pixel, and its state.
uvec2 thread_at(ivec2 pixel) {
    if (map_size.x == 0) return uvec2(within(pixel, image_size) ? writer_of(write_record(pixel)) : nobody, thread_worked);
    uvec2 record = within(pixel, map_size) ? fetch(threads, pixel.y * map_size.x + pixel.x).xy : uvec2(0u);
    return (record.y & thread_ran) != 0u ? record : uvec2(nobody, 0u);
}

uint block_of(uint thread) { return thread == nobody ? nobody : thread / block_threads; }

uint block_at(vec2 at) { return block_of(thread_at(pixel_at(at)).x); }

// From afar, neighbouring pixels blend; close up, each is a square.
vec3 sample_image(sampler2D image, ivec2 pixel) {
    return scale < 1.0 ? textureLod(image, (point - origin) / scale / vec2(image_size), 0.0).rgb : texelFetch(image, pixel, 0).rgb;
}

vec3 pixel_look(ivec2 pixel) {
    if (show_before) return sample_image(before, pixel);
    uvec4 record = write_record(pixel);
    uint writer = writer_of(record);
    vec3 colour = has_run(writer) ? sample_image(after, pixel) : sample_image(before, pixel);
    if (plain) return colour;
    if (writer == nobody && holes_are_faults) return missed_look(colour * 0.6, point);
    if (!has_run(writer)) return colour;
    if (tint) colour = mix(colour, owner_colour(writer, record.z), 0.45);
    return record.w > 1u ? rewritten_look(colour, point) : colour;
}

vec3 overhang_look(uvec2 thread) {
    if (!has_run(thread.x)) return empty_colour;
    if ((thread.y & thread_strayed) != 0u) return stray_look(point);
    return (thread.y & thread_worked) != 0u ? rewritten_look(vec3(0.42), point) : mix(empty_colour, vec3(0.6), 0.25);
}

void main() {
    ivec2 pixel = pixel_at(point);
    uvec2 thread = plain ? uvec2(nobody, 0u) : thread_at(pixel);
    bool inside = within(pixel, image_size);
    if (!inside && thread.x == nobody) discard;
    vec3 colour = inside ? pixel_look(pixel) : overhang_look(thread);

    if (thread.x != nobody) {
        uint block = block_of(thread.x);
        bool on_border = scale > 12.0 && any(lessThan(fract((point - origin) / scale) * scale, vec2(scale > 60.0 ? 2.0 : 1.0)));
        if (on_border) colour = mix(colour, panel_colour, scale > 60.0 ? 0.7 : 0.3);
        if (outline_strength > 0.0 && (block_at(point - vec2(1.0, 0.0)) != block || block_at(point - vec2(0.0, 1.0)) != block)) {
            colour = mix(colour, vec3(1.0), outline_strength);
        }
        if (block == block_of(focus_thread)) {
            vec2 reach = vec2(2.0 * ui_scale, 0.0);
            bool on_edge = block_at(point - reach) != block || block_at(point + reach) != block ||
                           block_at(point - reach.yx) != block || block_at(point + reach.yx) != block;
            bool in_warp = thread.x % block_threads / 32u == focus_thread % block_threads / 32u && (thread.y & thread_strayed) == 0u;
            colour = mix(colour, block_colour(block), on_edge ? 1.0 : (in_warp ? (scale > 12.0 ? 0.4 : 0.9) : 0.0));
        }
    }
    fragment = vec4(colour, 1.0);
}
