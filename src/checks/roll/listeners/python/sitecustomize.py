"""Every Python process of a check imports this first, so its syntax must suit any Python.

PYTHONPATH is the only way in: a tool that clears it loses the listener and nothing else.
"""
import os
import sys

_HERE = os.path.dirname(os.path.abspath(__file__))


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
    with open(os.path.join(_HERE, "finder.py"), "rb") as _source:
        exec(compile(_source.read(), "<donewhen>", "exec"), {"__name__": "donewhen", "HERE": _HERE})
_give_way()
