"""Starts the app: the same as `morphdemo serve`, and the entry point on Hugging Face Spaces."""

import sys

from morphdemo.cli import main

if __name__ == "__main__":
    main(["serve", *sys.argv[1:]])
