import sys

from lse_gui.cli import main

sys.exit(main())
