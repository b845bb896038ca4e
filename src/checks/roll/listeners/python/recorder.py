"""Writes the events of protocol.ts. `HERE` is given by the finder."""
import json
import os
import time

LONGEST_MESSAGE = 16000
# Taken now, as tests mock them.
write, dumps, getpid = os.write, json.dumps, os.getpid


def withdraw(folder):
    """Gives the tests the environment that they would have had, so that a runner which one starts is not heard."""
    preload = os.path.join(os.path.dirname(HERE), "preload.cjs").replace("\\", "\\\\").replace('"', '\\"')
    kept = {"NODE_OPTIONS": os.environ.get("NODE_OPTIONS", "").replace('--require "%s"' % preload, "").strip()}
    for name, ours in (("PYTHONPATH", HERE), ("PATH", os.path.join(folder, "bin"))):
        kept[name] = os.pathsep.join(each for each in os.environ.get(name, "").split(os.pathsep) if each != ours)
    for name, value in kept.items():
        if value:
            os.environ[name] = value
        else:
            os.environ.pop(name, None)


class Recorder:
    @classmethod
    def begin(cls, runner, args):
        """None inside a runner that is being heard already, or if nothing can be written."""
        folder = os.environ.pop("DONEWHEN_ROLL", None)
        try:
            return cls(folder, runner, args) if folder else None
        except Exception:
            return None

    def __init__(self, folder, runner, args):
        withdraw(folder)
        if not os.path.isdir(folder):
            os.makedirs(folder, 0o700, exist_ok=True)
        self.pid = getpid()
        name = "%d-%d.jsonl" % (time.time() * 1000, self.pid)
        self.file = os.open(os.path.join(folder, name), os.O_WRONLY | os.O_CREAT | os.O_APPEND, 0o600)
        self.wanted = None
        if os.path.exists(os.path.join(folder, "wanted.json")):
            with open(os.path.join(folder, "wanted.json"), encoding="utf-8") as wanted:
                self.wanted = json.load(wanted)
        self.say("begin", runner=runner, args=[str(each) for each in args])

    def say(self, event, **fields):
        try:
            if fields.get("message"):
                fields["message"] = fields["message"][:LONGEST_MESSAGE]
            known = {name: value for name, value in fields.items() if value is not None}
            # A forked worker's results reach its parent too.
            if getpid() == self.pid:
                write(self.file, (dumps(dict(known, event=event)) + "\n").encode())
        except Exception:
            pass

    def wants(self, file, name=()):
        return any(all(a == b for a, b in zip(each, name)) for each in self.wanted.get(file, ()))
