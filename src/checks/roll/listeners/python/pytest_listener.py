"""Registers a plugin with the first pytest configuration of the process. `Recorder` is given by the finder."""
import functools
import inspect
import os
import sys

import pluggy

hook = pluggy.HookimplMarker("pytest")
realpath = functools.lru_cache(maxsize=None)(os.path.realpath)


def name_of(node_id):
    head, bracket, parameters = node_id.partition("::")[2].partition("[")
    parts = head.split("::")
    return parts[:-1] + [parts[-1] + bracket + parameters] if head else [os.path.basename(node_id)]


def path_of(node):
    return realpath(str(getattr(node, "path", None) or node.fspath))


def message_of(report):
    text = report.longreprtext
    return "\n".join(line[1:].strip() for line in text.splitlines() if line.startswith("E ")) or text


def safely(method):
    """A listener that breaks must never break the run."""

    @functools.wraps(method)
    def guarded(*args):
        try:
            return method(*args)
        except Exception:
            return None

    # By this, pluggy knows which arguments to pass.
    guarded.__signature__ = inspect.signature(method)
    return guarded


class Listener:
    def __init__(self, recorder, config):
        self.recorder, self.config = recorder, config
        self.files, self.running = {}, {}

    def file_of(self, report):
        root = getattr(self.config, "rootpath", None) or self.config.rootdir
        return self.files.get(report.nodeid) or realpath(os.path.join(str(root), report.nodeid.partition("::")[0]))

    @hook(hookwrapper=True)
    def pytest_load_initial_conftests(self):
        failure = (yield).excinfo
        if failure:
            path = getattr(failure[1], "path", None)
            self.recorder.say("broken", file=path and realpath(str(path)), message=str(failure[1]))

    @safely
    def pytest_itemcollected(self, item):
        self.files[item.nodeid] = path_of(item)

    @safely
    def pytest_collectreport(self, report):
        if report.failed:
            self.recorder.say("broken", file=self.file_of(report), message=message_of(report))
        elif report.skipped:
            self.recorder.say("test", file=self.file_of(report), name=name_of(report.nodeid), status="skipped")

    @safely
    def pytest_runtest_logreport(self, report):
        test = self.running.setdefault(report.nodeid, {})
        if report.outcome == "rerun":
            test.clear()
        elif test.get("status") == "failed":
            pass
        elif report.failed:
            test.update(status="failed", message=message_of(report))
        elif report.skipped or hasattr(report, "wasxfail"):
            test.update(status="skipped")
        elif report.when == "call":
            test.update(status="passed")
        # A worker that crashed leaves a report of no phase.
        if report.when not in ("setup", "call") and self.running.pop(report.nodeid):
            line = report.location[1]
            place = {"file": self.file_of(report), "line": None if line is None else line + 1}
            self.recorder.say("test", name=name_of(report.nodeid), **place, **test)

    @safely
    def pytest_sessionfinish(self, session, exitstatus):
        stopped = session.shouldfail or session.shouldstop or exitstatus in (2, 3, 4)
        self.recorder.say("end", complete=not stopped)


class Narrower:
    def __init__(self, recorder):
        self.recorder = recorder

    @hook(hookwrapper=True)
    def pytest_cmdline_main(self, config):
        config.option.continue_on_collection_errors = True
        if hasattr(config.option, "numprocesses"):
            # The workers of xdist would collect everything again.
            config.option.numprocesses, config.option.dist = 0, "no"
        self.recorder.say("narrowed")
        yield

    def ignores(self, path):
        is_module = os.path.isfile(path) and os.path.basename(path) != "__init__.py"
        return True if is_module and not self.recorder.wants(realpath(path)) else None

    @hook(trylast=True)
    def pytest_collection_modifyitems(self, items):
        items[:] = [item for item in items if self.recorder.wants(path_of(item), name_of(item.nodeid))]


class NarrowerSince7(Narrower):
    def pytest_ignore_collect(self, collection_path):
        return self.ignores(str(collection_path))


def listen(module):
    get_config = module.get_config

    @functools.wraps(get_config)
    def get_config_and_listen(*args, **options):
        config = get_config(*args, **options)
        register(config, args[0] if args and args[0] else sys.argv[1:])
        return config

    module.get_config = get_config_and_listen


@safely
def register(config, args):
    recorder = Recorder.begin("pytest", args)
    if not recorder:
        return
    config.pluginmanager.register(Listener(recorder, config))
    if recorder.wanted is not None:
        major = int(sys.modules["_pytest"].__version__.split(".")[0])
        config.pluginmanager.register((NarrowerSince7 if major >= 7 else Narrower)(recorder))
