"""What the tests of the Python package and of the reports share."""

import json
import os
import re
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).parent


@pytest.fixture(scope="session")
def fixtures():
    return ROOT / "fixtures"


@pytest.fixture(scope="session")
def clinic(fixtures):
    return fixtures / "simulated_clinic.csv"


def with_keywords(result):
    """The program's result, with the flags in its notes written as the keywords that Python's notes have."""

    def keyword(flag):
        name = flag[1].replace("-", "_")
        return f'`{name}="{flag[2]}"`' if flag[2] else f"`{name}`"

    if "notes" in result:
        result["notes"] = [re.sub(r"--([a-z][a-z-]*)(?: (sparse))?", keyword, note) for note in result["notes"]]
    return result


@pytest.fixture(scope="session")
def command():
    """Runs the program, from `cargo build` or `SYNOD`. Returns its JSON or, with `text`, the finished process."""
    program = os.environ.get("SYNOD", ROOT / "target/debug/synod")

    def run(*words, text=False):
        flags = ["--quiet"] if text else ["--quiet", "--json"]
        done = subprocess.run(
            [program, *map(str, words), *flags], capture_output=True, encoding="utf-8", check=not text
        )
        return done if text else json.loads(done.stdout, object_hook=with_keywords)

    return run
