from reflection.viewer.shell import frame
from reflection.viewer.webhook import settings_view

frame.require_app()

frame.heading(
    "Webhook", "Tell your own program when a run waits for review, and when its final answer changes."
)
settings_view.target()
settings_view.undelivered()
