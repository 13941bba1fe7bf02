import pickle

import numpy as np
import pytest
from sklearn.base import clone, is_classifier
from sklearn.datasets import load_iris
from sklearn.exceptions import NotFittedError
from sklearn.linear_model import LogisticRegression, RidgeClassifier
from sklearn.model_selection import cross_val_score

from advisee.explain import CoachedClassifier
from advisee.grammar.bases import parse_base
from advisee.kb import AdviseeError

X, Y = load_iris(return_X_y=True)
FEATURES = "".join(f"The x{index} is a number.\n" for index in range(4))
RULES = "If the x0 is over 7 then the class is 0.\nIf the x2 is under 1.3 then the class is 1 or 2.\n"
BASE = parse_base(f"{FEATURES}The class is one of 2, 0, 1.\n{RULES}")


def logistic():
    return LogisticRegression(max_iter=500)


def test_the_base_decides_where_it_speaks_and_the_model_elsewhere():
    model = logistic().fit(X, Y)
    coached = CoachedClassifier(model, BASE)
    ruled, narrowed = X[:, 0] > 7, X[:, 2] < 1.3
    second_best = 1 + model.predict_proba(X)[:, 1:].argmax(axis=1)
    assert (coached.predict(X) == np.select([ruled, narrowed], [0, second_best], model.predict(X))).all()
    assert (coached.decided_by(X) == np.select([ruled, narrowed], ["base", "both"], "model")).all()
    assert coached.predict(X).dtype == Y.dtype
    assert (coached.predict_proba(X).argmax(axis=1) == coached.predict(X)).all()
    assert coached.predict_proba(X).sum(axis=1) == pytest.approx(1)
    rows = coached.relabel(X)
    assert ((rows["class"] != rows["model class"]).to_numpy() == ruled | narrowed).all()


def test_it_works_with_the_tools_of_scikit_learn():
    coached = CoachedClassifier(logistic(), BASE)
    assert is_classifier(coached)
    with pytest.raises(NotFittedError):
        coached.predict(X)
    assert 0.7 < cross_val_score(coached, X, Y, cv=3).mean() < 0.9
    fitted = clone(coached).set_params(model__C=0.5).fit(X, Y)
    assert (pickle.loads(pickle.dumps(fitted)).predict(X) == fitted.predict(X)).all()
    assert not hasattr(CoachedClassifier(RidgeClassifier(), BASE), "predict_proba")


def test_a_base_about_other_classes_is_refused():
    with pytest.raises(AdviseeError, match="no class in common"):
        CoachedClassifier(logistic().fit(X, Y), parse_base(f"{FEATURES}The class is one of 7, 8.")).predict(X)
