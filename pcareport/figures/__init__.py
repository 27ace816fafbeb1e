"""One function a figure. Each draws on a `Canvas`, and only `canvas.py` imports matplotlib."""
