import pytest

from advisee.dialogue import Assistant


@pytest.fixture
def path(tmp_path):
    return tmp_path / "phone.advice"


@pytest.fixture
def told(path):
    """An assistant on the test's policy file that has accepted these sentences. Each call is a restart."""
    opened = []

    def start(*sentences):
        opened.append(assistant := Assistant(path, who="tester"))
        for sentence in sentences:
            reply = assistant.say(sentence)
            assert not reply.refused, reply.text
        return assistant

    yield start
    for assistant in opened:
        assistant.close()


@pytest.fixture
def phone(told):
    """Two rules that conflict, in a situation where both apply."""
    return told("Ring if my boss calls.", "Don't ring if I am in a meeting.", "My boss is calling. I am in a meeting.")
