"""How the dialogue and the commands fare as a policy of varied English rules grows. All times are CPU seconds.

python benchmarks/growth.py
"""

import random
import re
import statistics
import tempfile
from pathlib import Path

from timing import advisee, cpu, script
from workloads import applicant, applicants_policy

from advisee.dialogue import Assistant


def written(file, rules):
    file.write_text("".join(f"{each[0]}\n" for each in rules))
    return file


def turns(assistant, sentences):
    def turn(sentence):
        assert not (reply := assistant.say(sentence)).refused, reply.text

    return [cpu(lambda each=each: turn(each), 1) for each in sentences]


def opening(folder):
    file = written(folder / "open.advice", applicants_policy(5000, seed=11)[0])
    advisee("infer", written(folder / "small.advice", applicants_policy(3, 1)[0]), "It is noon.", cache=folder)
    code = f"""
from advisee.grammar import load_policy
start = time.process_time()
policy = load_policy({str(file)!r})
opened = time.process_time()
policy.decide({applicant(random.Random(1))})
print(json.dumps([opened - start, time.process_time() - opened]))"""
    for name in ("opening 5,000 rules", "opening them again"):
        (seconds, first), _, _ = script(code, folder)
        print(f"| {name}, and then the first decision | {seconds:.2f}, {first:.2f} |")


def teaching(folder):
    turns(Assistant(), [each[0] for each in applicants_policy(10, seed=1)[0]])
    small, large = (
        sum(turns(Assistant(folder / f"taught{size}.advice"), [each[0] for each in applicants_policy(size, size)[0]]))
        for size in (100, 1000)
    )
    print(f"| teaching 100 and 1,000 rules, one at a time | {small:.1f}, {large:.1f} ({large / small:.0f}x) |")


def dialogue(folder):
    (rules, goods), rng = applicants_policy(5040, seed=12), random.Random(2)
    assistant = Assistant(written(folder / "chat.advice", rules[:5000]))
    facts = [
        f"Ann is {'' if value else 'not '}{name}."
        if type(value) is bool
        else f"Ann's {name.replace('_', ' ')} is {value}."
        for name, value in applicant(rng).items()
    ]
    turns(assistant, ["Ann is an applicant.", *facts])
    for name, sentences in {
        "a question": [f"Does Ann get the {rng.choice(goods)}?" for _ in range(40)],
        "advice": [each[0] for each in rules[5000:]],
    }.items():
        found = turns(assistant, sentences)
        print(f"| {name} at 5,000 rules: median, worst | {statistics.median(found):.2f}, {max(found):.2f} |")


def about_the_applicant(sentence):
    sentence = re.sub(r"An applicant who is (\w+) (.*?) if ", r"The applicant \2 if the applicant is \1 and ", sentence)
    return sentence.replace("An applicant", "The applicant").replace("an applicant", "the applicant")


def searches(folder):
    rules, rng = [each[0] for each in applicants_policy(1000, seed=13)[0]], random.Random(3)
    dropped = rng.sample(range(len(rules)), 7)
    for name, worded in (('"an applicant"', rules), ('"the applicant"', list(map(about_the_applicant, rules)))):
        old, new = (written(folder / f"{each}.advice", zip(worded)) for each in ("old", "new"))
        advisee("diff", old, new, cache=folder)
        diffs = []
        for place in dropped:
            written(new, zip(worded[:place] + worded[place + 1 :]))
            printed, seconds, _ = advisee("diff", old, new, cache=folder)
            assert "out of time" not in printed
            diffs.append(seconds)
        figures = f"{statistics.median(diffs):.1f}, {max(diffs):.1f}"
        print(f"| `diff` of one rule in 1,000 about {name}: median, worst | {figures} |")
        print(f"| `check` of them | {advisee('check', old, cache=folder)[1]:.1f} |")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        for measure in (opening, searches, teaching, dialogue):
            measure(Path(name))
