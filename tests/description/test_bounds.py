"""The model's own code is the oracle: no value that it computes in a box may lie outside the bounds."""

import numpy as np
import onnx.parser
import pytest
from onnx import numpy_helper

from advisee.explain.description import Describer, Domain, Unsupported
from advisee.explain.description.bounded_model import BoundedModel

INPUTS = 3
BODIES = {
    **{
        name: f"h = Gemm(x, W, b)  a = {name}(h)  g = MatMul(a, V)  c = {name}(g)  y = MatMul(c, V)"
        for name in ("Relu", "Tanh", "Sigmoid", "LeakyRelu", "Elu", "Softplus", "Abs", "Sin", "Cos", "HardSigmoid")
    },
    "last function": "h = Gemm(x, W, b)  a = Tanh(h)  y = Sigmoid(a)",
    "last wave": "h = Gemm(x, W, b)  y = Cos(h)",
    "softmax": "h = Gemm(x, W, b)  y = Softmax(h)",
    "exp and log": "h = Gemm(x, W, b)  t = Tanh(h)  e = Exp(t)  s = Sqrt(e)  l = Log(s)  y = MatMul(l, V)",
    "residual": "h = Gemm(x, W, b)  a = Relu(h)  g = MatMul(a, V)  y = Add(g, h)",
    "product": "h = MatMul(x, W)  g = MatMul(h, V)  p = Mul(h, g)  q = Mul(p, p)  y = Sub(q, h)",
    "quotient": "h = MatMul(x, W)  a = Abs(h)  d = Add(a, positive)  y = Div(h, d)",
    "pole": "h = Gemm(x, W, b)  y = Reciprocal(h)",
    "power": "h = MatMul(x, W)  three = Constant<value = float {3}>()  y = Pow(h, three)",
    "max and min": "h = MatMul(x, W)  g = MatMul(h, V)  m = Max(h, g, b)  n = Neg(g)  y = Min(m, n)",
    "prelu": "h = MatMul(x, W)  y = PRelu(h, b)",
    "transposed": "h = MatMul(x, W)  y = Gemm<transB = 1, alpha = 0.5, beta = 2.0>(h, V, b)",
    "normalised": "h = MatMul(x, W)  n = BatchNormalization(h, b, b, b, positive)  y = Dropout(n)",
    "clip": "h = MatMul(x, W)  top = Constant<value = float {0.5}>()  y = Clip(h, , top)",
    "moves": """h = MatMul(x, W)  s = Constant<value = int64[3] {-1, 2, 2}>()  r = Reshape(h, s)
        t = Transpose<perm = [0, 2, 1]>(r)  f = Flatten(t)  p, q = Split<axis = 1>(f)  a = Tanh(p)
        y = Concat<axis = 1>(q, a)""",
    "mean": "h = MatMul(x, W)  a = Relu(h)  m = ReduceMean<axes = [1]>(a)  y = Sub(h, m)",
    "cancelling": "big = Constant<value = float {30000}>()  h = MatMul(x, W)  s = Add(h, big)  y = Sub(s, big)",
}


def network(body, batch="n", seed=0):
    random = np.random.default_rng(seed)
    header = '<ir_version: 8, opset_import: ["" : 17]>'
    model = onnx.parser.parse_model(f"{header} g (float[{batch}, {INPUTS}] x) => (float[{batch}, 4] y) {{ {body} }}")
    constants = {
        "W": random.normal(size=(INPUTS, 4)),
        "V": random.normal(size=(4, 4)),
        "b": random.normal(size=4),
        "positive": random.uniform(0.5, 2, 4),
    }
    model.graph.initializer.extend(numpy_helper.from_array(v.astype(np.float32), k) for k, v in constants.items())
    return model


def check_encloses(model):
    """Boxes of every size from a point to the whole space; points at their corners and inside."""
    random = np.random.default_rng(1)
    centres = random.uniform(-2, 2, (INPUTS, 240))
    radii = random.random((INPUTS, 240)) * np.repeat([0, 1e-7, 1e-3, 0.1, 1, 8], 40)
    low, high = centres - radii, centres + radii
    bounder = model.bounder(centres[:, :2])
    bounds = bounder.enclose(low, high, range(bounder.width))
    numbers = bounder.width - len(model.classes)
    places = np.clip(random.uniform(-0.5, 1.5, (INPUTS, 12, 240)), 0, 1)
    points = np.clip(low[:, None] + places * (high - low)[:, None], low[:, None], high[:, None])
    values = model.run(points.reshape(INPUTS, -1)).reshape(-1, 12, 240)
    assert (bounds.low[:numbers] <= values[:numbers].min(1)).all()
    assert (bounds.high[:numbers] >= values[:numbers].max(1)).all()
    assert (values[numbers:].min(1)[bounds.low[numbers:] > 0] > 0).all()
    assert (values[numbers:].max(1)[bounds.high[numbers:] <= 0] < 0).all()
    # Sound bounds could be useless: on a point they must also be tight.
    assert np.median((bounds.high - bounds.low)[:, :40]) < 0.5


@pytest.mark.parametrize("name", BODIES)
def test_onnx_bounds_hold_what_onnxruntime_computes(name):
    check_encloses(BoundedModel.of(network(BODIES[name])))


def test_a_network_exported_for_one_row_at_a_time():
    check_encloses(BoundedModel.of(network(BODIES["Tanh"], batch="1")))


def test_estimator_bounds_hold_what_scikit_learn_computes(estimator):
    check_encloses(BoundedModel.of(estimator))


@pytest.mark.parametrize("zipmap", [False, True])
def test_an_exported_classifier_keeps_its_classes(zipmap, estimators):
    from skl2onnx import to_onnx

    exported = to_onnx(estimators["MLP classifier"], np.zeros((1, INPUTS), np.float32), options={"zipmap": zipmap})
    model = BoundedModel.of(exported)
    assert model.classes == ["keep", "scrap", "sell"]
    check_encloses(model)


def test_relaxation_is_far_tighter_than_intervals():
    """In tanh(h) - tanh(h), intervals see no link between the two."""
    model = BoundedModel.of(network("h = MatMul(x, W)  a = Tanh(h)  c = Tanh(h)  y = Sub(a, c)"))
    low, high = np.full((INPUTS, 1), -0.01), np.full((INPUTS, 1), 0.01)
    bounds = model.bounder(low).enclose(low, high, range(4))
    assert (bounds.high - bounds.low).max() < 1e-3


def test_a_tree_is_cut_exactly_where_it_rounds(estimators):
    tree = estimators["scaled tree"]
    describer = Describer(tree, Domain(dict.fromkeys("abc", (-2, 2)), ["y"]))
    partition = describer.ask("When is y at least 0?").partition
    assert partition.shares.undecided == 0
    for corner in partition.corners():
        assert ((tree.predict(corner.T) >= 0) == (partition.verdict == 1)).all()


def test_an_unsupported_operator_is_refused_by_name_but_can_be_sampled():
    describer = Describer(network("h = MatMul(x, W)  y = Floor(h)"), Domain(dict.fromkeys("abc", (0, 1))))
    with pytest.raises(Unsupported, match="ONNX operator Floor"):
        describer.ask("When is output 1 at least 0?")
    assert describer.ask("When is output 1 usually at least 0?").sampling


def test_a_model_that_does_not_match_its_weights_is_refused(estimators):
    import copy

    model = copy.deepcopy(estimators["linear"])
    model.predict = lambda rows: estimators["linear"].predict(rows) + 1
    with pytest.raises(Unsupported):
        Describer(model, Domain(dict.fromkeys("abc", (0, 1)))).ask("When is the output high?")
