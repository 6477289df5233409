"""What the tagger and the inflector share: layers, the training loop, calibration."""
