title: Apology to a customer
question: Write a short text message to Dana, apologising that her parcel is late.
recipe:
  description: The message must carry the facts that the support team has agreed.
  critics: [ensemble]
  checks: {max_words: 50, include: [Friday, refund, tracking], exclude: [inconvenience]}
small:
  critics: [{aspects: {aspects: [clarity], observe: true}}]
  revise: redraft
  max_iterations: 4
