"""Keeps the records and knows where they come from."""

import os

# The encoder's libraries report on their use unless this is set before they are imported.
os.environ.update(ORT_DISABLE_TELEMETRY="1", HF_HUB_DISABLE_TELEMETRY="1")
