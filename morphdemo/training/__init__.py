"""The drivers that train any task: fine-tuning and pretraining."""
