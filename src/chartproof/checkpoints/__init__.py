"""Running Hugging Face checkpoints on this machine."""
