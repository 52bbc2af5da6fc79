title: Apology to a customer
about: "The message must carry the facts that the support team has agreed."
question: Write a short text message to Dana, apologising that her parcel is late.
recipe:
  critics: [ensemble]
  checks: {max_words: 50, include: [Friday, refund, tracking], exclude: [inconvenience]}
small:
  critics: [{aspects: {aspects: [clarity], observe: true}}]
  max_iterations: 4
