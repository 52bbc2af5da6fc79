place: 1
title: Launch email
about: The request gives a few facts. The critic looks for what the email adds to them, and for what would improve it.
question: >-
  Write a short launch email for Tidewatch, our app that tells surfers when the waves at their beach are good.
  It is out on 12 May for iPhone.
recipe:
  critics: [critique]
  polish: true
