"""Commands that measure the product. docs/results.md gives each one with what it printed."""
