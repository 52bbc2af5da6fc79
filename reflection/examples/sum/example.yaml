place: 2
title: Word problem
about: The critic works the problem too, and code compares the two results.
question: >-
  A cafe buys 14 boxes of 12 muffins at $9 a box. It sells all but 18 of the muffins at $2 each.
  What is its profit?
recipe:
  critics: [critique]
