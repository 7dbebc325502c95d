/* <batchlas/device.cuh> must compile under NVRTC, which has no standard headers, with no option but the
 * standard. It needs no GPU. The argument is the folder include. */
#include <nvrtc.h>
#include <stdio.h>

static const char source[] =
    "#include <batchlas/device.cuh>\n"
    "using namespace batchlas::device;\n"
    "typedef Complex<float> T;\n"
    "extern \"C\" __global__ void all(T *data, float *reals, int *integers) {\n"
    "    __shared__ PackedScratch<T, 2, 2> staged;\n"
    "    Matrix<T, 2, 2> a = load_packed(data, 32, staged), b = a * adjoint(a);\n"
    "    Vector<float, 2> s;\n"
    "    *integers = inverse(a, b) + posv(a, b) + gels(a, b, b) + syev(a, s) + gesvd(a, s, a, b) + polar(a, a, "
    "b) +\n"
    "                expm(a, b);\n"
    "    store_packed(data, 32, norm(a) * norm_one(a) * (determinant(a) * b), staged);\n"
    "    typedef Group<T, 4> G;\n"
    "    __shared__ union {\n"
    "        G::CholeskyScratch cholesky; G::LuScratch lu; G::QrScratch qr; G::EigenScratch eigen; "
    "G::SvdScratch svd;\n"
    "    } scratch;\n"
    "    const G g;\n"
    "    const auto x = packed<4, 4>(data), y = packed<4, 4>(data, 1);\n"
    "    const auto w = packed<4, 1>(reals);\n"
    "    *integers = g.posv(x, y, scratch.cholesky) + g.gesv(x, packed<4, 1>(integers), y, scratch.lu) +\n"
    "                g.geqrf(x, block<4, 1>(y), scratch.qr) + g.syev(x, w, scratch.eigen) +\n"
    "                g.gesvd(x, w, y, y, scratch.svd) + g.gemm(*data, x, x, *data, y);\n"
    "}\n";

int main(int argc, char **argv) {
    static char log[1 << 20];
    const char *const options[] = {"-std=c++17", "-arch=compute_80", "-I", argv[argc - 1]};
    nvrtcProgram program = NULL;
    size_t log_bytes = 0;
    if (nvrtcCreateProgram(&program, source, "user.cu", 0, NULL, NULL))
        return 1;
    const nvrtcResult result = nvrtcCompileProgram(program, sizeof options / sizeof *options, options);
    if (result && !nvrtcGetProgramLogSize(program, &log_bytes) && log_bytes <= sizeof log &&
        !nvrtcGetProgramLog(program, log))
        puts(log);
    nvrtcDestroyProgram(&program);
    return result != NVRTC_SUCCESS;
}
