"""A sentence in, a reply out; the policy file and its journal."""

from ..kb.support.exports import on_first_use

_HOMES = {
    "Assistant": ".assistant",
    "ModelDialogue": ".descriptions",
    "Reply": ".reply",
    "induce_policy": ".coaching",
    "open_store": ".assistant",
}
__getattr__ = on_first_use(__name__, _HOMES)
