"""Trained models: relevant inputs, rule extraction, descriptions and operator selection."""

from ..kb.support.exports import on_first_use

_HOMES = {
    "BlackBoxFailed": ".relevant.oracle",
    "CoachedClassifier": ".extraction.estimator",
    "CommandBox": ".relevant.boxes",
    "Describer": ".description",
    "Domain": ".description",
    "Extractor": ".extraction.extractor",
    "ModelBox": ".relevant.boxes",
    "Numbers": ".relevant.space",
    "PolicyBox": ".relevant.policy_box",
    "describe": ".description",
    "extract": ".extraction.extractor",
    "extract_rule": ".extraction.extractor",
    "extractor_for": ".extraction.named_model",
    "influence": ".relevant.relevance",
    "load_model": ".models.model_files",
    "practise": ".selection",
    "relevant_inputs": ".relevant.relevance",
    "table_domains": ".relevant.model_domains",
}
__getattr__ = on_first_use(__name__, _HOMES)
