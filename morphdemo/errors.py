class UserError(ValueError):
    """A mistake that the user can put right. Its message is one line, shown as it is."""
