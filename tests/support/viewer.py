"""What the viewer is given for a run, without a browser."""

import json

from reflection.render.run import viewer


def drawn(run, **options):
    return json.dumps(viewer.view(run, **options), ensure_ascii=False)
