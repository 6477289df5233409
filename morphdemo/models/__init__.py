"""Finding, loading, training, saving and publishing checkpoints."""
