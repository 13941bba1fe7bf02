"""Putting one piece of advice to the test in several situations."""

from advisee.dialogue import Assistant


def answers(advice, *situations):
    assistant = Assistant()
    assert not (reply := assistant.say(advice)).refused, reply.text
    return [assistant.say(f"New situation. {each}").answer for each in situations]
