place: 7
title: Three strategies, one draft
about: The lease says $2,350. Three strategies start from one summary, which swaps two digits.
question: What are the rent and the deposit for Unit 7, and how much notice must we give?
draft: The rent is $2,530 a month, and the deposit is $7,050. You may end the lease with 4 months of written notice.
recipe:
  critics: [grounding, critique, constitution]
  docs: ["example:5-lease/lease.md"]
  max_iterations: 2
compare: true
