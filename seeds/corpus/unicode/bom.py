import os
import sys

print(os.sep, file=sys.stderr)
