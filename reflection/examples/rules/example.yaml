place: 1
title: Copy with rules
about: The writer is told every rule, and code checks that it kept them.
question: >-
  Write two friendly sentences for an advert for the Alba steel water bottle, in at most 20 words altogether.
  Mention that it is "recycled", keeps drinks "cold" and has a "lifetime warranty". Use no exclamation mark.
recipe:
  critics: [checks]
  checks: {max_words: 20, include: [cold, recycled, lifetime warranty], exclude_chars: "!"}
  max_iterations: 4
