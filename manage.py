#!/usr/bin/env python
from kirana.cli import main

if __name__ == "__main__":
    main()
