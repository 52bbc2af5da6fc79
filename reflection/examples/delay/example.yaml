place: 1
title: Late delivery
about: The request gives the facts. The critic looks for a price, a date or an offer that the reply adds to them.
question: >-
  Write a two-sentence text to a customer whose sofa is delayed until Friday. She is annoyed, so apologise and win her back.
recipe:
  critics: [critique]
  polish: false
