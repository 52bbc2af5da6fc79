request_kind:
  about: Asks what kind of request this is. Examples follow it.
  text: |-
    Say what kind of request it is: Math (a number must be worked out), Fact (a short question with one right answer), Writing (a message, post or summary, made from details in the request) or Open (an explanation, advice, ideas or code).
  # A request, and the reply to it.
  examples:
    - [Tell Bo that the shop shuts at five., Writing]
    - ["A box holds 6 eggs. How many are in 4 boxes?", Math]
    - ["How do magnets work?", Open]
    - ["How many legs has a spider?", Fact]
    - [Write a function that reverses a string., Open]
    - ['Answer this customer: "Where is my lamp?"', Writing]
request_parts:
  about: Asks for the parts of a request. Examples follow it.
  text: |-
    Split the request into the separate things that it asks for, one a line, in its own words. Leave out how to write it and what to avoid. Do not answer it.
  # A request, and the reply to it.
  examples:
    - ["Who built the Ark, and from what?", "Who built the Ark?\nFrom what was the Ark built?"]
    - ["Why is ice slippery? Answer in one line.", "Why is ice slippery?"]
    - [Give one use and one danger of fire., "Give one use of fire.\nGive one danger of fire."]
    - ["Write an advert for Zip, our fast kettle.", "Write an advert for Zip."]
    - ["My tap drips and I can't sleep. What can I do?", "What can I do?"]
    - ["Write Kim a card that thanks her for the cake and says that we leave at six.", "Thank her for the cake.\nSay that we leave at six."]
    - ["What are the length and the weight of a whale?", "What is the length of a whale?\nWhat is the weight of a whale?"]
    - ["What is a verb? Give an example.", "What is a verb?\nGive an example of a verb."]
    - ["Name a fish. Answer in German, with no capitals.", Name a fish.]
    - ["Tell the club that Al has left. Don't mention his debts.", Tell the club that Al has left.]
    - ["Ed has 3 cats and 2 dogs. How many pets has he?", "How many pets has he?"]
request_needs:
  about: Asks what an excellent answer to the request would do. An example follows it.
  text: |-
    Do not answer the request. Name three things that an excellent reply to this very request does, one a line, in at most seven words each.
  # A request, and the reply to it.
  examples:
    - ["Tell Bo that I lost the atlas he lent me, and will buy a new one.", "Thanks Bo for lending the atlas\nApologises for losing it\nPromises a new atlas"]
    - ["How do magnets work?", "Says where the force comes from\nGives an everyday example\nAvoids unexplained jargon"]
