"""Every Python process of a check imports this first. It waits for a test runner to be imported.

PYTHONPATH is the only way in, so a tool that clears it loses the listener and nothing else.
The syntax must suit any Python.
"""
import os
import sys

_HERE = os.path.dirname(os.path.abspath(__file__))
_LISTENERS = {"_pytest.config": "pytest_listener", "unittest.runner": "unittest_listener"}


def _load(name, **given):
    """Runs a file of this folder without putting it on the path or among the modules."""
    path = os.path.join(_HERE, name + ".py")
    scope = dict(given, __name__="donewhen_" + name, __file__=path)
    with open(path, "rb") as source:
        exec(compile(source.read(), path, "exec"), scope)
    return scope


class _Finder(object):
    def find_spec(self, name, path=None, target=None):
        if name not in _LISTENERS:
            return None
        others = [each for each in sys.meta_path if each is not self and hasattr(each, "find_spec")]
        spec = next(filter(None, (each.find_spec(name, path, target) for each in others)), None)
        # Only a file's loader belongs to one module, and so can be altered.
        if spec is None or not hasattr(spec.loader, "path"):
            return spec
        execute = spec.loader.exec_module

        def execute_and_listen(module):
            execute(module)
            try:
                _load(_LISTENERS[name], Recorder=_load("recorder")["Recorder"])["listen"](module)
            except Exception:
                pass

        spec.loader.exec_module = execute_and_listen
        return spec


def _give_way():
    """Imports the sitecustomize that this one hides, if there is one."""
    sys.path[:] = [each for each in sys.path if os.path.abspath(each) != _HERE]
    this = sys.modules.pop("sitecustomize")
    try:
        import sitecustomize  # noqa: F401
    except ImportError:
        pass
    finally:
        sys.modules.setdefault("sitecustomize", this)


if sys.version_info >= (3, 6) and "DONEWHEN_ROLL" in os.environ:
    sys.meta_path.insert(0, _Finder())
_give_way()
