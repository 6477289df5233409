"""The runs that make the bundled checkpoints and fit the tuned constants. docs/models.md says how to start them."""
