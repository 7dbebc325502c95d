/* The small kernels' algorithms must compile by themselves under NVRTC, which has no standard headers and knows
 * nothing of views or queues. It needs no GPU. The argument is the folder src. */
#include <nvrtc.h>
#include <stdio.h>

static const char source[] = "#include \"cuda/cholesky/potrf_algorithm.cuh\"\n"
                             "#include \"cuda/eigen/jacobi_algorithm.cuh\"\n"
                             "#include \"cuda/eigen/small_back_transform.cuh\"\n"
                             "#include \"cuda/eigen/small_tridiagonal.cuh\"\n"
                             "#include \"cuda/eigen/small_tridiagonalise.cuh\"\n"
                             "#include \"cuda/lu/lu_algorithm.cuh\"\n"
                             "#include \"cuda/qr/qr_algorithm.cuh\"\n"
                             "#include \"cuda/svd/jacobi_algorithm.cuh\"\n"
                             "__global__ void all(float *shared, int n, unsigned mask) {\n"
                             "    RegisterLu<float, 4, true> lu(n, n, shared, mask);\n"
                             "    lu.factor();\n"
                             "    eliminate<4>(lu.rows[0].at, shared, 4, lu.rank, n, mask);\n"
                             "    Jacobi<float, 3, true> jacobi = {};\n"
                             "    jacobi.diagonalise();\n"
                             "    const ItemGroup<float, 8> group((char *)shared, true, mask);\n"
                             "    Tridiagonaliser<float, 8>(group, n).reduce(false);\n"
                             "    TridiagonalSolver<ItemGroup<float, 8>>{group, n}.solve();\n"
                             "    BackTransformer<float, 8>(group).transform(n, n);\n"
                             "    Tile<float, 8, 1, false> tile = {{2, nullptr, mask}};\n"
                             "    tile.reflect<0>(shared, 0, tile.find<0>(true, 0, shared).tau);\n"
                             "    Column<float, 4, true> x = {}, y = {};\n"
                             "    rotate(x, y, UnevenGroup{n, mask}, true, false);\n"
                             "}\n";

int main(int argc, char **argv) {
    static char log[1 << 20];
    const char *const options[] = {"-std=c++17", "-arch=compute_80", "-default-device", "-device-int128",
                                   "-I",         argv[argc - 1]};
    nvrtcProgram program = NULL;
    size_t log_bytes = 0;
    if (nvrtcCreateProgram(&program, source, "algorithms.cu", 0, NULL, NULL))
        return 1;
    const nvrtcResult result = nvrtcCompileProgram(program, sizeof options / sizeof *options, options);
    if (result && !nvrtcGetProgramLogSize(program, &log_bytes) && log_bytes <= sizeof log &&
        !nvrtcGetProgramLog(program, log))
        puts(log);
    nvrtcDestroyProgram(&program);
    return result != NVRTC_SUCCESS;
}
