place: 5
title: Word problem
about: The critic works the problem too, and code compares the two results.
question: >-
  Tickets cost $12 for adults and half that for children. On Sundays every third child in a group goes free.
  What do 4 adults and 9 children pay on a Sunday?
recipe:
  critics: [critique]
