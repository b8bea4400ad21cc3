// Four spheres on a chequered floor, and the rays
// that look at them.
#pragma once

__device__ float3 operator+(float3 a, float3 b) {
  return {a.x + b.x, a.y + b.y, a.z + b.z};
}
__device__ float3 operator*(float3 a, float k) {
  return {a.x * k, a.y * k, a.z * k};
}
__device__ float dot(float3 a, float3 b) {
  return a.x * b.x + a.y * b.y + a.z * b.z;
}

struct Ray {
  float3 from, along;
};

struct Hit {
  bool found;
  float3 at, normal, colour;
  float shine;
};

// The centre and radius, then the colour and shine.
__constant__ const float4 balls[4][2] = {
    {{0, 1, 0, 1}, {0.9f, 0.9f, 0.95f, 0.75f}},
    {{-1.9f, 0.7f, 0.6f, 0.7f},
     {0.09f, 0.46f, 0.85f, 0.25f}},
    {{1.75f, 0.6f, 0.7f, 0.6f},
     {0.9f, 0.4f, 0.02f, 0.25f}},
    {{0.45f, 0.35f, 1.8f, 0.35f},
     {0.03f, 0.58f, 0.33f, 0.2f}}};

__device__ float3 sun() {
  return {-0.48f, 0.72f, 0.5f};
}

// The camera circles the scene. Angles are in
// degrees.
__device__ Ray camera_ray(int x, int y, int W, int H,
                          int yaw, int pitch,
                          int range) {
  float s = __sinf(yaw * 0.017453f),
        c = __cosf(yaw * 0.017453f);
  float rise = __sinf(pitch * 0.017453f),
        run = __cosf(pitch * 0.017453f);
  float u = 0.62f * (x + 0.5f - W / 2.0f) / H,
        v = 0.62f * (H / 2.0f - y - 0.5f) / H;
  float flat = -run - v * rise, far = range / 10.0f;
  float3 along = {s * flat + c * u, v * run - rise,
                  c * flat - s * u};
  return {{far * s * run, 0.7f + far * rise,
           far * c * run},
          along * rsqrtf(dot(along, along))};
}

// The nearest sphere, 4 for the floor, or -1.
__device__ int nearest(Ray ray, float& distance) {
  float x = ray.from.x, y = ray.from.y,
        z = ray.from.z;
  float dx = ray.along.x, dy = ray.along.y,
        dz = ray.along.z;
  int found = dy < -0.01f ? 4 : -1;
  float least = found == 4 ? -y / dy : 1e9f;
  for (int k = 0; k < 4; k++) {
    const float4& ball = balls[k][0];
    float u = ball.x - x, v = ball.y - y,
          w = ball.z - z;
    float b = u * dx + v * dy + w * dz;
    float square = b * b - (u * u + v * v + w * w) +
                   ball.w * ball.w;
    if (square > 0 && b > 0.01f &&
        b - sqrtf(square) < least) {
      least = b - sqrtf(square);
      found = k;
    }
  }
  distance = least;
  return found;
}

__device__ float3 sky(Ray ray) {
  float up = fminf(fmaxf(2.5f * ray.along.y, 0), 1);
  return {0.72f - 0.6f * up, 0.6f - 0.34f * up,
          0.58f + 0.1f * up};
}

__device__ Hit first_hit(Ray ray) {
  float distance;
  int k = nearest(ray, distance);
  float3 at =
      ray.from + ray.along * (distance - 0.002f);
  if (k < 0)
    return {};
  if (k == 4) {
    float grey =
        (int(floorf(at.x)) + int(floorf(at.z))) & 1
            ? 0.5f
            : 0.1f;
    float haze = fminf(distance * distance / 900, 1);
    return {
        true,
        at,
        {0, 1, 0},
        float3{grey, grey, 1.1f * grey} * (1 - haze) +
            float3{0.9f, 0.75f, 0.72f} * haze,
        0};
  }
  const float4 &ball = balls[k][0],
               &look = balls[k][1];
  return {true,
          at,
          (at + float3{-ball.x, -ball.y, -ball.z}) *
              (1 / ball.w),
          {look.x, look.y, look.z},
          look.w};
}

__device__ bool in_shadow(Hit hit) {
  float distance;
  return nearest({hit.at, sun()}, distance) >= 0;
}

__device__ float3 lit(Hit hit, bool shaded) {
  return hit.colour *
         (0.2f +
          (shaded
               ? 0
               : 0.85f * fmaxf(dot(hit.normal, sun()),
                               0)));
}

__device__ Ray mirrored(Ray ray, Hit hit) {
  return {hit.at,
          ray.along +
              hit.normal *
                  (-2 * dot(ray.along, hit.normal))};
}

__device__ uchar4 to_pixel(float3 light) {
  return make_uchar4(255 * sqrtf(fminf(light.x, 1)),
                     255 * sqrtf(fminf(light.y, 1)),
                     255 * sqrtf(fminf(light.z, 1)),
                     255);
}

// From dark violet at 0, through orange, to yellow
// at 1.
__device__ uchar4 heat(float t) {
  return to_pixel(
      {0.01f + 1.7f * t * t,
       0.004f + 0.8f * t * t * t,
       0.03f + 0.9f * t * (1 - t) * (1 - t)});
}

// The rays that reflections.cu sends for one pixel:
// from 1 to 8.
__device__ int rays_sent(Ray ray) {
  int rays = 0;
  for (int bounce = 0; bounce < 4; bounce++) {
    Hit hit = first_hit(ray);
    rays += hit.found ? 2 : 1;
    if (hit.shine == 0)
      break;
    ray = mirrored(ray, hit);
  }
  return rays;
}
