"""Runs a command for at most some seconds. Prints its peak megabytes, then its output."""

import resource
import subprocess
import sys


def main(seconds: str, *command: str) -> None:
    try:
        done = subprocess.run(command, check=False, capture_output=True, timeout=float(seconds))
    except subprocess.TimeoutExpired:
        return
    print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024, flush=True)
    sys.stdout.buffer.write(done.stdout)
    sys.stderr.buffer.write(done.stderr)
    sys.exit(done.returncode)


if __name__ == "__main__":
    main(*sys.argv[1:])
