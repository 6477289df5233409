"""The Gradio app: one module a tab, and who may do what."""

import os

# Read when Gradio and the Hub's client are imported. Nothing about a user's work leaves the machine.
os.environ["GRADIO_ANALYTICS_ENABLED"] = "False"
os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
