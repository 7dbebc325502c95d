CUDA_MAJOR: int  # 0 in a build without CUDA
