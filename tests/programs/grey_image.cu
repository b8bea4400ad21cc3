// A course's image exercise: the picture comes from a library that is not there.
#include <opencv2/opencv.hpp>
#define CHANNELS 3

__global__ void toGrey(unsigned char* grey, const unsigned char* rgb, int width, int height) {
    int col = blockIdx.x * blockDim.x + threadIdx.x;
    int row = blockIdx.y * blockDim.y + threadIdx.y;
    if (col < width && row < height) {
        const unsigned char* pixel = rgb + (row * width + col) * CHANNELS;
        grey[row * width + col] = (pixel[0] + 2 * pixel[1] + pixel[2]) / 4;
    }
}

int main() {
    const int width = 200, height = 120;
    cv::Mat photo = cv::imread("photo.jpg");
    unsigned char *d_rgb, *d_grey, *h_grey = new unsigned char[width * height];
    cudaMalloc(&d_rgb, width * height * CHANNELS);
    cudaMalloc(&d_grey, width * height * sizeof(unsigned char));
    cudaMemcpy(d_rgb, photo.data, width * height * CHANNELS, cudaMemcpyHostToDevice);
    dim3 block(16, 16, 1), grid;
    grid.x = ceil(width / 16.0);
    grid.y = ceil((float)height / block.y);
    toGrey<<<grid, block>>>(d_grey, d_rgb, width, height);
    cudaMemcpy(h_grey, d_grey, width * height, cudaMemcpyDeviceToHost);
}
