place: 8
title: A person steps in
about: The policy says nothing about Norway, so no answer can be borne out.
question: Do you deliver to Norway? What does it cost, and how long does it take?
draft: Yes, we deliver to Norway. It costs $12 and takes 5 working days.
recipe:
  critics: [grounding]
  docs: ["example:1-support/policy.md"]
  max_iterations: 2
