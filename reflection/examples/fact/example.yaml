place: 2
title: A wrong fact
about: One critic answers the question for itself, and then reads the given answer.
question: Which planet is closest to the Sun, and how long is its year?
draft: Venus is the closest planet to the Sun, and its year lasts about 88 Earth days.
recipe:
  critics: [critique]
