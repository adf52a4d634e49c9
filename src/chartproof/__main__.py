import sys

from chartproof.cli import main

sys.exit(main())
