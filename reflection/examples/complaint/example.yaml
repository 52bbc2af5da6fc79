place: 4
title: Complaint
about: The first reply passes. The critic says what would make it better, and the revision has to win its place.
question: >-
  A customer writes: "The desk that I ordered for my son's first week at university came with a cracked leg,
  and he is doing his essays on the floor." Reply to her. We can send a new leg tomorrow.
recipe:
  critics: [critique]
  polish: true
