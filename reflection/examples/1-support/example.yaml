title: Support reply
about: The writer has never seen the shop's policy and invents a return period. The critic has seen it.
question: A customer asks how many days they have to return opened headphones to our shop. Reply in one sentence.
recipe:
  critics: [grounding]
  checks: {include: [receipt]}
  docs: ["example:1-support/policy.md"]
  writer_passages: false
small:
  passages: 1
  revise: edit
