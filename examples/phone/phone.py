"""A phone that asks Advisee what to do with a call: the story of the Machine Coaching paper, over HTTP.

    export ADVISEE_TOKEN=$(openssl rand -hex 16)    # the server and the phone both read it
    advisee serve phone.advice &
    python examples/phone/phone.py "my spouse" --meeting --day Tuesday --time "11:30 am"

It stays silent. On the page, ask "Why did you disable ringing?" and say "You may interrupt me when my spouse calls."
Then call again. It needs only the standard library.
"""

import argparse
import json
import os
import sys
from datetime import datetime
from urllib.error import HTTPError, URLError
from urllib.request import ProxyHandler, Request, build_opener


def fetch(server, path, body=None):
    headers = {"Content-Type": "application/json", "Authorization": f"Bearer {os.environ.get('ADVISEE_TOKEN', '')}"}
    request = Request(f"{server.rstrip('/')}/{path}", body and json.dumps(body).encode(), headers)
    try:
        with build_opener(ProxyHandler({})).open(request, timeout=60) as response:
            return response.read().decode()
    except HTTPError as error:
        sys.exit(json.load(error)["error"])
    except URLError:
        sys.exit(f"Nothing answers at {server}. Start it with: advisee serve phone.advice")


def set_up(server):
    """A new phone comes with six rules."""
    if not json.loads(fetch(server, "api/rules"))["rules"]:
        rules = [line for line in fetch(server, "static/examples/phone.advice").splitlines() if line[:1].isdigit()]
        fetch(server, "api/say?who=phone", {"sentence": "\n".join(rules)})
        print(f"The policy was empty, so I gave it my {len(rules)} rules.")


def main():
    now = datetime.now()
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("caller", help='such as "my spouse" or "Ann"')
    parser.add_argument("--meeting", action="store_true", help="the calendar shows a meeting")
    parser.add_argument("--day", default=f"{now:%A}")
    parser.add_argument("--time", default=f"{now:%I:%M %p}")
    parser.add_argument("--server", default="http://127.0.0.1:8000")
    call = parser.parse_args()

    set_up(call.server)
    facts = (
        f"It is {call.day}; it is {call.time}; I am {'' if call.meeting else 'not '}in a meeting; {call.caller} calls"
    )
    decision = json.loads(fetch(call.server, "api/decide?who=phone", {"facts": facts}))
    advised = decision["conclusions"]
    if advised.get("disable ringing"):
        action = "stays silent"
    else:
        action = "rings quietly" if advised.get("set the volume to low") else "rings"
    print(f"A call from {call.caller}: the phone {action} (decision {decision['number']}).")


if __name__ == "__main__":
    main()
