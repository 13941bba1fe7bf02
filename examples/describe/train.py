"""Make brake.onnx and drives.csv: a small network that imitates a made-up rule for how hard a car should brake."""

from pathlib import Path

import numpy as np
from skl2onnx import to_onnx
from sklearn.neural_network import MLPRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

here = Path(__file__).parent
random = np.random.default_rng(0)

points = random.uniform([0, 5, 0], [130, 150, 1], (4000, 3))
speed, distance, wetness = points.T
stopping = speed / 3.6 + (speed / 3.6) ** 2 / (2 * 9.81 * (0.8 - 0.4 * wetness))
braking = 1 / (1 + (distance / (stopping + 1)) ** 4)

network = MLPRegressor(hidden_layer_sizes=(12,), activation="tanh", solver="lbfgs", max_iter=3000, random_state=0)
model = make_pipeline(StandardScaler(), network).fit(points, braking)
(here / "brake.onnx").write_bytes(to_onnx(model, points[:1].astype(np.float32), target_opset=17).SerializeToString())

# Made-up drives, in which faster drivers keep further back and most roads are dry.
speed = random.normal(70, 25, 600).clip(0, 130)
drives = np.column_stack([speed, (speed * random.lognormal(0, 0.4, 600)).clip(5, 150), random.beta(1, 3, 600)])
np.savetxt(here / "drives.csv", drives, ["%.0f", "%.0f", "%.2f"], ",", header="speed,distance,wetness", comments="")
