"""`exits.py STATUS COMMAND...` passes if the command exits with that status."""

import subprocess
import sys

status = subprocess.run(sys.argv[2:], check=False).returncode
if status != int(sys.argv[1]):
    sys.exit(f"exited with {status}, not {sys.argv[1]}")
