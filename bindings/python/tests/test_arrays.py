"""How arrays get in and out: layouts, copies, streams and threads."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from cases import CASES, leaves
from conftest import load

import batchlas
from batchlas import _native
from batchlas._libraries import library_of

SLICES = {
    "transposed": lambda x: x.swapaxes(-1, -2),
    "block": lambda x: x[..., 1:5, 1:5],
    "spread": lambda x: x[::2, :, ::2, ::2],
    "leading axes swapped": lambda x: x.swapaxes(0, 1),
    "reversed": lambda x: x[::-1, ::-1, ::-1, ::-1],
}


@pytest.mark.parametrize("how", SLICES)
def test_strided_input(kind, dtype, matrices, how):
    if how == "reversed" and kind.xp.__name__ == "torch":
        pytest.skip("PyTorch has no negative strides")
    whole = matrices(3, 2, 6, 6, dtype=dtype, hermitian=True)
    a, given = SLICES[how](whole), SLICES[how](kind.put(whole))
    for name in ("inv", "cholesky", "det", "eigvalsh", "pinv"):
        got = kind.get(getattr(batchlas, name)(given))
        np.testing.assert_allclose(got, getattr(np.linalg, name)(a), rtol=0, atol=180 * np.finfo(dtype).eps)


@pytest.mark.parametrize("transposed", [False, True])
def test_either_order_passes_with_no_copy(kind, matrices, monkeypatch, transposed):
    a, b = kind.put(matrices(3, 6, 6))[:, :4, :4], kind.put(matrices(4, 4))
    a = a.swapaxes(1, 2) if transposed else a
    passed, run = [], _native.run
    monkeypatch.setattr(_native, "run", lambda *arguments: passed.extend(arguments[4:]) or run(*arguments))

    def address(x):
        if isinstance(x, int):
            return x
        return x.data_ptr() if hasattr(x, "data_ptr") else x.data.ptr if kind.on_gpu else x.ctypes.data

    before = _native.copies()
    product = batchlas.matmul(a, b)
    assert [address(x) for x in passed] == [address(a), address(b), address(product)]
    for name in ("inv", "eigvalsh", "svd", "svdvals", "pinv", "expm", "hermitian_exp", "matrix_norm"):
        getattr(batchlas, name)(a)
    assert _native.copies() == before
    batchlas.eigh(a)
    assert _native.copies() == before + 1


def test_what_numpy_accepts():
    wanted = [[0.5, 0], [0, 0.25]]
    a = np.diag([2.0, 4.0])
    fields = np.zeros((2, 2), [("pad", "u1"), ("value", "f8")])
    aligned_fields = np.zeros((2, 2), [("pad", "f8"), ("value", "c16")])
    fields["value"] = aligned_fields["value"] = a
    read_only = np.broadcast_to(a, (2, 2))
    for given in ([[2, 0], [0, 4]], a.astype(">f8"), read_only, fields["value"], aligned_fields["value"]):
        np.testing.assert_array_equal(batchlas.inv(given), wanted)
    assert type(batchlas.det(a)) is np.float64


def test_torch_conjugate_views_and_other_tensors(matrices):
    torch = load("torch-cpu").xp
    a = matrices(2, 3, 3, dtype=np.complex128)
    np.testing.assert_allclose(batchlas.inv(torch.tensor(a).conj()), np.linalg.inv(a.conj()))
    np.testing.assert_allclose(batchlas.inv(torch.tensor(a).conj().imag), np.linalg.inv(-a.imag))
    with pytest.raises(TypeError, match="cannot mix Torch and NumPy"):
        batchlas.solve(torch.tensor(a), a)
    with pytest.raises(TypeError, match="dense"):
        batchlas.inv(torch.eye(2).to_sparse())
    assert batchlas.svdvals(torch.empty(5, 2, 3, device="meta")).shape == (5, 2)


def test_torch_devices_do_not_mix():
    a = load("torch-cuda").put(np.eye(2))
    with pytest.raises(ValueError, match="different devices"):
        batchlas.solve(a, a.cpu())


@pytest.mark.parametrize("name", ["torch-cuda", "cupy"])
def test_work_joins_the_current_stream_and_does_not_wait(name, matrices):
    kind, torch = load(name), load("torch-cuda").xp
    a = matrices(100, 8, 8)
    source, target, zeros = kind.put(a), kind.put(a), kind.put(np.zeros_like(a))
    stream = kind.xp.cuda.Stream(non_blocking=True) if name == "cupy" else torch.cuda.Stream()
    alias = torch.cuda.ExternalStream(stream.ptr) if name == "cupy" else stream
    torch.cuda.synchronize()
    with stream if name == "cupy" else torch.cuda.stream(stream):
        for cycles in (1, 1 << 30):  # the first round makes the queue, and loads every kernel
            target[...] = zeros
            with torch.cuda.stream(alias):
                torch.cuda._sleep(cycles)
            target[...] = source
            x, info = batchlas.solve(target, source, return_info=True)
            assert cycles == 1 or not alias.query()
            assert not kind.get(info).any()
            np.testing.assert_allclose(kind.get(x), np.broadcast_to(np.eye(8), a.shape), atol=1e-13)


def test_streams_may_come_and_go():
    kind = load("cupy")
    a = kind.put(2 * np.eye(300))  # which cuBLAS multiplies
    kind.xp.cuda.Device().synchronize()
    for _ in range(10):
        with kind.xp.cuda.Stream(non_blocking=True):
            np.testing.assert_array_equal(kind.get(batchlas.matmul(batchlas.inv(a), a)), np.eye(300))


@pytest.mark.parametrize("name", ["torch-cuda", "cupy"])
def test_scratch_comes_from_the_callers_allocator(name, matrices):
    kind, torch = load(name), load("torch-cuda").xp
    a = kind.put(matrices(512, 128, 128))
    scratch, allocate = [], type(library_of(a)).allocate_scratch
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(type(library_of(a)), "allocate_scratch", lambda *x: scratch.append(x[-1]) or allocate(*x))
        held = (
            torch.cuda.memory_allocated
            if name == "torch-cuda"
            else kind.xp.get_default_memory_pool().used_bytes
        )
        before = held()
        batchlas.slogdet(a)
    assert a.nbytes <= sum(scratch) < 1.1 * a.nbytes
    assert held() == before


def test_threads_keep_their_failures_apart(kind, matrices):
    good = matrices(50, 4, 4)
    bad = good * (np.arange(50) != 9)[:, None, None]

    def work(index):
        given = kind.put(bad if index % 2 else good)
        try:
            return np.allclose(kind.get(batchlas.inv(given)) @ good, np.eye(4))
        except batchlas.ItemError as error:
            return error.index

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(work, range(40))) == [True, (9,)] * 20


def test_another_librarys_gpu_array_warns():
    class OnAGpu:
        __cuda_array_interface__ = None

        def __array__(self, dtype=None, copy=None):
            return np.diag([2.0, 4.0])

    with pytest.warns(RuntimeWarning, match="copied to the host"):
        assert batchlas.det(OnAGpu()) == pytest.approx(8)


def test_a_jax_array_warns_only_on_a_gpu(recwarn):
    jax = pytest.importorskip("jax")
    for device in {jax.devices()[0], jax.devices("cpu")[0]}:
        recwarn.clear()
        assert batchlas.det(jax.device_put(np.diag([2.0, 4.0]), device)) == pytest.approx(8)
        assert any("copied to the host" in str(w.message) for w in recwarn) == (device.platform != "cpu")


def test_a_graph_keeps_its_scratch(matrices):
    torch = load("torch-cuda").xp
    a = torch.tensor(matrices(256, 128, 128, dtype=np.float32, hermitian=True), device="cuda")
    graph, wanted = torch.cuda.CUDAGraph(), batchlas.eigh(a).eigenvalues
    with torch.cuda.graph(graph):
        values, _ = batchlas.eigh(a)
    for _ in range(9):
        with torch.cuda.stream(torch.cuda.Stream()):
            batchlas.det(a[:1, :2, :2])
    torch.cuda.empty_cache()
    bystanders = [torch.zeros(1 << 22, device="cuda") for _ in range(16)]
    graph.replay()
    assert torch.equal(values, wanted)
    assert not any(x.any() for x in bystanders)


def test_a_graph_of_cupys_keeps_its_scratch(matrices):
    kind = load("cupy")
    a = kind.put(matrices(256, 16, 16))
    wanted = kind.get(batchlas.det(a))
    with kind.xp.cuda.Stream() as stream:
        stream.begin_capture()
        det = batchlas.det(a)
        graph = stream.end_capture()
        bystanders = [kind.xp.zeros(size) for size in (a.size, 1 << 15) for _ in range(4)]
        graph.launch()
        np.testing.assert_array_equal(kind.get(det), wanted)
        assert not any(x.any() for x in bystanders)


@pytest.mark.parametrize("case", CASES, ids=str)
def test_a_graph_replays_on_new_data_and_gives_a_failed_item_nan(case):
    kind = load("torch-cuda")
    inputs, graph = [kind.put(x) for x in case.inputs("float64")], kind.xp.cuda.CUDAGraph()
    case(batchlas, *inputs)
    with kind.xp.cuda.graph(graph):
        outputs = leaves(case(batchlas, *inputs))
    inputs[0] *= 1.25
    wanted = leaves(case(batchlas, *inputs))
    inputs[0][1] = np.nan
    graph.replay()
    case.assert_only_item_1_failed(map(kind.get, outputs), map(kind.get, wanted))


def test_a_repeated_call_sees_new_values_options_and_failures(kind, matrices):
    for a in matrices(3, 2, 4, 4, hermitian=True):
        for upper in (False, True):
            factor = kind.get(batchlas.cholesky(kind.put(a), upper=upper))
            np.testing.assert_allclose(factor, np.linalg.cholesky(a, upper=upper), atol=1e-14)
        np.testing.assert_allclose(
            kind.get(batchlas.matrix_norm(kind.put(a), ord=np.inf)), abs(a).sum(-1).max(-1)
        )
    with pytest.raises(batchlas.ItemError, match="not positive definite"):
        batchlas.cholesky(kind.put(-a), upper=True)


def test_repeated_calls_with_several_results_or_arguments_in_tuples(kind, matrices):
    for a in matrices(3, 2, 4, 4, hermitian=True):
        given = kind.put(a)
        factors = batchlas.qr(given)
        np.testing.assert_allclose(kind.get(factors.Q) @ np.triu(kind.get(factors.R)), a, atol=1e-13)
        for exponent in (2, 3):
            power = batchlas.matrix_power(given, exponent)
            np.testing.assert_allclose(kind.get(power), np.linalg.matrix_power(a, exponent), atol=1e-10)
        with pytest.raises(TypeError):
            batchlas.matrix_power(given, 2.0)
        solutions = [batchlas.cho_solve(batchlas.cho_factor(given, lower), given) for lower in (False, True)]
        for x in (*solutions, batchlas.lu_solve(batchlas.lu_factor(given), given)):
            np.testing.assert_allclose(kind.get(x), np.broadcast_to(np.eye(4), a.shape), atol=1e-13)


def test_a_repeated_lstsq_still_drops_the_residuals_of_a_deficient_matrix(kind):
    for last, count in ((1.0, 1), (1.0, 1), (0.0, 0)):
        a = kind.put(np.array([[1, 0], [0, last], [0, 0]]))
        assert len(batchlas.lstsq(a, kind.put(np.ones((3, 1))))[1]) == count
