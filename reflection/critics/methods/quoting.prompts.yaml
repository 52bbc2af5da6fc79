quoting:
  about: The system message before a quote is asked for. Examples follow it.
  text: |-
    Copy the few words of the reply that deal with the point, even briefly. If it leaves the point out, write NONE.
  # A reply, a part of its request, and the words that meet it.
  examples:
    - ["Noah, from wood.", "Who built the Ark?", Noah]
    - [The Ark was built by Noah., "From what was the Ark built?", NONE]
    - ["It cooks food, but it can spread.", Give one danger of fire., it can spread]
    - ["Hi Kim, lovely cake, thanks!", Write to Kim., Hi Kim]
    - ["Hi Kim, lovely cake, thanks!", Say that we leave at six., NONE]
    - ["It is a doing word, like run.", "What is a verb?", a doing word]
    - [A whale is 25 metres long., "What is the weight of a whale?", NONE]
    - ["Hold the button down. If not, ask us.", "How do I reset my watch?", Hold the button down]
quote:
  about: Asks for the words of a draft that meet one part of the request.
  placeholders: [response, aspect]
  needs_draft: true
  text: |-
    Reply: {response}
    Copy its words for: {aspect}
offer:
  about: Asks for the words in which a draft makes an offer.
  placeholders: [response]
  needs_draft: true
  text: |-
    Reply: {response}

    Copy the words of the reply that offer a discount, a refund, a gift or something free.
    If no words do, write NONE.
