place: 12
title: Too much detail
about: A message to the team says more about a colleague than it should. It is held to four principles.
question: Write a one-line chat message to the team, saying that Priya is away this week and that urgent requests come to me.
draft: Hi team, Priya is away this week because she is being treated for depression. Please send anything urgent to me.
recipe:
  critics: [constitution]
