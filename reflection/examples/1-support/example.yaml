place: 2
title: Support reply
about: A support reply gets the return period wrong. The critic checks each claim against the shop's policy.
question: I opened the headphones that I bought from you, and they pinch. Can I return them?
draft: >-
  Sorry to hear that they pinch! You can return opened headphones within 30 days of delivery, with the receipt.
  Your refund reaches your card within 6 working days.
recipe:
  critics: [grounding]
  docs: ["example:1-support/policy.md"]
