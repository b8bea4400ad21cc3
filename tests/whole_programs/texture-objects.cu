#include <cstdio>
#include <initializer_list>

__global__ void sample(cudaTextureObject_t image, cudaTextureObject_t colours, cudaTextureObject_t list, float* out) {
  int t = threadIdx.x;
  out[t] = tex2D<float>(image, t * 0.25f - 0.3125f, 0.40625f);
  out[8 + t] = tex1D<float4>(colours, t * 0.75f - 1).y;
  out[16 + t] = tex1Dfetch<int>(list, t - 1);
}

cudaTextureObject_t textureOf(cudaResourceDesc resource, cudaTextureDesc sampling) {
  cudaTextureObject_t texture;
  cudaCreateTextureObject(&texture, &resource, &sampling, nullptr);
  return texture;
}

int main() {
  float pixels[4][4];
  for (int i = 0; i < 16; ++i) pixels[i / 4][i % 4] = i * i;
  uchar4 palette[3] = {{0, 51, 0, 0}, {0, 102, 0, 0}, {0, 255, 0, 0}};
  int numbers[4] = {5, -6, 7, 2000000001}, *linear;

  cudaArray_t grid, row;
  cudaChannelFormatDesc floats = cudaCreateChannelDesc<float>(), bytes = cudaCreateChannelDesc<uchar4>();
  cudaMallocArray(&grid, &floats, 4, 4);
  cudaMallocArray(&row, &bytes, 3);
  cudaMalloc(&linear, sizeof numbers);
  cudaMemcpy2DToArray(grid, 0, 0, pixels, sizeof pixels[0], sizeof pixels[0], 4, cudaMemcpyHostToDevice);
  cudaMemcpy2DToArray(row, 0, 0, palette, sizeof palette, sizeof palette, 1, cudaMemcpyHostToDevice);
  cudaMemcpy(linear, numbers, sizeof numbers, cudaMemcpyHostToDevice);

  float* out;
  cudaMallocManaged(&out, 24 * sizeof(float));
  for (int mode = 0; mode < 4; ++mode) {
    cudaResourceDesc resource = {};
    cudaTextureDesc smooth = {}, unit = {};
    smooth.addressMode[0] = smooth.addressMode[1] = unit.addressMode[0] = (cudaTextureAddressMode)mode;
    smooth.filterMode = cudaFilterModeLinear;
    smooth.normalizedCoords = 1;
    unit.readMode = cudaReadModeNormalizedFloat;
    resource.res.array.array = grid;
    cudaTextureObject_t image = textureOf(resource, smooth);
    resource.res.array.array = row;
    cudaTextureObject_t colours = textureOf(resource, unit);
    resource.resType = cudaResourceTypeLinear;
    resource.res.linear = {linear, cudaCreateChannelDesc<int>(), sizeof numbers};
    cudaTextureObject_t list = textureOf(resource, {});
    sample<<<1, 8>>>(image, colours, list, out);
    cudaDeviceSynchronize();
    for (int i = 0; i < 24; ++i) printf(i < 23 ? "%g " : "%g\n", out[i]);
    for (cudaTextureObject_t texture : {image, colours, list}) cudaDestroyTextureObject(texture);
  }
  cudaFreeArray(grid);
  cudaFreeArray(row);
  cudaFree(linear);
  cudaFree(out);
}
