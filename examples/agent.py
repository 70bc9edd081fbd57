"""An agent that asks aac which model to use, with only the standard library. It also runs alone.

    aac proxy -- python3 examples/agent.py
"""

import json
import os
import queue
import sys
import threading
import time

DEFAULT_MODEL = "large"
MAX_ATTEMPTS = 3
FALLBACK = {"action": "FALLBACK_TO_HARNESS", "fallback": True}
ANSWER_START = b'{"aac":1,"type":"decision"'


class Aac:
    """Copy this class into your agent. `user_lines` has the user's own input, then None."""

    def __init__(self, timeout=10.0):
        self.user_lines = queue.Queue()
        self._answers = queue.Queue()
        self._timeout = timeout
        self._questions = 0
        self._is_present = os.environ.get("AAC_PROTOCOL") == "1"
        self._can_answer = self._is_present
        threading.Thread(target=self._read, daemon=True).start()

    def emit(self, kind, **fields):
        if self._is_present:
            print(json.dumps({"aac": 1, "type": kind, **fields}), flush=True)

    def decide(self, **fields):
        self._questions += 1
        question = f"d{self._questions}"
        self.emit("decide", id=question, **fields)
        deadline = time.monotonic() + self._timeout
        while self._can_answer:
            try:
                answer = self._answers.get(timeout=max(0, deadline - time.monotonic()))
            except queue.Empty:
                break
            if answer is None:
                self._can_answer = False
            elif answer["id"] == question:  # Any other is late, for a question that timed out.
                return answer
        return FALLBACK

    def _read(self):
        # Not sys.stdin: a thread that waits in its buffer makes Python abort at exit.
        for line in open(0, "rb", buffering=0, closefd=False):
            if line.startswith(ANSWER_START):
                self._answers.put(json.loads(line))
            else:
                self.user_lines.put(line.decode(errors="replace"))
        self._answers.put(None)
        self.user_lines.put(None)


def call_model(model):
    """Stands in for your provider. Its small model is bad at sums."""
    return ("381" if model == "small" else "391"), {"input": 1000, "output": 100}


def main():
    aac = Aac()
    aac.emit(
        "hello",
        agent="example",
        models=[
            {"id": "small", "tier": "small", "price": {"input": 1, "output": 5}},
            {"id": "large", "tier": "large", "price": {"input": 5, "output": 25}},
        ],
    )
    aac.emit("goal", text="What is 17 x 23?")
    ok = False
    for _ in range(MAX_ATTEMPTS):
        decision = aac.decide()
        if decision["action"] == "STOP":
            break
        model = decision.get("resource", DEFAULT_MODEL)
        text, usage = call_model(model)
        aac.emit("usage", model=model, **usage)
        ok = int(text) == 17 * 23
        aac.emit("outcome", ok=ok)
        aac.emit("message", text=text)
        print(f"{model} says {text}", file=sys.stderr)
        if ok:
            break
    aac.emit("end", ok=ok)
    return 0 if ok else 1


if __name__ == "__main__":
    sys.exit(main())
