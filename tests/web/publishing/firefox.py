"""The system's Firefox, over WebDriver BiDi. Playwright drives only a build of its own."""

import json
import re
import subprocess
import time
from contextlib import contextmanager

PATIENCE = 90
ENTER = "\ue007"


@contextmanager
def running_firefox(program, profile):
    from websockets.sync.client import connect

    (profile / "user.js").write_text('user_pref("network.dns.disabled", true);\n')
    command = [program, "--headless", "--no-remote", "--profile", profile, "--remote-debugging-port", "0"]
    log = profile / "log"
    with log.open("w") as output, subprocess.Popen(command, stdout=output, stderr=output) as process:
        try:
            address = eventually(lambda: re.search(r"listening on (ws://\S+)\n", log.read_text()))[1]
            with connect(f"{address}/session", proxy=None) as socket:
                yield Firefox(socket)
        finally:
            process.terminate()


def eventually(ask):
    deadline = time.monotonic() + PATIENCE
    while not (answer := ask()):
        assert time.monotonic() < deadline, "Firefox did not get there"
        time.sleep(0.05)
    return answer


class Firefox:
    """`context` is the tab or the frame that is looked at. `errors` are those that pages have logged."""

    def __init__(self, socket):
        self.socket = socket
        self.errors = []
        self.send("session.new", capabilities={})
        self.send("session.subscribe", events=["log.entryAdded"])
        self.tab = self.context = self.send("browsingContext.create", type="tab")["context"]

    def send(self, method, **params):
        self.socket.send(json.dumps({"id": 1, "method": method, "params": params}))
        while (reply := json.loads(self.socket.recv(PATIENCE)))["type"] == "event":
            if reply["params"]["level"] == "error":
                self.errors.append(reply["params"]["text"])
        assert reply["type"] == "success", reply
        return reply["result"]

    def open(self, url):
        """If the page has a frame, that is looked at."""
        for each in ("about:blank", url):
            self.send("browsingContext.navigate", context=self.tab, url=each, wait="complete")
        (tab,) = self.send("browsingContext.getTree", root=self.tab)["contexts"]
        self.context = (tab["children"] or [tab])[0]["context"]

    def evaluate(self, expression):
        return self._evaluate(expression).get("value")

    def _evaluate(self, expression):
        reply = self.send("script.evaluate", expression=expression, target={"context": self.context}, awaitPromise=True)
        assert reply["type"] == "success", reply
        return reply["result"]

    def text(self, selector=".scene"):
        return self.evaluate(f"document.querySelector({selector!r}).innerText")

    def press(self, *names, clicks=1):
        """With the mouse, which is moved off in between, so that two presses are no double click."""
        for name in names:
            is_named = f"(each) => (each.ariaLabel ?? each.textContent) === {name!r}"
            node = self._evaluate(f"[...document.querySelectorAll('button')].findLast({is_named})")
            move = {"type": "pointerMove", "x": 0, "y": 0}
            there = move | {"origin": {"type": "element", "element": {"sharedId": node["sharedId"]}}}
            click = [{"type": "pointerDown", "button": 0}, {"type": "pointerUp", "button": 0}]
            self._act("pointer", [move, there, *click * clicks])

    def type(self, text):
        self._act("key", [{"type": way, "value": key} for key in text for way in ("keyDown", "keyUp")])

    def turn_wheel(self):
        self._act("wheel", [{"type": "scroll", "x": 100, "y": 100, "deltaX": 0, "deltaY": 300}])

    def _act(self, device, actions):
        self.send(
            "input.performActions", context=self.context, actions=[{"type": device, "id": device, "actions": actions}]
        )
