"""Added by lockstep. Hydro reads a verdict from the start of stderr, so this puts OWN_PROGRAM's exit code into words."""

import subprocess
import sys

result = subprocess.run([sys.executable, "OWN_PROGRAM", *sys.argv[1:]], stderr=subprocess.PIPE, check=False)
sys.stderr.buffer.write((b"ok " if result.returncode == 0 else b"wrong answer ") + result.stderr)
sys.exit(0 if result.returncode == 0 else 1)
