quoting:
  about: The system message before a quote is asked for. Examples follow it.
  text: |-
    Copy the few words of the reply that deal with the point, even briefly. If it leaves the point out, write NONE.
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
