title: Lease summary
about: Every amount in a legal summary must come from the lease itself.
question: Summarise our lease in two sentences, giving the rent, the deposit and the notice needed to end the lease.
recipe:
  critics: [grounding, checklist]
  checks: {max_words: 45, include: [rent, deposit, written]}
  docs: ["example:5-lease/lease.md"]
small:
  critics: [grounding]
  writer_passages: false
