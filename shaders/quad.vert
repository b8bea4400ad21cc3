// One rectangle, given in window coordinates. It is drawn as a strip of four vertices with no buffer.
uniform vec4 rectangle;
uniform vec2 window_size;
out vec2 point;

void main() {
    point = mix(rectangle.xy, rectangle.zw, vec2(gl_VertexID & 1, gl_VertexID >> 1));
    gl_Position = vec4(2.0 * point.x / window_size.x - 1.0, 1.0 - 2.0 * point.y / window_size.y, 0.0, 1.0);
}
