place: 3
title: A long guide
about: A help-centre page is written from the shop's policy. Each claim is checked against it, and code checks the rest.
question: >-
  Write a help-centre page in Markdown about returns, refunds, delivery and warranty at Fernhill Audio.
  Give each topic a heading, and end with a table of the time limits.
recipe:
  critics: [grounding, checks]
  docs: ["example:1-support/policy.md"]
  passages: 8
  checks: {include: [receipt, restocking, Canada]}
  max_iterations: 4
