place: 3
title: A popular myth
about: The answer reads well and is false. An expert, a sceptic and an editor each give a view.
question: Do we really use only 10% of our brains?
draft: Yes. Brain scans show that nine tenths of the brain lies idle, which is why we have so much untapped potential.
recipe:
  critics: [ensemble]
