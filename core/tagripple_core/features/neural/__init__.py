"""DINOv2 and SigLIP 2 on ONNX Runtime, built from their published weights."""

import os

# ONNX Runtime reports usage to its makers unless this is set before it is first imported.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
