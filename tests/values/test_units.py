import pytest

from advisee.dialogue import Assistant
from advisee.grammar import load_policy


@pytest.mark.parametrize(
    ("name", "limit", "value", "answer"),
    [
        ("speed", "3000 rpm", "60 Hz", "yes"),
        ("speed", "60 Hz", "1000 rpm", "unknown"),
        ("size", "2 MB", "8 Mb", "unknown"),
        ("size", "2 MB", "17 Mb", "yes"),
        ("size", "2 MB", "3 mb", "yes"),
        ("speed", "5 Mbps", "1 MBps", "yes"),
        ("power", "5 MW", "6 mW", "unknown"),
        ("power", "5 kW", "1 MW", "yes"),
        ("rise", "10 °C", "27 °F", "yes"),
        ("rise", "10 °C", "18 °F", "unknown"),
        ("temperature", "10 °C", "27 °F", "unknown"),
    ],
)
def test_units_convert_alike_in_a_dialogue_and_in_a_dict(tmp_path, name, limit, value, answer):
    (path := tmp_path / "p.advice").write_text(f"Ring if the {name} is above {limit}.", encoding="utf-8")
    assert load_policy(path).decide({name: value})["ring"] is (True if answer == "yes" else None)
    assert Assistant(path).say(f"The {name} is {value}. Should you ring?").answer == answer


def test_a_change_of_temperature_has_no_offset():
    said = "Ring if the temperature rises by more than 10 °C. The temperature rises by 27 °F. Should you ring?"
    assert Assistant().say(said).answer == "yes"


@pytest.mark.parametrize(("limit", "value"), [("80%", "2 bytes"), ("80 dB", "90 W"), ("0.25", "3%")])
def test_what_does_not_convert_is_refused(limit, value):
    assert Assistant().say(f"Ring if the level is above {limit}. The level is {value}.").refused


def test_phrases_nested_too_deep_are_refused():
    assert "inside each other" in Assistant().say(f"Ring if the key is {'in the box ' * 90}.").text


@pytest.mark.parametrize(
    ("rate", "extent", "fee"),
    [
        ("square metre", "10 square metres", 50),
        ("square metre", "2 hectares", 100_000),
        ("cubic metre", "3000 litres", 15),
    ],
)
def test_a_price_for_each_unit_of_area_or_volume(rate, extent, fee):
    assistant = Assistant()
    assistant.say(f"The fee is $5 per {rate} of the size. The size is {extent}.")
    assert assistant.say("What is the fee?").value == fee
