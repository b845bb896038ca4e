"""Waits for a test runner to be imported. `HERE` is given by sitecustomize."""
import os
import sys

LISTENERS = {"_pytest.config": "pytest_listener", "unittest.runner": "unittest_listener"}


def load(name, **given):
    """Runs a file of this folder as nameless code, which is neither among the modules nor measured for coverage."""
    scope = dict(given, __name__="donewhen", HERE=HERE)
    with open(os.path.join(HERE, name + ".py"), "rb") as source:
        exec(compile(source.read(), "<donewhen>", "exec"), scope)
    return scope


class Finder:
    def __init__(self):
        # Other finders ask the whole list too, and so would ask this one again.
        self.sought = set()

    def find_spec(self, name, path=None, target=None):
        if name not in LISTENERS or name in self.sought:
            return None
        self.sought.add(name)
        try:
            finders = [each for each in sys.meta_path if hasattr(each, "find_spec")]
            spec = next(filter(None, (each.find_spec(name, path, target) for each in finders)), None)
        finally:
            self.sought.remove(name)
        # Only a file's loader belongs to one module, and so can be altered.
        if spec is None or not hasattr(spec.loader, "path"):
            return spec
        execute = spec.loader.exec_module

        def execute_and_listen(module):
            execute(module)
            try:
                load(LISTENERS[name], Recorder=load("recorder")["Recorder"])["listen"](module)
            except Exception:
                pass

        spec.loader.exec_module = execute_and_listen
        return spec


sys.meta_path.insert(0, Finder())
