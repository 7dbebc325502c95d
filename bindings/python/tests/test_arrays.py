"""How arrays get in and out: layouts, copies, streams and threads."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from conftest import load

import batchlas
from batchlas import _libraries, _queues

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
    library = _libraries.common_library([a])
    queue, exported, export = _queues.current_queue(library), [], type(library).export
    monkeypatch.setattr(type(library), "export", lambda self, x: exported.append(x) or export(self, x))

    def address(x):
        return x.data_ptr() if hasattr(x, "data_ptr") else x.data.ptr if kind.on_gpu else x.ctypes.data

    before = queue.copies
    product = batchlas.matmul(a, b)
    assert [address(x) for x in exported] == [address(a), address(b), address(product)]
    for function in (batchlas.inv, batchlas.eigvalsh, batchlas.svd, batchlas.svdvals, batchlas.pinv):
        function(a)
    assert queue.copies == before
    batchlas.eigh(a)
    assert queue.copies == before + 1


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


def test_torch_conjugate_views_and_gradients(matrices):
    torch = load("torch-cpu").xp
    a = matrices(2, 3, 3, dtype=np.complex128)
    np.testing.assert_allclose(batchlas.inv(torch.tensor(a).conj()), np.linalg.inv(a.conj()))
    np.testing.assert_allclose(batchlas.inv(torch.tensor(a).conj().imag), np.linalg.inv(-a.imag))
    tracked = torch.tensor(a, requires_grad=True)
    with pytest.raises(TypeError, match="no gradients"):
        batchlas.inv(tracked)
    with torch.no_grad():
        np.testing.assert_allclose(batchlas.inv(tracked), np.linalg.inv(a))
    with pytest.raises(TypeError, match="cannot mix Torch and NumPy"):
        batchlas.solve(torch.tensor(a), a)
    with pytest.raises(TypeError, match="dense"):
        batchlas.inv(torch.eye(2).to_sparse())
    with pytest.raises(TypeError, match="not on meta"):
        batchlas.inv(torch.empty(2, 2, device="meta"))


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


def test_queues_of_old_streams_are_dropped():
    kind = load("cupy")
    a = kind.put(2 * np.eye(2))
    kind.xp.cuda.Device().synchronize()
    for _ in range(_queues._MOST + 2):
        with kind.xp.cuda.Stream(non_blocking=True):
            np.testing.assert_array_equal(kind.get(batchlas.inv(a)), np.eye(2) / 2)
    assert len(_queues._recent.queues) == _queues._MOST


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


@pytest.mark.filterwarnings("ignore")
def test_torch_traces_and_forward_derivatives_are_refused(matrices):
    torch = load("torch-cpu").xp
    from torch.fx.experimental.proxy_tensor import make_fx

    a = torch.tensor(matrices(2, 3, 3))
    with pytest.raises(NotImplementedError, match="cannot be traced"):
        torch.jit.trace(lambda x: batchlas.inv(x), a)
    with pytest.raises(NotImplementedError, match="cannot be traced"):
        make_fx(lambda x: batchlas.inv(x))(a)
    with torch.autograd.forward_ad.dual_level(), pytest.raises(TypeError, match="forward-mode"):
        batchlas.det(torch.autograd.forward_ad.make_dual(a, a))
    with pytest.raises(TypeError, match="forward-mode"):
        torch.func.jvp(batchlas.det, (a,), (a,))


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


def test_a_graph_keeps_its_workspace_after_its_queue_is_evicted(matrices):
    torch = load("torch-cuda").xp
    a = torch.tensor(matrices(256, 128, 128, dtype=np.float32, hermitian=True), device="cuda").mT
    stream, graph = torch.cuda.Stream(), torch.cuda.CUDAGraph()
    torch.cuda.synchronize()
    with torch.cuda.stream(stream):
        wanted = batchlas.eigh(a).eigenvalues
    with torch.cuda.graph(graph, stream=stream):
        (values, _), _ = batchlas.eigh(a, return_info=True)
    for _ in range(9):
        with torch.cuda.stream(torch.cuda.Stream()):
            batchlas.det(a[:1, :2, :2])
    bystanders = [torch.zeros(1 << 22, device="cuda") for _ in range(16)]
    graph.replay()
    assert torch.equal(values, wanted)
    assert not any(x.any() for x in bystanders)
