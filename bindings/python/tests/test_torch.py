"""PyTorch's autograd, vmap, compiler and export."""

import subprocess
import sys

import numpy as np
import pytest
from cases import CASES, leaves
from conftest import load

import batchlas

pytestmark = pytest.mark.filterwarnings("ignore::DeprecationWarning", "ignore::FutureWarning")

every_case = pytest.mark.parametrize("case", CASES, ids=str)


def assert_all_close(kind, got, wanted):
    for x, y in zip(leaves(got), leaves(wanted), strict=True):
        assert (x.shape, x.dtype) == (y.shape, y.dtype)
        np.testing.assert_allclose(kind.get(x), kind.get(y), rtol=1e-11, atol=1e-12, equal_nan=False)


def gradients_of(torch, function, inputs):
    inputs = [x.clone().requires_grad_() for x in inputs]
    return torch.autograd.grad(sum(y.abs().sum() for y in leaves(function(*inputs))), inputs)


@pytest.mark.parametrize("case", [case for case in CASES if case.differentiable], ids=str)
def test_gradcheck(tensors, case):
    torch, inputs = tensors.xp, [tensors.put(x).requires_grad_() for x in case.inputs(case.dtypes[-1])]

    def function(*given):
        return tuple(leaves(case(batchlas, *given)))

    assert torch.autograd.gradcheck(function, inputs, fast_mode=True, check_forward_ad=True)
    assert torch.autograd.gradgradcheck(function, inputs, fast_mode=True)


@every_case
def test_vmap(tensors, case):
    first, *others = map(tensors.put, case.inputs(case.dtypes[-1]))
    stack = tensors.xp.stack([first, 1.25 * first, first], 1)
    mapped = tensors.xp.vmap(lambda x: tuple(leaves(case(batchlas, x, *others))), in_dims=1)(stack)
    assert_all_close(tensors, [x[1] for x in mapped], case(batchlas, 1.25 * first, *others))


def test_gradients_of_each_item_and_hessians(tensors, matrices):
    torch, a = tensors.xp, tensors.put(matrices(3, 4, 4, hermitian=True))
    for transform in (torch.func.grad, torch.func.jacfwd, torch.func.hessian):
        ours, theirs = (
            torch.vmap(transform(lambda x, la=la: la.svdvals(x).log().sum())) for la in (batchlas, torch.linalg)
        )
        assert_all_close(tensors, ours(a), theirs(a))
    ours, theirs = (
        torch.autograd.functional.jacobian(la.inv, a, vectorize=True) for la in (batchlas, torch.linalg)
    )
    assert_all_close(tensors, ours, theirs)
    with pytest.raises(NotImplementedError, match="forward derivative of a forward one"):
        torch.func.jacfwd(torch.func.jacfwd(batchlas.det))(a[0])


def test_eager_calls_raise_under_autograd_and_vmap(tensors):
    a = tensors.put([np.eye(2), np.ones((2, 2))]).requires_grad_()
    for function in (batchlas.inv, tensors.xp.vmap(batchlas.inv)):
        with pytest.raises(batchlas.ItemError, match=r"item \[1\] is singular"):
            function(a)


@every_case
def test_compile_has_no_graph_break_and_gives_a_failed_item_nan(tensors, case):
    torch, inputs = tensors.xp, [tensors.put(x) for x in case.inputs("float64")]
    torch.compiler.reset()
    compiled = torch.compile(lambda *x: case(batchlas, *x), fullgraph=True, backend="aot_eager")
    wanted = leaves(case(batchlas, *inputs))
    if case.differentiable:
        assert_all_close(
            tensors, *(gradients_of(torch, f, inputs) for f in (compiled, lambda *x: case(batchlas, *x)))
        )
    inputs[0][1] = np.nan
    got = leaves(compiled(*(x.requires_grad_(case.differentiable) for x in inputs)))
    case.assert_only_item_1_failed(map(tensors.get, got), map(tensors.get, wanted))


def regression(a, b):
    factor, info = batchlas.cholesky(a @ a.mT, return_info=True)
    return batchlas.cho_solve((factor, True), b) * batchlas.eigh(a + a.mT).eigenvalues[..., None], info


