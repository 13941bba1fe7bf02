"""A sentence costs no more for coming late in a long script, and Ctrl-C always ends the script."""

import signal
import sys
import time

import pytest

from advisee.cli.main import repeat_lost_interrupt
from advisee.grammar.files import situation


def test_a_fact_is_compared_only_with_facts_about_the_same_thing(told, monkeypatch):
    assistant = told("Ring if Ann is busy.", *(f"Room {number} is warm." for number in range(50)))
    compared, contradicts = [], situation.contradicts
    monkeypatch.setattr(situation, "contradicts", lambda *pair: compared.append(pair) or contradicts(*pair))
    assert assistant.say("Room 7 is not warm.").refused
    assert 0 < len(compared) < 5


def test_what_a_situation_carries_over_is_what_it_would_work_out(told):
    said = (
        "Bob is busy.",
        "Zoë owns Rex.",
        "Bob is busy.",
        "It is 3 pm.",
        "Actually, it is 4 pm.",
        "Rex is an angry cat.",
    )
    carried = told(*said).policies.memory.situation
    fresh = situation.Situation(carried.statements)
    for name in ("literals", "usage", "names", "predicates", "words", "_about"):
        assert getattr(carried, name) == getattr(fresh, name)


def test_ctrl_c_in_a_destructor_is_not_lost(monkeypatch):
    class Solver:
        def __del__(self):
            raise KeyboardInterrupt

    def work():
        Solver()
        for _ in range(1000):
            time.sleep(0.01)

    monkeypatch.setattr(sys, "unraisablehook", repeat_lost_interrupt)
    inherited = signal.signal(signal.SIGINT, signal.default_int_handler)  # A background job starts with it ignored.
    try:
        with pytest.raises(KeyboardInterrupt):
            work()
    finally:
        signal.signal(signal.SIGINT, inherited)


@pytest.mark.parametrize("command", ["run", "check"])
def test_an_endless_line_is_refused_unread(advisee, path, command):
    path.write_text("Ring if my boss calls.\nRing if " + "a " * 1_000_000)
    status, _, error = advisee(command, path)
    assert status == 2
    assert "phone.advice:2:1: A line has over 2,000,000 characters" in error
