"""Hears the first run of unittest's text runner, which Django uses too. `Recorder` is given by the finder."""
import functools
import os
import re
import sys
import traceback

STATUSES = {
    "addSuccess": "passed",
    "addFailure": "failed",
    "addError": "failed",
    "addUnexpectedSuccess": "failed",
    "addSubTest": "failed",
    "addSkip": "skipped",
    "addExpectedFailure": "skipped",
}


def file_of(module_name):
    file = getattr(sys.modules.get(module_name), "__file__", None)
    return file and os.path.realpath(file)


def identity_of(test):
    """The file and the name. A failure of setUpClass or setUpModule stands in as "setUpClass (module.Class)"."""
    fixture = re.match(r"(\w+) \((.+)\)$", test.id())
    if fixture:
        module, _, owner = fixture.group(2).rpartition(".")
        return file_of(fixture.group(2)) or file_of(module), [owner, fixture.group(1)]
    module = type(test).__module__
    if module == "doctest":
        return os.path.realpath(test._dt_test.filename), [test.id()]
    return file_of(module), [type(test).__name__, test.id().rpartition(".")[2]]


def is_unloaded(test):
    return type(test).__name__ == "_FailedTest"


def record(recorder, method, test, details, seen):
    error = details[-1] if details and isinstance(details[-1], tuple) else None
    if (method == "addSubTest" and not error) or hasattr(test, "test_case") or seen.get(test.id()) == "failed":
        return
    seen[test.id()] = STATUSES[method]
    message = error and "".join(traceback.format_exception_only(*error[:2]))
    if is_unloaded(test):
        files = [each for each in re.findall(r'File "(.+?)"', message) if test._testMethodName.split(".")[-1] in each]
        last = message.strip().splitlines()[-1]
        recorder.say("broken", file=os.path.realpath(files[0]) if files else None, message=last)
    else:
        file, name = identity_of(test)
        recorder.say("test", file=file, name=name, status=STATUSES[method], message=message)


def hear(recorder, result):
    seen = {}

    def wrap(method, original):
        def heard(test, *details):
            try:
                record(recorder, method, test, details, seen)
            except Exception:
                pass
            return original(test, *details)

        return heard

    for method in STATUSES:
        if hasattr(result, method):
            setattr(result, method, wrap(method, getattr(result, method)))
    return result


def narrow(recorder, suite):
    for each in suite._tests:
        if hasattr(each, "_tests"):
            narrow(recorder, each)
    suite._tests = [
        each for each in suite._tests if hasattr(each, "_tests") or is_unloaded(each) or recorder.wants(*identity_of(each))
    ]


def listen(module):
    run = module.TextTestRunner.run

    @functools.wraps(run)
    def run_and_listen(self, test):
        recorder = Recorder.begin("unittest", sys.argv[1:])
        if not recorder:
            return run(self, test)
        make_result = self._makeResult
        self._makeResult = lambda: hear(recorder, make_result())
        try:
            if recorder.wanted is not None:
                narrow(recorder, test)
                recorder.say("narrowed")
        except Exception:
            pass
        result = run(self, test)
        recorder.say("end", complete=not result.shouldStop)
        return result

    module.TextTestRunner.run = run_and_listen