@pytest.mark.parametrize("options", [{"dynamic": True}, {"mode": "reduce-overhead"}], ids=str)
def test_the_default_compiler(tensors, matrices, options):
    if "mode" in options and not tensors.on_gpu:
        pytest.skip("CUDA graphs need a GPU")
    torch = tensors.xp
    torch.compiler.reset()
    compiled = torch.compile(regression, fullgraph=True, **options)
    for count, n in [(7, 4), (7, 4), (7, 4), (9, 5)]:
        a, b = tensors.put(matrices(count, n, n)), tensors.put(matrices(count, n, 2))
        assert_all_close(
            tensors, *(gradients_of(torch, lambda *x, f=f: f(*x)[0], [a, b]) for f in (compiled, regression))
        )
    a[2] = 0
    x, info = compiled(a.requires_grad_(), b.requires_grad_())
    assert info.tolist() == [0, 0, 1] + [0] * 6
    assert x.isnan().all((1, 2)).tolist() == (info != 0).tolist()


def test_compiled_transforms(tensors, matrices):
    torch, a = tensors.xp, tensors.put(matrices(3, 4, 4))
    torch.compiler.reset()
    for function in (
        torch.vmap(torch.func.grad(batchlas.det)),
        lambda x: torch.func.jvp(batchlas.inv, (x,), (x,)),
    ):
        assert_all_close(tensors, torch.compile(function, fullgraph=True, backend="aot_eager")(a), function(a))


def module_of(torch, function):
    class Module(torch.nn.Module):
        def forward(self, *inputs):
            return function(*inputs)

    return Module()


@every_case
def test_export(case):
    kind = load("torch-cpu")
    torch, (examples, inputs) = (
        kind.xp,
        ([kind.put(x) for x in case.inputs("float64", seed)] for seed in (0, 1)),
    )
    module = module_of(torch, lambda *x: tuple(leaves(case(batchlas, *x))))
    exported = torch.export.export(module, tuple(examples)).module()
    assert_all_close(kind, exported(*inputs), module(*inputs))
    if case.differentiable and case.name != "eigvals":
        assert_all_close(kind, *(gradients_of(torch, f, inputs) for f in (exported, module)))


def test_an_exported_program_loads_in_a_new_process(tmp_path):
    torch = load("torch-cpu").xp
    module, axes = module_of(torch, batchlas.inv), ({0: torch.export.Dim("batch")},)
    program = torch.export.export(module, (torch.rand(3, 2, 2),), dynamic_shapes=[axes], strict=True)
    torch.export.save(program, tmp_path / "inv.pt2")
    script = """import sys, torch, batchlas.torch
assert torch.export.load(sys.argv[1]).module()(2 * torch.eye(2).repeat(5, 1, 1)).sum() == 5"""
    subprocess.run([sys.executable, "-c", script, tmp_path / "inv.pt2"], check=True)
    with pytest.raises(NotImplementedError, match="not on a traced program"):
        torch.func.jvp(program.module(), (torch.rand(3, 2, 2),), (torch.rand(3, 2, 2),))


def test_the_first_call_may_be_a_compiled_one():
    load("torch-cpu")
    script = """import batchlas, torch
assert torch.compile(batchlas.inv, fullgraph=True, backend="aot_eager")(2 * torch.eye(2)).sum() == 1"""
    subprocess.run([sys.executable, "-c", script], check=True)


@pytest.mark.filterwarnings("ignore")
def test_other_tracers_record_the_work(matrices):
    kind = load("torch-cpu")
    from torch.fx.experimental.proxy_tensor import make_fx

    a, b = (kind.put(matrices(2, 3, 3)) for _ in range(2))
    traces = [make_fx(lambda x: batchlas.inv(x), pre_dispatch=early)(a) for early in (False, True)]
    if hasattr(kind.xp.jit, "trace"):  # which later versions have dropped
        traces.append(kind.xp.jit.trace(lambda x: batchlas.inv(x), a))
    for traced in traces:
        assert_all_close(kind, traced(b), kind.xp.linalg.inv(b))


def test_the_operators_pass_pytorchs_own_checks(tensors, matrices):
    torch, a = tensors.xp, tensors.put(matrices(2, 3, 3, hermitian=True)).mT.requires_grad_()
    batchlas.inv(a)
    for operator, arguments in [("inv", (a,)), ("eigvalsh", (a, False)), ("solve", (a, a[0]))]:
        torch.library.opcheck(
            getattr(torch.ops.batchlas, operator).default,
            [x.detach().requires_grad_() if torch.is_tensor(x) else x for x in arguments],
        )
    with pytest.raises(TypeError, match="b has the wrong type"):
        torch.ops.batchlas.solve(a, a.float())
