request_kind:
  about: Asks what kind of request this is. Examples follow it.
  text: |-
    Say what kind of request it is: Math (a number must be worked out), Fact (a short question with one right answer), Writing (a message, post or summary, made from details in the request) or Open (an explanation, advice, ideas or code).
request_parts:
  about: Asks for the parts of a request. Examples follow it.
  text: |-
    Split the request into the separate things that it asks for, one a line, in its own words. Leave out how to write it and what to avoid. Do not answer it.
request_needs:
  about: Asks what an excellent answer to the request would do. An example follows it.
  text: |-
    Do not answer the request. Name three things that an excellent reply to this very request does, one a line, in at most seven words each.
